#include "advice/remedies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace overrun {
namespace {

constexpr int most_shards = 8;

Change blank_change(const Assessment& assessment, Action action) {
  const auto& advised = assessment.advice.change;
  return {.project = advised.project,
          .build = advised.build,
          .test = advised.test,
          .action = action,
          .newest_run = advised.newest_run};
}

/// gtest deals the cases that its filter lets through to the shards in turn.
Forecast slowest_shard(const ForecastModel& model, int shards) {
  Forecast slowest;
  for (int shard = 0; shard < shards; ++shard) {
    Selection selection;
    int position = 0;
    for (const auto& estimate : model.cases)
      selection.push_back(!estimate.hidden && position++ % shards == shard);
    // Cases without times will not spread evenly.
    const auto forecast = model.forecast(selection, std::min(1.0, 1.3 / shards));
    if (forecast.high > slowest.high) slowest = forecast;
  }
  return slowest;
}

}  // namespace

std::optional<Remedy> split_remedy(const Assessment& assessment, const Policy& policy) {
  const auto& advice = assessment.advice;
  if (advice.framework != Framework::gtest || !advice.model || !advice.only_case.empty())
    return std::nullopt;
  for (int shards = 2; shards <= most_shards; ++shards) {
    const auto forecast = slowest_shard(*advice.model, shards);
    if (forecast.high >= policy.ceiling_share * assessment.limit()) continue;
    Remedy remedy{
        blank_change(assessment, Action::split),
        fmt::format("Split it into {} shards, which loses no coverage: the slowest takes {}{}.",
                    shards, forecast_text(forecast),
                    advice.model->unnamed.seconds > 0.2 * assessment.limit()
                        ? ", if the cases without times spread fairly evenly"
                        : "")};
    remedy.change.shards = shards;
    remedy.change.forecast = forecast;
    return remedy;
  }
  return std::nullopt;
}

std::optional<Remedy> run_alone_remedy(const Assessment& assessment) {
  // The quickest third of the nights stands for those without contention.
  auto runs = timed(assessment.advice.risk.worst().current);
  const auto third = std::max<std::size_t>(runs.size() / 3, 1);
  std::erase_if(runs, [](const StoredRun* run) { return run->timed_out(); });
  std::ranges::sort(runs, {}, &StoredRun::seconds);
  runs.resize(std::min(third, runs.size()));
  const auto model = fit_totals(runs);
  if (!model) return std::nullopt;
  const auto forecast = model->forecast({});
  if (assessment.advice.cause != Cause::erratic && forecast.seconds > 0.7 * assessment.limit())
    return std::nullopt;
  Remedy remedy{
      blank_change(assessment, Action::run_serial),
      fmt::format("Run it alone (RUN_SERIAL): going by its quickest nights, it then takes {}.",
                  forecast_text(forecast))};
  remedy.change.forecast = forecast;
  return remedy;
}

std::optional<Remedy> raise_limit_remedy(const Assessment& assessment, const Policy& policy) {
  const auto& forecast = assessment.advice.unchanged;
  if (!forecast) return std::nullopt;
  const double needed =
      std::max(forecast->high, assessment.advice.risk.worst().worst_seconds.value_or(0)) /
      policy.target_share;
  const double unit = needed > 300 ? 60 : needed > 30 ? 10 : 1;
  Remedy remedy{blank_change(assessment, Action::raise_limit)};
  remedy.change.old_limit = assessment.limit();
  remedy.change.new_limit = std::ceil(needed / unit) * unit;
  remedy.change.forecast = forecast;
  remedy.summary = fmt::format("Raise its limit to {}: it takes {}.",
                               seconds_text(remedy.change.new_limit), forecast_text(*forecast));
  return remedy;
}

Remedy disable_test_remedy(const Assessment& assessment) {
  Remedy remedy{blank_change(assessment, Action::disable_test),
                "Disable the whole test in this build, which loses all its coverage here."};
  remedy.change.forecast = Forecast{};
  return remedy;
}

}  // namespace overrun
