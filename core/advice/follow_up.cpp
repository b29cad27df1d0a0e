#include "advice/follow_up.hpp"

#include "frameworks/gtest/gtest_filter.hpp"
#include "timing/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace overrun {
namespace {

/// Whether a run shows the change at work. Empty if it proves nothing either way.
std::optional<bool> shows_effect(const Change& change, const StoredRun& run) {
  if (change.action == Action::disable_test) return run.status == Status::skipped;
  if (change.action == Action::raise_limit) {
    if (run.stated_limit) return *run.stated_limit >= 0.99 * change.new_limit;
    if (run.seconds > 1.02 * change.old_limit + 0.5) return true;
    return run.timed_out() ? std::optional(false) : std::nullopt;
  }
  const auto* log = run.log();
  if (log == nullptr || !change.edits_cases()) return std::nullopt;
  const auto ran = [&](const std::string& name) {
    return std::ranges::find(log->cases, name, &CaseResult::name) != log->cases.end();
  };
  if (std::ranges::any_of(change.disable, ran)) return false;
  if (const auto text = filter_of(run)) {
    const GtestFilter filter(*text);
    const auto runs = [&](const std::string& name) { return filter.runs(name); };
    return std::ranges::none_of(change.disable, runs) && std::ranges::all_of(change.enable, runs);
  }
  // A case that is missing from truncated or cut output may have run all the same.
  return has_whole_log(run) ? std::optional(std::ranges::all_of(change.enable, ran)) : std::nullopt;
}

void score_forecast(FollowUp& result, RunSpan runs) {
  // The forecast was for the slowest site.
  std::map<std::string_view, stats::Values> by_site;
  for (const auto* run : runs) {
    if (!run->timed()) continue;
    by_site[run->submission->site].push_back(*run->seconds);
    result.runs += 1;
    result.timeouts += static_cast<int>(run->timed_out());
  }
  for (const auto& [site, seconds] : by_site)
    result.seconds = std::max(result.seconds.value_or(0), stats::median(seconds));
  const auto& forecast = result.change.forecast;
  if (!result.seconds || !forecast) return;
  result.forecast_held =
      result.timeouts == 0 && *result.seconds >= forecast->low && *result.seconds <= forecast->high;
  result.note += fmt::format(
      " {} took {} in the median, with {}; the forecast of {} to {} {}.",
      counted(static_cast<std::size_t>(result.runs), "run"), seconds_text(*result.seconds),
      counted(static_cast<std::size_t>(result.timeouts), "timeout"), seconds_text(forecast->low),
      seconds_text(forecast->high), *result.forecast_held ? "held" : "did not hold");
}

}  // namespace

std::string_view name_of(Effect effect) {
  constexpr std::array names{"waiting", "unknown", "not_in_effect", "in_effect"};
  return names.at(static_cast<std::size_t>(effect));
}

FollowUp follow_up(const Change& change, const std::vector<SubmissionPtr>& later, RunSpan runs) {
  FollowUp result{.change = change};
  if (change.action == Action::disable_test && !later.empty()) {
    const auto& newest = *later.back();
    const bool absent = runs.empty() || runs.back()->submission != &newest;
    if (absent && newest.extent == Extent::complete && newest.state == BuildState::ok) {
      return {.change = change,
              .effect = Effect::in_effect,
              .note = fmt::format("The test is absent on {}.", day_text(newest.day))};
    }
  }
  if (runs.empty()) {
    result.note = "No run has arrived since.";
    return result;
  }
  // It is in effect from the first run that shows so after the last, at any site, that does not.
  std::optional<bool> verdict;
  std::size_t since = 0;
  std::map<std::string, std::pair<bool, Day>> by_site;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const auto shown = shows_effect(change, *runs[i]);
    if (!shown) continue;
    by_site[runs[i]->submission->site] = {*shown, runs[i]->day()};
    if (std::exchange(verdict, shown) != shown) since = i;
  }
  Names lagging;
  for (const auto& [site, latest] : by_site) {
    if (!latest.first && latest.second >= runs[since]->day()) lagging.push_back(site);
  }
  if (!lagging.empty()) verdict = false;
  if (!verdict) {
    result.effect = Effect::unknown;
    result.note = "No output since shows whether it is in force.";
    score_forecast(result, runs);
  } else if (*verdict) {
    result.effect = Effect::in_effect;
    result.note = fmt::format("In effect since {}.", day_text(runs[since]->day()));
    score_forecast(result, runs.subspan(since));
  } else {
    result.effect = Effect::not_in_effect;
    result.note = fmt::format(
        "On {} the test still runs as before. Check that the patch is merged, that this build "
        "reads the file, and that it was configured from scratch.",
        join(lagging, " and "));
  }
  return result;
}

}  // namespace overrun
