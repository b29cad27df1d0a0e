#include "timing/forecast/calibration.hpp"

#include "timing/runs.hpp"
#include "timing/statistics.hpp"

#include <cmath>

namespace overrun {
namespace {

namespace calibration = parameters::calibration;

struct ChangeSum {
  double sum = 0;
  double count = 0;

  void add(Levels levels) {
    for (std::size_t i = 1; i < levels.size(); ++i) {
      sum += change_between(levels[i - 1], levels[i]);
      count += 1;
    }
  }
  double mean_towards(double prior) const {
    return (sum + prior * calibration::prior_changes) / (count + calibration::prior_changes);
  }
};

stats::Values levels_with_past(const Series& series) {
  RunList runs;
  for (const auto* list : {&series.past, &series.runs}) {
    for (const auto& run : *list) {
      if (run.timed()) runs.push_back(&run);
    }
  }
  stats::Values levels;
  for (const auto* run : without_odd_passes(runs)) levels.push_back(log_seconds(*run));
  return levels;
}

/// The factor on one side's reach that would have left 5% of the runs beyond it. `errors` are in
/// units of that reach.
double stretch_for(stats::Values errors) {
  if (errors.empty()) return 1;
  const auto count = static_cast<double>(errors.size());
  const double needed = std::clamp(stats::quantile(std::move(errors), stats::high_quantile),
                                   calibration::least_stretch, calibration::most_stretch);
  return std::pow(needed, count / (count + calibration::prior_errors));
}

/// The mean time of the passes, if the series shows the noise of its machine.
std::optional<double> seconds_if_telling(const Series& series) {
  double sum = 0;
  std::size_t passes = 0;
  std::size_t timeouts = 0;
  for (const auto& run : series.runs) {
    if (run.timed_out()) {
      ++timeouts;
    } else if (run.timed()) {
      ++passes;
      sum += *run.seconds;
    }
  }
  if (passes < 2 || passes < calibration::least_passes_per_timeout * timeouts) return std::nullopt;
  const double mean = sum / static_cast<double>(passes);
  if (mean < parameters::machines::least_test_seconds) return std::nullopt;
  return mean;
}

}  // namespace

Calibration::Calibration(const std::vector<Series*>& pool) {
  std::vector<stats::Values> records;
  ChangeSum in_project;
  std::map<std::string, ChangeSum> in_build;
  for (const auto* series : pool) {
    const auto& levels = records.emplace_back(levels_with_past(*series));
    in_project.add(levels);
    in_build[series->build()].add(levels);
  }
  of_project_.usual_change = in_project.mean_towards(of_project_.usual_change);
  for (const auto& [build, changes] : in_build)
    change_by_build_[build] = changes.mean_towards(of_project_.usual_change);

  // Forecasts each series' last runs from those before them.
  stats::Values above;
  stats::Values below;
  for (std::size_t i = 0; i < pool.size(); ++i) {
    const Levels levels(records[i]);
    const auto noise = noise_in(pool[i]->build());
    const auto first = levels.size() - std::min(levels.size(), calibration::replayed_runs);
    for (auto at = std::max(first, calibration::least_runs_before); at < levels.size(); ++at) {
      const double level = recent_level(levels.first(at));
      const auto spread = spread_around(level, levels.first(at), noise);
      above.push_back((levels[at] - level) / spread.above);
      below.push_back((level - levels[at]) / spread.below);
    }
  }
  of_project_.stretch_above = stretch_for(std::move(above));
  of_project_.stretch_below = stretch_for(std::move(below));
}

Noise Calibration::noise_in(const std::string& build) const {
  auto noise = of_project_;
  if (const auto own = change_by_build_.find(build); own != change_by_build_.end())
    noise.usual_change = own->second;
  return noise;
}

std::vector<Series*> calibration_pool(const std::vector<TestHistory*>& tests) {
  using Candidate = std::pair<double, Series*>;
  std::map<std::string_view, std::vector<Candidate>> by_build;
  for (auto* test : tests) {
    for (auto& series : test->series) {
      if (const auto seconds = seconds_if_telling(series))
        by_build[series.build()].emplace_back(*seconds, &series);
    }
  }
  std::vector<Series*> pool;
  for (auto& [build, candidates] : by_build) {
    const auto wanted =
        std::max(calibration::pool_size / by_build.size(), calibration::least_series_per_build);
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::first);
    candidates.resize(std::min(candidates.size(), wanted));
    for (const auto& [seconds, series] : candidates) pool.push_back(series);
  }
  return pool;
}

}  // namespace overrun
