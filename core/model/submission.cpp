#include "model/submission.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>

namespace overrun {

std::string_view name_of(BuildState state) {
  constexpr std::array names{"ok",          "job_failed",   "aborted",
                             "job_timeout", "build_failed", "configure_failed"};
  return names.at(static_cast<std::size_t>(state));
}

bool same_execution(const std::vector<Run>& a, const std::vector<Run>& b) {
  const auto is_timed = [](const Run& run) {
    return run.seconds && !run.retried && run.status != Status::skipped;
  };
  std::unordered_map<std::string_view, std::vector<const Run*>> by_test;
  for (const auto& run : a) {
    if (is_timed(run)) by_test[run.test].push_back(&run);
  }
  bool shared = false;
  for (const auto& run : b) {
    const auto namesakes = by_test.find(run.test);
    if (!is_timed(run) || namesakes == by_test.end()) continue;
    const auto agrees = [&](const Run* other) {
      return std::abs(*other->seconds - *run.seconds) < 0.011 &&
             (other->status == Status::passed) == (run.status == Status::passed);
    };
    if (std::ranges::none_of(namesakes->second, agrees)) return false;
    shared = true;
  }
  return shared;
}

}  // namespace overrun
