#include "variant.hpp"
#include <algorithm>
#include <cmath>

namespace overrun::runner {

std::string mismatch(const double* actual, const std::vector<double>& expected, double tolerance) {
  double scale = 0;  // sums cancel, so an entry's own size is no measure of its rounding
  for (const double value : expected)
    scale += std::abs(value) / static_cast<double>(expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (!(std::abs(actual[i] - expected[i]) <= tolerance * std::max(scale, std::abs(expected[i]))))
      return "entry " + std::to_string(i) + " is " + std::to_string(actual[i]) +
             ", but the host reference has " + std::to_string(expected[i]);
  }
  return "";
}

}  // namespace overrun::runner
