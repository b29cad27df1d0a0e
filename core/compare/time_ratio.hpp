#pragma once

#include <map>
#include "timing/parameters.hpp"
#include "timing/runs.hpp"
#include "timing/statistics.hpp"

namespace overrun {

/// The runs of one test on the two sides of one like-for-like pair.
struct AlikeRuns {
  RunList a;
  RunList b;
};

/// The logarithm of B's time over A's. Its error is summed night by night, so neither the runs of
/// one night nor its builds count as independent evidence.
struct LogRatio {
  double value = 0;
  std::map<Day, double> night_errors;
  int nights = 0;  // of the side that has fewer
  double seconds_a = 0;
  double seconds_b = 0;
  bool a_timed_out = false;
  bool b_timed_out = false;
  bool pairs_disagree = false;

  bool is_measured() const { return nights >= parameters::compare::least_nights; }
  double error() const;
  /// Half the width of the 95% interval.
  double margin() const;
  /// For "there is no difference". 1 if the nights are too few, or a timeout could hide the truth.
  double p_value() const;
  LogRatio relative_to(const LogRatio& overall) const;
};

std::optional<LogRatio> log_ratio(const std::vector<AlikeRuns>& pairs);
/// The median test.
std::optional<LogRatio> overall_ratio(const std::vector<const LogRatio*>& ratios);
/// The largest p-value that counts as a discovery, by the method of Benjamini and Hochberg.
/// Negative if none does.
double discovery_threshold(stats::Values p_values);

}  // namespace overrun
