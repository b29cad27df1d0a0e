#include "timing/runs.hpp"

#include "frameworks/frameworks.hpp"
#include "timing/parameters.hpp"
#include "timing/statistics.hpp"

#include <cmath>

namespace overrun {

std::optional<std::string> filter_of(const StoredRun& run) {
  const auto* log = run.log();
  if (log == nullptr) return std::nullopt;
  if (log->filter) return log->filter == "*" ? "" : *log->filter;
  // Where a framework prints its filter, it does so before the count of cases.
  const auto* framework = framework_with(log->framework);
  const bool is_printed = framework == nullptr || framework->prints_filter();
  if (is_printed ? !log->announced : run.details->command.empty()) return std::nullopt;
  return "";
}

RunList without(RunSpan runs, RunSpan excluded) {
  RunList sorted(excluded.begin(), excluded.end());
  std::ranges::sort(sorted);
  return filter_runs(
      runs, [&](const StoredRun& run) { return !std::ranges::binary_search(sorted, &run); });
}

int count_nights(RunSpan runs) {
  int nights = 0;
  for (std::size_t i = 0; i < runs.size(); ++i)
    nights += static_cast<int>(i == 0 || runs[i]->day() != runs[i - 1]->day());
  return nights;
}

double log_seconds(const StoredRun& run) {
  constexpr double millisecond = 1e-3;  // so that a time of 0 has a logarithm
  return std::log(std::max(run.seconds.value_or(0), millisecond));
}

double median_seconds(RunSpan runs) {
  stats::Values seconds;
  for (const auto* run : runs) seconds.push_back(run->seconds.value_or(0));
  return stats::median(std::move(seconds));
}

RunList without_odd_passes(RunSpan runs) {
  const double least = parameters::next_runs::odd_pass_fraction * median_seconds(runs);
  const auto is_quick = [&](const StoredRun* run) {
    return !run->timed_out() && run->seconds && *run->seconds < least;
  };
  auto tail = std::find_if_not(runs.rbegin(), runs.rend(), is_quick).base();
  if (std::ranges::any_of(runs, &StoredRun::timed_out)) tail = runs.end();
  RunList kept;
  std::remove_copy_if(runs.begin(), tail, std::back_inserter(kept), is_quick);
  kept.insert(kept.end(), tail, runs.end());
  return kept;
}

double median_machine(RunSpan runs) {
  stats::Values factors;
  for (const auto* run : runs) factors.push_back(run->machine);
  return runs.empty() ? 1 : stats::median(factors);
}

const StoredRun* find_run(const TestHistory& test, const RunKey& key) {
  for (const auto& series : test.series) {
    const auto found = std::ranges::find(series.runs, key, &StoredRun::key);
    if (found != series.runs.end()) return &*found;
  }
  return nullptr;
}

}  // namespace overrun
