#include "cache/run_matcher.hpp"

#include <cmath>

namespace overrun {
namespace {

/// CDash sends the test `007` as the number 7.
std::string_view comparable_name(std::string_view test) {
  if (all_digits(test)) test.remove_prefix(std::min(test.find_first_not_of('0'), test.size() - 1));
  return test;
}

}  // namespace

RunMatcher::RunMatcher(std::vector<RunRow> rows) : rows_(std::move(rows)) {
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const auto& run = rows_[row].run;
    by_name_.insert(entry_by_name(run, row));
    if (run.server_test) by_ids_.insert(entry_by_ids(run, row));
  }
}

RunMatcher::Entry RunMatcher::entry_by_name(const Run& run, std::size_t row) {
  const Group group{comparable_name(run.test), run.retried, run.server_test.has_value()};
  return {group, run.seconds.value_or(0), run.status, row};
}

RunMatcher::Entry RunMatcher::entry_by_ids(const Run& run, std::size_t row) {
  auto entry = entry_by_name(run, row);
  entry.group.server_test = run.server_test;
  entry.group.server_build = run.server_build;
  return entry;
}

/// For the nearest time on either side, adds the first entry and the first with the wanted status.
void RunMatcher::add_closest(const Entries& entries, const Entry& wanted,
                             std::vector<Entry>& found) {
  const auto add_at_time_of = [&](const Entry& near) {
    for (const auto status : {Status{}, wanted.status}) {
      const auto first = entries.lower_bound({wanted.group, near.seconds, status});
      if (first != entries.end() && first->group == wanted.group) found.push_back(*first);
    }
  };
  const auto above = entries.lower_bound({wanted.group, wanted.seconds});
  if (above != entries.end() && above->group == wanted.group) add_at_time_of(*above);
  if (above != entries.begin() && std::prev(above)->group == wanted.group)
    add_at_time_of(*std::prev(above));
}

const RunRow* RunMatcher::claim_closest(const std::vector<Entry>& found, const Entry& wanted) {
  if (found.empty()) return nullptr;
  const auto distance = [&](const Entry& entry) {
    return std::tuple(std::abs(entry.seconds - wanted.seconds), entry.status != wanted.status,
                      entry.row);
  };
  const auto row = std::ranges::min(found, {}, distance).row;
  by_name_.erase(entry_by_name(rows_[row].run, row));
  by_ids_.erase(entry_by_ids(rows_[row].run, row));
  return &rows_[row];
}

const RunRow* RunMatcher::claim_by_ids(const Run& run) {
  if (by_ids_.empty() || !run.server_test) return nullptr;
  const auto wanted = entry_by_ids(run);
  std::vector<Entry> found;
  add_closest(by_ids_, wanted, found);
  return claim_closest(found, wanted);
}

const RunRow* RunMatcher::claim_by_name(const Run& run, bool may_have_other_ids) {
  if (by_name_.empty()) return nullptr;
  auto wanted = entry_by_name(run);
  std::vector<Entry> found;
  wanted.group.has_ids = false;
  add_closest(by_name_, wanted, found);
  wanted.group.has_ids = true;
  if (may_have_other_ids || !run.server_test) add_closest(by_name_, wanted, found);
  return claim_closest(found, wanted);
}

}  // namespace overrun
