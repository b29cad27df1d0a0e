#include "timing/forecast/record_fit.hpp"

#include <cmath>

namespace overrun {
namespace {

constexpr double least_total = 1e-9;  // keeps a divisor above 0

/// What runs took, or would have taken without a limit.
struct Needs {
  stats::Values levels;
  std::size_t first_at_present_level = 0;
  NeededSeconds of_timeouts;
};

Needs needs_of(const RunRecord& record, double typical_level, const Profile* profile) {
  const auto runs = without_odd_passes(record.runs);
  const bool has_paces = profile != nullptr && !profile->paces.empty();
  stats::Values strays;
  for (const auto* run : runs) {
    if (!run->timed_out()) strays.push_back(stats::square(log_seconds(*run) - typical_level));
  }
  const double deviation =
      std::max(std::sqrt(stats::mean(strays)), parameters::forecasts::usual_night_noise);

  Needs needs;
  for (const auto* run : runs) {
    if (run == record.level_since) needs.first_at_present_level = needs.levels.size();
    const double measured = log_seconds(*run);
    if (!run->timed_out()) {
      needs.levels.push_back(measured);
      continue;
    }
    const auto pace = has_paces ? profile->pace_of(*run) : std::nullopt;
    const double most =
        std::max(typical_level, measured + std::log(parameters::forecasts::most_unseen_need));
    const double level =
        pace ? std::max(typical_level + *pace, measured)
             : std::min(stats::mean_above(measured, typical_level, deviation), most);
    needs.of_timeouts[run] = std::exp(level);
    // That it timed out is no news where the typical night does.
    if (pace || typical_level <= measured + deviation) needs.levels.push_back(level);
  }
  return needs;
}

double present_level(const RunRecord& record, const Needs& needs, double typical_level) {
  if (const auto& drift = record.drift)
    return std::log(std::max(drift->seconds_on(drift->last_day + Days(1)), least_total));
  const auto present = Levels(needs.levels).subspan(needs.first_at_present_level);
  return present.empty() ? typical_level : recent_level(present);
}

/// The cases' own noise is part of that of the total; what remains of it is the night's.
void share_out_noise(ForecastModel& model, const Spread& of_total, double case_variance) {
  const double total = std::max(model.total(model.as_it_runs()), least_total);
  double concentration = 0;
  for (const auto& estimate : model.cases) {
    if (!estimate.hidden) concentration += stats::square(estimate.time.seconds / total);
  }
  const double of_case = std::min(stats::z90 * std::sqrt(case_variance),
                                  of_total.above / std::sqrt(std::max(concentration, least_total)));
  const auto night_factor = [&](double reach) {
    const double squared = stats::square(reach) - stats::square(of_case) * concentration;
    return std::exp(std::sqrt(std::max(squared, 0.0)));
  };
  model.night_above = night_factor(of_total.above);
  model.night_below = night_factor(of_total.below);
  model.case_factor = std::exp(of_case);
}

}  // namespace

Fit fit_to_record(ForecastModel typical, const RunRecord& record, const Profile* paces,
                  double case_variance) {
  const double typical_level = std::log(std::max(typical.total(typical.as_it_runs()), least_total));
  auto needs = needs_of(record, typical_level, paces);
  const double level = present_level(record, needs, typical_level);
  typical.rescale(std::exp(level - typical_level));
  share_out_noise(typical, spread_around(level, needs.levels, record.noise), case_variance);
  return {std::move(typical), std::move(needs.of_timeouts)};
}

}  // namespace overrun
