#include "timing/forecast/forecast.hpp"

#include "timing/statistics.hpp"

#include <cmath>
#include <map>
#include <set>
#include "timing/parameters.hpp"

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

bool is_borrowed(const CaseEstimate& estimate) {
  return estimate.basis == TimeBasis::other_build || estimate.basis == TimeBasis::same_build ||
         estimate.basis == TimeBasis::build_folder;
}

/// The squared doubt, but for the night's. Running cases count as in `running`, dropped as in
/// `not_dropped`; for one selection the two are the same.
double squared_doubt(const ForecastModel& model, const Selection& running,
                     const Selection& not_dropped, double unnamed_share, Side side) {
  const auto other_side = side == Side::above ? Side::below : Side::above;
  std::vector<double> of_family(model.cases.size());
  double sum =
      square(reach(model.outside, side)) + square(reach(model.unnamed, side) * unnamed_share);
  double borrowed = model.borrowed_outside;
  for (std::size_t i = 0; i < model.cases.size(); ++i) {
    const auto& estimate = model.cases[i];
    const bool in_anchor = model.anchored && !estimate.hidden;
    if (in_anchor && !not_dropped[i])
      of_family[estimate.family] += reach(estimate.time, other_side);
    if (!running[i]) continue;
    sum += square(estimate.time.seconds * reach(model.case_factor, side));
    if (in_anchor) continue;
    of_family[estimate.family] += reach(estimate.time, side);
    if (is_borrowed(estimate)) borrowed += estimate.time.seconds;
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

Forecast scaled(const Forecast& time, double factor) {
  return {time.seconds * factor, time.low * factor, time.high * factor};
}

void ForecastModel::rescale(double factor) {
  for (auto& estimate : cases) estimate.time = scaled(estimate.time, factor);
  outside = scaled(outside, factor);
  unnamed = scaled(unnamed, factor);
  borrowed_outside *= factor;
}

ForecastModel ForecastModel::reduced_to(const std::vector<std::size_t>& kept) const {
  auto reduced = *this;
  auto others = as_it_runs();
  for (const auto i : kept) others[i] = false;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (!others[i]) continue;
    ++reduced.unnamed_cases;
    if (!anchored && is_borrowed(cases[i])) reduced.borrowed_outside += cases[i].time.seconds;
  }
  // The doubt of the scale is shared with the kept cases, and so stays apart.
  reduced.scale_factor = 1;
  const auto doubt = [&](Side side) {
    return std::sqrt(squared_doubt(reduced, others, as_it_runs(), 0, side));
  };
  const double seconds = total(others) - unnamed.seconds;
  reduced.outside = {seconds, seconds - doubt(Side::below), seconds + doubt(Side::above)};
  reduced.scale_factor = scale_factor;
  reduced.cases.clear();
  std::map<std::size_t, std::size_t> new_numbers;
  for (const auto i : kept) {
    auto& family = reduced.cases.emplace_back(cases[i]).family;
    family = new_numbers.try_emplace(family, new_numbers.size()).first->second;
  }
  return reduced;
}

Selection ForecastModel::as_it_runs() const {
  return with({}, {});
}

Selection ForecastModel::with(const Names& disable, const Names& enable) const {
  const std::set<std::string_view> off(disable.begin(), disable.end());
  const std::set<std::string_view> back_on(enable.begin(), enable.end());
  Selection selection;
  for (const auto& estimate : cases) {
    selection.push_back(estimate.hidden ? back_on.contains(estimate.name)
                                        : !off.contains(estimate.name));
  }
  return selection;
}

std::optional<double> ForecastModel::ratio_to(
    const std::vector<CaseResult>& timed_elsewhere) const {
  std::map<std::string_view, double> elsewhere;
  for (const auto& result : timed_elsewhere) elsewhere[result.name] = result.seconds.value_or(0);
  double own_sum = 0;
  double other_sum = 0;
  for (const auto& estimate : cases) {
    const auto other = elsewhere.find(estimate.name);
    if (estimate.basis != TimeBasis::measured || other == elsewhere.end()) continue;
    own_sum += estimate.time.seconds;
    other_sum += other->second;
  }
  if (other_sum < parameters::cross_build::least_case_seconds ||
      own_sum < parameters::cross_build::full_family_share * total(as_it_runs()))
    return std::nullopt;
  return own_sum / other_sum;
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
  return median + std::sqrt(square(median * (night_above - 1)) + square(doubt));
}

Forecast ForecastModel::forecast(const Selection& selection, double unnamed_share) const {
  const double median = total(selection) - unnamed.seconds * (1 - unnamed_share);
  const auto doubt = [&](Side side) {
    return std::sqrt(squared_doubt(*this, selection, selection, unnamed_share, side));
  };
  const double below = std::hypot(median * reach(night_below, Side::below), doubt(Side::below));
  return {median, std::max(median - below, 0.0), upper_end(median, doubt(Side::above))};
}

}  // namespace overrun
