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
/// The value below which the fraction `p` of them lie.
double quantile(Values values, double p);
/// The sum of squared distances from the mean.
double squares(const Values& values);

/// A mean of values that come newest first, each with `decay` times the weight of the one before.
class FadingMean {
 public:
  explicit FadingMean(double decay) : decay_(decay) {}

  void add_older(double value) {
    sum_ += weight_ * value;
    weights_ += weight_;
    weight_ *= decay_;
  }
  double value() const { return weights_ > 0 ? sum_ / weights_ : 0; }

 private:
  double decay_;
  double weight_ = 1;
  double weights_ = 0;
  double sum_ = 0;
};

/// For each index from 1, the squares that remain if the values before it and those from it on each
/// get their own mean. Entry 0 is for no split.
Values squares_after_split(const Values& values);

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

/// The mean of that part of a normal distribution which lies above `bound`.
double mean_above(double bound, double mean, double deviation);
/// The mean of a normal that is fitted to exact values and to values known only to exceed a bound.
/// Needs one exact value.
double censored_mean(const Values& exact, const Values& lower_bounds, double least_deviation);

}  // namespace overrun::stats
