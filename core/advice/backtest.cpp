#include "advice/backtest.hpp"

#include <algorithm>
#include <cmath>

namespace overrun {
namespace {

bool timed_out_last_time(const History& before, const std::string& test, const Series& series) {
  const auto found = std::ranges::lower_bound(before.tests, test, {}, &TestHistory::test);
  if (found == before.tests.end() || found->test != test) return false;
  for (const auto& earlier : found->series) {
    if (earlier.build() != series.build() || !(earlier.pooled || earlier.site() == series.site()))
      continue;
    const auto last = std::find_if(earlier.runs.rbegin(), earlier.runs.rend(),
                                   [](const StoredRun& run) { return run.timed(); });
    return last != earlier.runs.rend() && last->timed_out();
  }
  return false;
}

}  // namespace

void Backtest::add(const Survey& before, const std::vector<TestHistory>& next_night,
                   const Policy& policy) {
  nights += 1;
  for (const auto& test : next_night) {
    for (const auto& series : test.series) {
      const auto& run = series.runs.back();
      if (!run.timed()) continue;
      const auto* advice = before.find_advice(test.test, series.build());
      const bool warned = advice != nullptr && advice->risk.level() >= Level::act;
      timeouts += static_cast<int>(run.timed_out());
      timeouts_warned += static_cast<int>(run.timed_out() && warned);
      if (timed_out_last_time(before.history, test.test, series)) {
        baseline_warnings += 1;
        baseline_timed_out += static_cast<int>(run.timed_out());
      } else if (run.timed_out()) {
        first_timeouts += 1;
        first_timeouts_warned += static_cast<int>(warned);
      }
      // Forecasts are for the worst site, and for the test as it then ran.
      if (advice == nullptr ||
          (!advice->risk.worst().series->pooled &&
           advice->risk.worst().series->site() != series.site()) ||
          filter_of(run).value_or(advice->invocation.filter) != advice->invocation.filter) {
        continue;
      }
      warnings += static_cast<int>(warned);
      warnings_timed_out += static_cast<int>(warned && run.timed_out());
      warnings_borne_out += static_cast<int>(
          warned && (run.timed_out() ||
                     *run.seconds >= policy.act_share * advice->risk.limit.seconds.value_or(0)));
      if (!advice->unchanged) continue;
      const auto& forecast = *advice->unchanged;
      forecasts += 1;
      inside_interval += static_cast<int>(*run.seconds <= forecast.high &&
                                          (run.timed_out() || *run.seconds >= forecast.low));
      if (!run.timed_out() && *run.seconds > 0)
        errors.push_back(std::abs(forecast.seconds / *run.seconds - 1));
    }
  }
}

}  // namespace overrun
