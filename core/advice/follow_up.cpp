#include "advice/follow_up.hpp"

#include "timing/parameters.hpp"
#include "timing/parts.hpp"
#include "timing/statistics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace overrun {
namespace {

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
  // A split for every build may have given way to one with more parts, which this does not
  // forecast.
  const auto* split = result.change.as<Split>();
  if (split != nullptr && runs.back()->parts > split->parts + split->other_parts) return;
  result.forecast_held =
      result.timeouts == 0 && *result.seconds >= forecast->low && *result.seconds <= forecast->high;
}

}  // namespace

std::string_view name_of(Effect effect) {
  constexpr std::array names{"waiting", "unknown", "not_in_effect", "in_effect"};
  return names.at(static_cast<std::size_t>(effect));
}

bool FollowUp::is_news() const {
  if (effect == Effect::not_in_effect) return true;
  return effect == Effect::in_effect && runs > 0 && runs <= parameters::follow_ups::news_runs;
}

Names tests_to_follow(const Change& change) {
  if (change.as<Split>() == nullptr) return {change.test};
  return possible_part_names(std::string(whole_test_name(change.test)));
}

FollowUp follow_up(const Change& change, const std::vector<SubmissionPtr>& later,
                   std::vector<TestHistory> tests) {
  count_parts(tests);
  if (const auto* split = change.as<Split>(); split != nullptr && split->other_parts > 0) {
    // Its forecast is for the test that it split and for the new parts, which come last.
    std::erase_if(tests, [&](const TestHistory& test) {
      return test.test != change.test && part_number(test.test) <= split->other_parts + 1;
    });
  }
  const auto slowest = slowest_parts(tests);
  const RunSpan runs(slowest);
  FollowUp result{.change = change};
  if (change.as<DisableTest>() != nullptr && !later.empty()) {
    const auto& newest = *later.back();
    const bool absent = runs.empty() || runs.back()->submission != &newest;
    if (absent && newest.extent == Extent::complete && newest.state == BuildState::ok) {
      return {.change = change,
              .effect = Effect::in_effect,
              .since = newest.day,
              .test_is_absent = true};
    }
  }
  if (runs.empty()) return result;

  // It is in effect from the first run that shows so after the last, at any site, that does not.
  std::optional<bool> verdict;
  std::size_t since = 0;
  std::map<std::string, std::pair<bool, Day>> by_site;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const auto shown =
        std::visit([&](const auto& kind) { return kind.shows_in(*runs[i]); }, change.remedy);
    if (!shown) continue;
    by_site[runs[i]->submission->site] = {*shown, runs[i]->day()};
    if (std::exchange(verdict, shown) != shown) since = i;
  }

  for (const auto& [site, latest] : by_site) {
    if (!latest.first && latest.second >= runs[since]->day()) result.lagging_sites.push_back(site);
  }
  if (!result.lagging_sites.empty()) verdict = false;
  if (!verdict) {
    result.effect = Effect::unknown;

    score_forecast(result, runs);
  } else if (*verdict) {
    result.effect = Effect::in_effect;
    result.since = runs[since]->day();
    score_forecast(result, runs.subspan(since));
  } else {
    result.effect = Effect::not_in_effect;
  }
  return result;
}

}  // namespace overrun
