#pragma once

#include <deque>
#include <functional>
#include <unordered_map>
#include "formats/cdash.hpp"

namespace overrun::cdash {

/// The rows of a test query, packed, so that a reply of any size can be read piece by piece.
class TestRows {
 public:
  void add(const Json& rows);
  bool empty() const { return builds_.empty(); }

  /// Hands over the builds of one reply, whose pieces are `parts`, one at a time. `reply` gives all
  /// but the rows. Throws before the first if any has a bad start time.
  static void take_builds(const std::vector<const TestRows*>& parts, const Json& reply,
                          const std::string& base, const std::function<void(BuildRows)>& take);

 private:
  struct Row {
    double seconds = 0;  // these three are negative if unknown
    std::int64_t server_test = 0;
    std::int32_t processors = 0;
    std::uint32_t test = 0;
    std::uint32_t detail = 0;
    std::uint32_t labels = 0;
    Status status = Status::passed;
  };

  struct Build {
    std::string key;
    std::optional<std::int64_t> id;
    std::string site;
    std::string name;
    std::string group;
    std::string started;
    std::string link;
    std::deque<Row> rows;
  };

  struct Fields;

  /// The build that a row belongs to, which is added if it is new.
  Build& build_of(const Fields& row);
  std::uint32_t intern(std::string_view text);
  void unpack(const Build& build, std::vector<Run>& runs) const;

  std::string key_;  // kept between rows, to spare an allocation for each
  std::deque<std::string> texts_{""};
  std::unordered_map<std::string_view, std::uint32_t> text_ids_;
  std::deque<Build> builds_;
  std::unordered_map<std::string_view, Build*> builds_by_key_;
};

/// Reads `size` bytes, or fewer at the end. It is called from several threads.
using ReadAt = std::function<std::string(std::size_t offset, std::size_t size)>;

/// Reads a saved test query without holding its text. False, with nothing taken, if it is no plain
/// UTF-8 reply of that kind, or anything is wrong with it: the reader of whole files then tells.
bool stream_test_rows(const ReadAt& read, std::size_t size,
                      const std::function<void(Submission)>& take);

}  // namespace overrun::cdash
