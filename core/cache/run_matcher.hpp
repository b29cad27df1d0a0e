#pragma once

#include "cache/rows.hpp"

#include <set>

namespace overrun {

/// Pairs arriving runs with the stored ones of a submission, each of which can be claimed once. Of
/// several that fit, a run gets the closest in time. For the files of this folder only.
class RunMatcher {
 public:
  explicit RunMatcher(std::vector<RunRow> rows);

  const std::vector<RunRow>& all() const { return rows_; }
  /// Null if there is none left with the run's name and server ids.
  const RunRow* claim_by_ids(const Run& run);
  /// Null if there is none left with its name.
  const RunRow* claim_by_name(const Run& run, bool may_have_other_ids);

 private:
  /// Runs that only their results tell apart.
  struct Group {
    std::string_view test;
    bool retried = false;
    bool has_ids = false;
    std::optional<std::int64_t> server_test;  // these two only in `by_ids_`
    std::optional<std::int64_t> server_build;

    auto operator<=>(const Group&) const = default;
  };
  struct Entry {
    Group group;
    double seconds = 0;
    Status status{};
    std::size_t row = 0;

    auto operator<=>(const Entry&) const = default;
  };
  using Entries = std::set<Entry>;

  static Entry entry_by_name(const Run& run, std::size_t row = 0);
  static Entry entry_by_ids(const Run& run, std::size_t row = 0);
  static void add_closest(const Entries& entries, const Entry& wanted, std::vector<Entry>& found);
  const RunRow* claim_closest(const std::vector<Entry>& found, const Entry& wanted);

  std::vector<RunRow> rows_;
  Entries by_name_;
  Entries by_ids_;
};

}  // namespace overrun
