#include "timing/forecast/timeout_chance.hpp"

#include "timing/parameters.hpp"

#include <cmath>

namespace overrun {

double chance_to_exceed(const Forecast& forecast, double limit) {
  if (forecast.seconds <= 0) return 0;
  // The floors keep the logarithms finite where the interval reaches 0 or has no width.
  constexpr double lowest_fraction = 1e-3;
  constexpr double least_log_width = 1e-6;
  const bool is_over = limit < forecast.seconds;
  const double end =
      is_over ? std::max(forecast.low, lowest_fraction * forecast.seconds) : forecast.high;
  const double reach = std::max(std::abs(std::log(end / forecast.seconds)), least_log_width);
  const double distance = std::log(limit / forecast.seconds) / reach;
  // A half at the median and 5% at the interval's end. Real tails then fall only with the square.
  constexpr double tail_steepness = 9;
  const double beyond = 0.5 / (1 + tail_steepness * distance * distance);
  return is_over ? 1 - beyond : beyond;
}

TimeoutRate::TimeoutRate(RunSpan runs, const NeededSeconds& needed) {
  using namespace parameters::chances;
  const auto counted_runs = filter_runs(runs, [](const StoredRun& run) {
    return (run.timed() || run.timed_out()) && run.submission->extent != Extent::by_outcome;
  });
  has_runs_ = !counted_runs.empty();
  const auto count = std::min(counted_runs.size(), rate_runs);
  const double fading_sum = (1 - std::pow(rate_decay, count)) / (1 - rate_decay);
  for (std::size_t age = 0; age < count; ++age) {
    const auto* run = counted_runs[counted_runs.size() - 1 - age];
    if (!run->timed_out()) continue;
    auto& timeout = timeouts_.emplace_back();
    timeout.weight = fading_fraction * std::pow(rate_decay, age) / fading_sum +
                     (1 - fading_fraction) / static_cast<double>(count);
    if (const auto found = needed.find(run); found != needed.end())
      timeout.needed_seconds = found->second;
    if (run->log() != nullptr && run->log()->interrupted() != nullptr)
      timeout.cut_case = run->log()->interrupted()->name;
  }
}

std::optional<double> TimeoutRate::as_it_is() const {
  if (!has_runs_) return std::nullopt;
  double rate = 0;
  for (const auto& timeout : timeouts_) rate += timeout.weight;
  return rate;
}

double TimeoutRate::after(double time_ratio, const Names& dropped, double limit) const {
  double rate = 0;
  for (const auto& timeout : timeouts_) {
    const bool stays = timeout.needed_seconds ? *timeout.needed_seconds * time_ratio >= limit
                                              : !has(dropped, timeout.cut_case);
    if (stays) rate += timeout.weight;
  }
  return rate;
}

}  // namespace overrun
