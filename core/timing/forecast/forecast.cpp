#include "timing/forecast/forecast.hpp"
#include <fmt/core.h>

#include "timing/statistics.hpp"

#include <array>
#include <cmath>
#include <map>

namespace overrun {
namespace {

using stats::square;

enum class Side { below, above };

double reach(const Forecast& time, Side side) {
  return side == Side::above ? time.high - time.seconds : time.seconds - time.low;
}

double reach(double factor, Side side) {
  return side == Side::above ? factor - 1 : 1 - 1 / factor;
}

/// The squared doubt, but for the night's. Running cases count as in `running`, dropped as in
/// `not_dropped`; for one selection the two are the same.
double squared_doubt(const ForecastModel& model, const Selection& running,
                     const Selection& not_dropped, double unnamed_share, Side side) {
  const auto other_side = side == Side::above ? Side::below : Side::above;
  std::vector<double> of_family(model.cases.size());
  double sum =
      square(reach(model.outside, side)) + square(reach(model.unnamed, side) * unnamed_share);
  double borrowed = 0;
  for (std::size_t i = 0; i < model.cases.size(); ++i) {
    const auto& estimate = model.cases[i];
    const bool in_anchor = model.anchored && !estimate.hidden;
    if (in_anchor && !not_dropped[i])
      of_family[estimate.family] += reach(estimate.time, other_side);
    if (!running[i]) continue;
    sum += square(estimate.time.seconds * reach(model.case_factor, side));
    if (in_anchor) continue;
    of_family[estimate.family] += reach(estimate.time, side);
    if (estimate.basis == TimeBasis::other_build || estimate.basis == TimeBasis::same_build)
      borrowed += estimate.time.seconds;
  }
  for (const double doubt : of_family) sum += square(doubt);
  return sum + square(borrowed * reach(model.scale_factor, side));
}

}  // namespace

void ForecastModel::number_families() {
  std::map<std::string, std::size_t> numbers;
  for (auto& estimate : cases)
    estimate.family = numbers.try_emplace(estimate.parts.twin_key(), numbers.size()).first->second;
}

Selection ForecastModel::as_it_runs() const {
  return with({}, {});
}

Selection ForecastModel::with(const Names& disable, const Names& enable) const {
  Selection selection;
  for (const auto& estimate : cases) {
    selection.push_back(estimate.hidden ? has(enable, estimate.name)
                                        : !has(disable, estimate.name));
  }
  return selection;
}

double ForecastModel::total(const Selection& selection) const {
  double sum = outside.seconds + unnamed.seconds;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (selection[i]) sum += cases[i].time.seconds;
  }
  return sum;
}

double ForecastModel::least_doubt(const Selection& fewest, const Selection& most) const {
  return std::sqrt(squared_doubt(*this, fewest, most, 1, Side::above));
}

double ForecastModel::upper_end(double median, double doubt) const {
  return median + std::sqrt(square(median * (night_factor - 1)) + square(doubt));
}

Forecast ForecastModel::forecast(const Selection& selection, double unnamed_share) const {
  const double median = total(selection) - unnamed.seconds * (1 - unnamed_share);
  const auto doubt = [&](Side side) {
    return std::sqrt(squared_doubt(*this, selection, selection, unnamed_share, side));
  };
  const double below = std::hypot(median * reach(night_factor, Side::below), doubt(Side::below));
  return {median, std::max(median - below, 0.0), upper_end(median, doubt(Side::above))};
}

double timeout_chance(const Forecast& forecast, double limit) {
  if (forecast.seconds <= 0) return 0;
  // Each half of the interval is read as that of a log-normal distribution. The floors keep its
  // logarithms finite where the interval reaches 0 or has no width.
  constexpr double lowest_fraction = 1e-3;
  constexpr double least_deviation = 1e-6;
  double end = forecast.high;
  if (limit < forecast.seconds) end = std::max(forecast.low, lowest_fraction * forecast.seconds);
  const double deviation =
      std::max(std::abs(std::log(end / forecast.seconds)) / stats::z90, least_deviation);
  return stats::normal_cdf(std::log(forecast.seconds / limit) / deviation);
}

}  // namespace overrun
