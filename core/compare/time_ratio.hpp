#pragma once

#include <map>
#include "timing/statistics.hpp"
#include "timing/trend.hpp"

namespace overrun {

/// The runs of one test on the two sides of one like-for-like pair.
struct Stratum {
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
  bool strata_disagree = false;

  bool is_measured() const { return nights >= 3; }
  double error() const;
  /// Half the width of the 95% interval.
  double reach() const;
  /// For "there is no difference". 1 if the nights are too few, or a timeout could hide the truth.
  double p_value() const;
  LogRatio relative_to(const LogRatio& overall) const;
};

/// Ratios within this factor do not matter.
inline constexpr double least_ratio = 1.1;

std::optional<LogRatio> log_ratio(const std::vector<Stratum>& strata);
/// The median test.
std::optional<LogRatio> overall_ratio(const std::vector<const LogRatio*>& ratios);
/// The largest p-value that counts when 5% of discoveries may be false (Benjamini and Hochberg).
double discovery_threshold(stats::Values p_values);

}  // namespace overrun
