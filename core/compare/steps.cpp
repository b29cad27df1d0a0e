#include "compare/steps.hpp"
#include <algorithm>
#include "timing/parameters.hpp"

namespace overrun {

std::vector<PastStep> find_past_steps(const TestHistory& test, const std::string& build,
                                      int baseline_nights) {
  using namespace parameters::compare;
  std::vector<PastStep> steps;
  for (const auto& series : test.series) {
    if (series.build() != build) continue;
    RunList runs;
    for (const auto& run : series.runs) {
      if (run.timed()) runs.push_back(&run);
    }
    // A trend holds only the latest step, so cut the history off there and search again.
    while (runs.size() >= least_step_runs && steps.size() < most_steps) {
      const auto stretch = RunSpan(runs).last(std::min(runs.size(), step_search_runs));
      const auto step = find_trend(stretch, baseline_nights).step;
      if (!step) {
        runs.resize(runs.size() - std::min(runs.size(), step_search_runs / 2));
        continue;
      }
      runs.erase(std::ranges::find(runs, step->first), runs.end());
      if (!runs.empty()) steps.push_back({*step, runs.back()});
    }
  }
  return steps;
}

}  // namespace overrun
