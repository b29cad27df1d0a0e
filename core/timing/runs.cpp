#include "timing/runs.hpp"
#include <cmath>
#include "timing/statistics.hpp"

namespace overrun {

std::optional<std::string> filter_of(const Sample& run) {
  const auto* log = run.log();
  // The filter is printed just before the count of cases.
  if (log == nullptr || (!log->filter && !log->announced)) return std::nullopt;
  return log->filter == "*" ? "" : log->filter.value_or("");
}

int count_nights(SampleSpan runs) {
  int nights = 0;
  for (std::size_t i = 0; i < runs.size(); ++i)
    nights += static_cast<int>(i == 0 || runs[i]->day() != runs[i - 1]->day());
  return nights;
}

double log_seconds(const Sample& run) {
  return std::log(std::max(run.seconds.value_or(0), 1e-3));
}

double median_machine(SampleSpan runs) {
  stats::Values factors;
  for (const auto* run : runs) factors.push_back(run->machine);
  return runs.empty() ? 1 : stats::median(factors);
}

const Sample* find_run(const TestHistory& test, const RunKey& key) {
  for (const auto& series : test.series) {
    const auto found = std::ranges::find(series.samples, key, &Sample::key);
    if (found != series.samples.end()) return &*found;
  }
  return nullptr;
}

}  // namespace overrun
