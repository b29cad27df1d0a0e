#pragma once

#include "base/files.hpp"
#include "formats/json.hpp"
#include "model/submission.hpp"

#include <map>

namespace overrun::test {

/// A file below the folder of real inputs.
Path shared_data(const Path& below = {});
#define SKIP_WITHOUT_SHARED_DATA()                   \
  if (!std::filesystem::exists(test::shared_data())) \
  GTEST_SKIP() << "the real inputs are absent: " << test::shared_data()

Path program(const std::string& name);
std::string read(const Path& path);
/// The rows of a tab-separated file, by the names in its header.
std::vector<std::map<std::string, std::string>> read_tsv(const Path& path);
Day day(std::string_view text);
std::string gzip(const std::string& bytes);

struct Result {
  int code = 0;
  std::string out;
  std::string err;
};

/// Rows of JSON that keep their document alive.
class JsonRows : public std::vector<Json> {
 public:
  explicit JsonRows(const std::string& text);
  /// One field of every row, as text.
  Names column(std::string_view field) const;
  /// The first row whose fields match the globs. Throws if there is none.
  Json where(const std::map<std::string, std::string>& globs) const;
  int count(std::string_view field, std::string_view value) const;

 private:
  std::shared_ptr<JsonDocument> document_;
};
Names texts(const Json& list);

/// A temporary folder that is also the home folder, with a cache in it.
class Sandbox {
 public:
  Sandbox();
  ~Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  Path operator/(const Path& below) const { return root_ / below; }
  Path cache() const { return root_ / "cache.sqlite"; }
  Path write(const Path& below, std::string_view text) const;

  /// Runs the command line in this process, on this cache.
  Result run(Names arguments) const;
  /// The same, for a command that must succeed. Throws otherwise.
  std::string ok(const Names& arguments) const;
  JsonRows json(Names arguments) const;
  /// Runs a shell command in a folder below this one. `out` has both streams.
  Result shell(const std::string& command, const Path& below = {}) const;
  /// Everything that queries can see, to compare caches by.
  std::string dump() const;

 private:
  Path root_;
};

}  // namespace overrun::test
