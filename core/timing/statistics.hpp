#pragma once

#include <vector>

namespace overrun::stats {

using Values = std::vector<double>;

/// The upper end of a 90% interval: as a quantile, and in standard deviations.
inline constexpr double high_quantile = 0.95;
inline constexpr double z90 = 1.6448536269514722;

inline double square(double x) {
  return x * x;
}

// These return 0 for no values.
double mean(const Values& values);
double median(Values values);
/// The mean after far outliers are pulled in. For logarithms of times.
double robust_mean(const Values& values);
/// The sum of squared distances from the mean.
double squares(const Values& values);

double normal_cdf(double z);
double normal_quantile(double p);
double student_quantile(double p, double degrees);
double student_cdf(double t, double degrees);

struct Line {
  double intercept = 0;
  double slope = 0;
  double slope_error = 0;
  double residual_squares = 0;
};
/// Least squares. Needs three points.
Line fit_line(const Values& x, const Values& y);

struct Normal {
  double mean = 0;
  double squares = 0;
};
/// Fits a normal to exact values and to values known only to exceed a bound. Needs one exact value.
Normal fit_censored(const Values& exact, const Values& lower_bounds, double least_deviation);

}  // namespace overrun::stats
