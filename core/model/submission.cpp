#include "model/submission.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

namespace overrun {

std::string_view name_of(BuildState state) {
  constexpr std::array names{"ok",          "job_failed",   "aborted",
                             "job_timeout", "build_failed", "configure_failed"};
  return names.at(static_cast<std::size_t>(state));
}

bool is_timed_verdict(const Run& run) {
  return run.seconds && !run.retried && run.status != Status::skipped;
}

bool same_execution(const std::vector<Run>& a, const std::vector<Run>& b) {
  using Result = std::pair<bool, double>;  // whether it passed, and its seconds
  std::unordered_map<std::string_view, std::set<Result>> by_test;
  for (const auto& run : a) {
    if (is_timed_verdict(run))
      by_test[run.test].emplace(run.status == Status::passed, *run.seconds);
  }
  bool shared = false;
  for (const auto& run : b) {
    const auto namesakes = by_test.find(run.test);
    if (!is_timed_verdict(run) || namesakes == by_test.end()) continue;
    const bool passed = run.status == Status::passed;
    const auto& results = namesakes->second;
    const auto nearest = results.upper_bound({passed, *run.seconds - printed_time_error});
    if (nearest == results.end() || *nearest >= Result(passed, *run.seconds + printed_time_error))
      return false;
    shared = true;
  }
  return shared;
}

}  // namespace overrun
