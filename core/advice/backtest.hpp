#pragma once

#include "advice/survey.hpp"

namespace overrun {

/// How the forecasts and warnings of past nights compare with what came next.
struct Backtest {
  std::string project;
  int nights = 0;
  int forecasts = 0;
  int inside_interval = 0;  // a timeout counts if the interval reaches the limit
  stats::Values errors;     // |forecast / actual - 1|, for passes
  int timeouts = 0;
  int timeouts_warned = 0;  // at `act` or worse the night before
  int warnings = 0;
  int warnings_borne_out = 0;  // by a timeout, or a pass that itself calls for action
  int warnings_timed_out = 0;  // by a timeout alone
  int first_timeouts = 0;      // after a run that did not time out
  int first_timeouts_warned = 0;
  /// The baseline "it timed out last time": how often it warns, and how often it is right.
  int baseline_warnings = 0;
  int baseline_timed_out = 0;

  /// Scores a survey that ends on one night against the runs of the next.
  void add(const Survey& before, const std::vector<TestHistory>& next_night, const Policy& policy);
};

}  // namespace overrun
