#pragma once

#include "model/change.hpp"
#include "timing/runs.hpp"

#include <unordered_map>

namespace overrun {

/// The chance that a run with this forecast takes `limit` or longer.
double chance_to_exceed(const Forecast& forecast, double limit);

/// How long timeouts would have taken without a limit, for those that slowness explains.
using NeededSeconds = std::unordered_map<const StoredRun*, double>;

/// How often a test has lately timed out. No stated chance is lower, whatever the forecast says.
class TimeoutRate {
 public:
  TimeoutRate() = default;
  /// Rows that were picked by status or time do not count.
  TimeoutRate(RunSpan runs, const NeededSeconds& needed);

  /// Empty if no run counts.
  std::optional<double> as_it_is() const;
  /// Had each run taken `time_ratio` of its time, without the `dropped` cases and under `limit`. A
  /// timeout that slowness does not explain stays, unless it was in one of those cases.
  double after(double time_ratio, const Names& dropped, double limit) const;

 private:
  struct Timeout {
    double weight = 0;
    std::optional<double> needed_seconds;
    std::string cut_case;
  };
  std::vector<Timeout> timeouts_;
  bool has_runs_ = false;
};

}  // namespace overrun
