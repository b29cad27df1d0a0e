#include "timing/forecast/next_run.hpp"

#include "timing/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace overrun {
namespace {

namespace next_runs = parameters::next_runs;

Levels newest_of(Levels levels, std::size_t count) {
  return levels.last(std::min(levels.size(), count));
}

/// The mean of the farthest stray of the last run, of the last two, the last three and so on, with
/// weights that fall by `decay`. `direction` is 1 for above and -1 for below.
double recent_extreme(double level, Levels levels, double direction, double decay) {
  const auto stray_of = [&](double value) {
    return std::clamp(direction * (value - level), 0.0, next_runs::farthest_stray);
  };
  double farthest = 0;
  double second = 0;
  for (const double value : levels) {
    second = std::max(second, std::min(farthest, stray_of(value)));
    farthest = std::max(farthest, stray_of(value));
  }
  const double most_for_lone_run =
      std::max(next_runs::lone_stray_multiple * second, next_runs::least_lone_stray);

  double extreme = 0;
  stats::FadingMean mean(decay);
  for (std::size_t age = 0; age < levels.size(); ++age) {
    double stray = stray_of(levels[levels.size() - 1 - age]);
    if (age >= next_runs::fresh_runs) stray = std::min(stray, most_for_lone_run);
    extreme = std::max(extreme, stray);
    mean.add_older(extreme);
  }
  return mean.value();
}

/// Averaging square roots keeps a few large changes from dominating.
double typical_change(Levels levels) {
  stats::FadingMean mean(next_runs::change_decay);
  for (auto i = levels.size(); i > 1; --i)
    mean.add_older(std::sqrt(change_between(levels[i - 2], levels[i - 1])));
  return stats::square(mean.value());
}

}  // namespace

double change_between(double earlier, double later) {
  return std::min(std::abs(later - earlier), next_runs::largest_change);
}

double recent_level(Levels levels) {
  levels = newest_of(levels, next_runs::level_runs);
  std::vector<std::pair<double, double>> weighted;
  double weight = 1;
  double rest = 0;
  for (auto level = levels.rbegin(); level != levels.rend(); ++level) {
    weighted.emplace_back(*level, weight);
    rest += weight / 2;
    weight *= next_runs::level_decay;
  }
  std::ranges::sort(weighted);
  for (const auto& [level, its_weight] : weighted) {
    rest -= its_weight;
    if (rest <= 0) return level;
  }
  return 0;
}

Spread spread_around(double level, Levels levels, const Noise& noise) {
  levels = newest_of(levels, next_runs::record_runs);
  const double runs = std::max(static_cast<double>(levels.size()), 1.0);
  const double own_change = typical_change(levels);
  const auto reach_by = [&](const next_runs::Weights& weights, double direction) {
    return weights.extreme * recent_extreme(level, levels, direction, weights.decay) +
           weights.own_change * own_change +
           (weights.usual_change + weights.usual_change_per_run / runs) * noise.usual_change;
  };
  Spread spread{reach_by(next_runs::above, 1), reach_by(next_runs::below, -1)};
  if (levels.size() < next_runs::least_runs_for_skew)
    spread.below = std::max(spread.below, spread.above);
  return {std::max(spread.above * noise.stretch_above, next_runs::least_reach),
          std::max(spread.below * noise.stretch_below, next_runs::least_reach)};
}

}  // namespace overrun
