#include "timing/statistics.hpp"

#include "timing/parameters.hpp"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace overrun::stats {
namespace {

using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using Gauss = boost::math::normal_distribution<double, InDoubles>;
using Student = boost::math::students_t_distribution<double, InDoubles>;

/// The standard normal's density at `z`, over its weight above `z`.
double hazard_at(double z) {
  return pdf(Gauss(), z) / normal_cdf(-z);
}

double standardised(double bound, double mean, double deviation) {
  constexpr double farthest = 8;  // beyond it, the tail's weight is lost to rounding
  return std::clamp((bound - mean) / deviation, -farthest, farthest);
}

}  // namespace

double mean(const Values& values) {
  if (values.empty()) return 0;
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double median(Values values) {
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  if (values.size() % 2 == 1) return *middle;
  return (*middle + *std::max_element(values.begin(), middle)) / 2;
}

double robust_mean(const Values& values) {
  if (values.empty()) return 0;
  const auto [least, most] = std::ranges::minmax(values);
  if (most - least <= parameters::profiles::least_outlier_distance) return mean(values);
  const double centre = median(values);
  auto changed = values;
  for (double& value : changed) value = std::abs(value - centre);
  const double reach = std::max(parameters::profiles::outlier_distances * median(changed),
                                parameters::profiles::least_outlier_distance);
  std::ranges::transform(values, changed.begin(),
                         [&](double v) { return std::clamp(v, centre - reach, centre + reach); });
  return mean(changed);
}

double quantile(Values values, double p) {
  if (values.empty()) return 0;
  const auto rank = static_cast<std::ptrdiff_t>(p * static_cast<double>(values.size()));
  const auto at = values.begin() + std::min(rank, std::ssize(values) - 1);
  std::ranges::nth_element(values, at);
  return *at;
}

Values squares_after_split(const Values& values) {
  const double centre = mean(values);
  const auto count = static_cast<double>(values.size());
  Values remaining(values.size(), squares(values));
  double sum_before = 0;
  for (std::size_t index = 1; index < values.size(); ++index) {
    sum_before += values[index - 1] - centre;
    const auto before = static_cast<double>(index);
    remaining[index] -= square(sum_before) * count / (before * (count - before));
  }
  return remaining;
}

double squares(const Values& values) {
  const double centre = mean(values);
  double sum = 0;
  for (const double value : values) sum += square(value - centre);
  return sum;
}

double normal_cdf(double z) {
  return std::erfc(-z / std::sqrt(2.0)) / 2;
}
double normal_quantile(double p) {
  return boost::math::quantile(Gauss(), p);
}
double student_quantile(double p, double degrees) {
  return boost::math::quantile(Student(degrees), p);
}

double student_cdf(double t, double degrees) {
  return cdf(Student(degrees), t);
}

Line fit_line(const Values& x, const Values& y) {
  const double x_mean = mean(x);
  const double y_mean = mean(y);
  const double spread = squares(x);
  if (spread <= 0) return {.intercept = y_mean, .residual_squares = squares(y)};
  Line line;
  for (std::size_t i = 0; i < x.size(); ++i)
    line.slope += (x[i] - x_mean) * (y[i] - y_mean) / spread;
  line.intercept = y_mean - line.slope * x_mean;
  line.residual_squares = std::max(squares(y) - square(line.slope) * spread, 0.0);
  line.slope_error = std::sqrt(line.residual_squares / static_cast<double>(x.size() - 2) / spread);
  return line;
}

double mean_above(double bound, double mean, double deviation) {
  return std::max(mean + deviation * hazard_at(standardised(bound, mean, deviation)), bound);
}

double censored_mean(const Values& exact, const Values& lower_bounds, double least_deviation) {
  auto all = exact;
  all.insert(all.end(), lower_bounds.begin(), lower_bounds.end());
  double hidden_squares = 0;
  // Expectation-maximisation: each bound is replaced by the mean and variance of the tail above it.
  for (int round = 0; round < parameters::profiles::censored_rounds; ++round) {
    const double centre = mean(all);
    const double deviation =
        std::max(std::sqrt((squares(all) + hidden_squares) / static_cast<double>(all.size())),
                 least_deviation);
    hidden_squares = 0;
    for (std::size_t i = 0; i < lower_bounds.size(); ++i) {
      const double z = standardised(lower_bounds[i], centre, deviation);
      const double hazard = hazard_at(z);
      all[exact.size() + i] = std::max(centre + deviation * hazard, lower_bounds[i]);
      hidden_squares += square(deviation) * (1 + z * hazard - square(hazard));
    }
  }
  return mean(all);
}

}  // namespace overrun::stats
