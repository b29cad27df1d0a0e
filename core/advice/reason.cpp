#include "advice/reason.hpp"

#include "advice/coverage.hpp"
#include "timing/forecast/forecast.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace overrun::reason {
namespace {

constexpr std::size_t most_named = 6;

std::string where_they_still_pass(const Change& change, const std::vector<Assessment>& all_builds) {
  Names nowhere;
  Names inferred;
  for (const auto& name : change.disable) {
    auto best = Cover::none;
    for (const auto& other : all_builds) {
      const auto cover = other.advice.cover.find(name);
      if (other.advice.risk.build == change.build || cover == other.advice.cover.end() ||
          other.advice.change.drops(name))
        continue;
      best = std::max(best, cover->second);
    }
    if (best < Cover::inferred) nowhere.push_back(name);
    if (best == Cover::inferred) inferred.push_back(name);
  }
  if (!nowhere.empty())
    return fmt::format(" No other build is known to pass {}.", some_of(nowhere, most_named));
  if (!inferred.empty())
    return fmt::format(" That another build passes {} is inferred from truncated output.",
                       some_of(inferred, most_named));
  return " Every dropped case still passes in another build.";
}

}  // namespace

std::string situation(const Assessment& assessment) {
  const auto& risk = assessment.advice.risk;
  const auto& site = risk.worst();
  const auto runs = counted(static_cast<std::size_t>(site.runs), "run");
  auto text = site.timeouts > 0 ? fmt::format("Timed out in {} of {} on {}", site.timeouts, runs,
                                              site.series->place())
                                : fmt::format("Took up to {} ({:.0f}% of the limit) in {} on {}",
                                              seconds_text(site.worst_seconds.value_or(0)),
                                              100 * risk.share(), runs, site.series->place());
  const auto last =
      std::ranges::find_if(site.current.rbegin(), site.current.rend(), &StoredRun::timed_out);
  if (last != site.current.rend() && (*last)->log() != nullptr &&
      (*last)->log()->interrupted() != nullptr) {
    text += ", last while running " + (*last)->log()->interrupted()->name;
  }
  text += risk.limit.seconds
              ? fmt::format(". The limit of {} is {}.", seconds_text(*risk.limit.seconds),
                            explain(risk.limit.source))
              : fmt::format(". The limit is {}.", explain(risk.limit.source));
  const auto reported = site.series->runs.back().day();
  if (day_of(assessment.advice.change.newest_run) - reported > Days(4)) {
    text += fmt::format(
        " That site has not reported since {}, though others have; if it is gone for good, leave "
        "it out with --site.",
        day_text(reported));
  }
  if (!assessment.diagnosis.evidence.empty()) text += " " + assessment.diagnosis.evidence;
  if (const auto day = risk.drift_reaches_limit()) {
    text += fmt::format(" It grows by {} a night, and at that rate reaches the limit on {}.",
                        seconds_text(site.trend.drift->seconds_per_night), day_text(*day));
  }
  return text;
}

std::string disabling(const Change& change, const Assessment& assessment,
                      const std::vector<Assessment>& all_builds, const Policy& policy) {
  const auto& model = *assessment.advice.model;
  const auto lost = lost_families(model, change.disable);
  const auto preferred = preferred_cases(model, policy);
  Names spare_twins;
  bool loses_preferred = false;
  for (std::size_t i = 0; i < model.cases.size(); ++i) {
    const auto& estimate = model.cases[i];
    loses_preferred |= preferred[i] && has(change.disable, estimate.name);
    for (std::size_t j = 0; j < model.cases.size() && !preferred[i] && !estimate.hidden; ++j) {
      if (preferred[j] && model.cases[j].family == estimate.family &&
          !has(spare_twins, estimate.name))
        spare_twins.push_back(estimate.name);
    }
  }
  auto text = fmt::format("As it is, it needs {}. ", forecast_text(*assessment.advice.unchanged));
  const auto twins_only = model.forecast(model.with(spare_twins, {}));
  if ((!lost.empty() || loses_preferred) && !spare_twins.empty() &&
      twins_only.high >= policy.ceiling_share * assessment.limit()) {
    text += fmt::format("Dropping only the less preferred twins is not enough: that leaves {}. ",
                        forecast_text(twins_only));
  }
  text += fmt::format("Disable {}: it then takes {}.", some_of(change.disable, most_named),
                      forecast_text(*change.forecast));
  text += lost.empty() ? " Every family keeps a case in this build."
                       : fmt::format(" This build loses {} altogether.", some_of(lost, most_named));
  return text + where_they_still_pass(change, all_builds);
}

std::string caveats(const Advice& advice) {
  std::string text;
  if (advice.unverified) text += " This is unverified: no complete run backs all of the forecast.";
  if (advice.search_capped) text += " The search hit its cap, so a cheaper set of cases may exist.";
  if (advice.truncated && advice.cause != Cause::hang) text += " " + std::string(truncation_hint);
  return text;
}

}  // namespace overrun::reason
