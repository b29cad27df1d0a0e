#include "advice/missing_times.hpp"

#include "timing/profile.hpp"

#include <array>

namespace overrun {
namespace {

RunList passes_at_worst_site(const Risk& risk) {
  return filter_runs(risk.worst().current,
                     [](const StoredRun& run) { return run.status == Status::passed; });
}

/// Whether the newest output that is the framework's lacks the times that it could have had.
bool was_not_asked(const Risk& risk, const TestFramework& framework) {
  if (framework.timing_setting().empty()) return false;
  const auto& runs = risk.worst().current;
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    const auto* log = (*run)->log();
    if (log == nullptr || log->framework == Framework::none || log->truncated) continue;
    // A run that was cut in its first case has no time either.
    const auto is_timed = [](const CaseResult& result) { return result.seconds.has_value(); };
    if (std::ranges::any_of(log->cases, is_timed)) return false;
    return log->interrupted() == nullptr || log->cases.size() > 1;
  }
  return true;
}

bool lost_its_log(const StoredRun& run, const TestFramework& framework) {
  return run.timed_out() && run.log() != nullptr && run.log()->cases.empty() &&
         framework.holds_log_back(run.details->command);
}

bool lacks_output(const StoredRun* run) {
  return run->log() == nullptr;
}

}  // namespace

std::string_view name_of(MissingTimes why) {
  constexpr std::array names{"not_asked", "truncated", "dropped", "not_fetched", "held_back"};
  return names.at(static_cast<std::size_t>(why));
}

std::optional<MissingTimes> find_missing_times(const Risk& risk, const std::vector<Risk>& builds,
                                               const TestFramework* framework) {
  const auto& runs = risk.worst().current;
  if (framework != nullptr && !runs.empty() && lost_its_log(*runs.back(), *framework))
    return MissingTimes::held_back;
  if (framework != nullptr && was_not_asked(risk, *framework)) return MissingTimes::not_asked;
  auto passes = passes_at_worst_site(risk);
  if (passes.empty()) {
    for (const auto& other : builds)
      std::ranges::copy(passes_at_worst_site(other), std::back_inserter(passes));
  }
  if (std::ranges::any_of(passes, [](const StoredRun* run) { return has_whole_log(*run); }))
    return std::nullopt;
  const auto is_truncated = [](const StoredRun* run) {
    return run->log() != nullptr && run->log()->truncated;
  };
  if (std::ranges::any_of(passes, is_truncated)) return MissingTimes::truncated;
  if (passes.empty()) passes = risk.worst().current;
  if (passes.empty() || !std::ranges::all_of(passes, lacks_output)) return std::nullopt;
  const auto& last = *passes.back();
  if (last.submission->origin >= Origin::cdash_rows) return MissingTimes::not_fetched;
  if (last.status == Status::passed) return MissingTimes::dropped;
  return std::nullopt;
}

}  // namespace overrun
