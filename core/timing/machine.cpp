#include "timing/machine.hpp"

#include "timing/parameters.hpp"
#include "timing/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>

namespace overrun {

bool agents_change(const stats::Values& runs_by_site) {
  return runs_by_site.size() > parameters::machines::most_fixed_sites &&
         stats::median(runs_by_site) < parameters::machines::least_runs_on_fixed_site;
}

namespace {

/// A CI job goes to whichever agent is free. Its sites are fixed only if one run reports on
/// several.
std::set<std::string_view> jobs_that_move(const History& history) {
  std::map<std::string_view, std::set<std::string_view>> sites;
  std::map<std::pair<std::string_view, std::string_view>, std::string_view> site_of_run;
  std::set<std::string_view> fixed;
  for (const auto& job : history.submissions) {
    if (job->origin != Origin::ci_job) continue;
    sites[job->build].insert(job->site);
    if (site_of_run.try_emplace({job->build, job->url}, job->site).first->second != job->site)
      fixed.insert(job->build);
  }
  std::set<std::string_view> moving;
  for (const auto& [build, own] : sites) {
    if (own.size() > 1 && !fixed.contains(build)) moving.insert(build);
  }
  return moving;
}

}  // namespace

void pool_changing_agents(History& history, const SideSubmissions& sides) {
  std::map<std::string_view, std::map<std::string_view, double>> nights;
  for (const auto& submission : history.submissions) {
    if (sides.is_regular(*submission) || submission->extent == Extent::by_outcome)
      ++nights[submission->build][submission->site];
  }
  auto pooled = jobs_that_move(history);
  for (const auto& [build, sites] : nights) {
    stats::Values counts;
    for (const auto& [site, count] : sites) counts.push_back(count);
    if (agents_change(counts)) pooled.insert(build);
  }
  if (pooled.empty()) return;
  for (auto& test : history.tests) {
    std::vector<Series> joined;
    for (auto& series : test.series) {
      if (joined.empty() || joined.back().build() != series.build() ||
          !pooled.contains(series.build())) {
        series.pooled = pooled.contains(series.build());
        joined.push_back(std::move(series));
        continue;
      }
      auto& runs = joined.back().runs;
      runs.insert(runs.end(), series.runs.begin(), series.runs.end());
    }
    for (auto& series : joined) {
      if (!series.pooled) continue;
      std::ranges::stable_sort(series.runs, {},
                               [](const StoredRun& run) { return run.submission->started; });
    }
    test.series = std::move(joined);
  }
}

void measure_machines(History& history) {
  const auto is_measurement = [](const StoredRun& s) {
    return s.status == Status::passed && s.seconds > 0;
  };
  std::unordered_map<SubmissionId, stats::Values> ratios;
  stats::Values seconds;
  for (const auto& test : history.tests) {
    if (!history.is_reference(test)) continue;
    for (const auto& series : test.series) {
      seconds.clear();
      for (const auto& run : series.runs) {
        if (is_measurement(run)) seconds.push_back(*run.seconds);
      }
      const double usual = stats::median(seconds);
      if (seconds.size() < 2 || usual < parameters::machines::least_test_seconds) continue;
      for (const auto& run : series.runs) {
        if (is_measurement(run) && run.submission->extent > Extent::by_outcome) {
          ratios[run.key.submission].push_back(*run.seconds / usual);
        }
      }
    }
  }
  std::unordered_map<SubmissionId, float> factors;
  for (auto& [submission, values] : ratios) {
    if (values.size() >= parameters::machines::least_tests)
      factors[submission] = static_cast<float>(stats::median(std::move(values)));
  }
  for (auto& test : history.tests) {
    for (auto& series : test.series) {
      for (auto& run : series.runs) {
        if (const auto found = factors.find(run.key.submission); found != factors.end())
          run.machine = found->second;
      }
    }
  }
}

}  // namespace overrun
