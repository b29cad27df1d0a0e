#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace overrun::runner {

/// Is fed samples and says when they are enough. It reads no clock.
class StoppingRule {
 public:
  struct Estimate {
    double median = 0;
    double low = NAN;  // the median's 95% interval, which takes six samples
    double high = NAN;
  };

  void add(double seconds) {
    sorted_.insert(std::upper_bound(sorted_.begin(), sorted_.end(), seconds), seconds);
  }
  std::size_t samples() const { return sorted_.size(); }

  /// From ranks, so it assumes no distribution.
  Estimate estimate() const {
    const auto count = sorted_.size();
    if (count == 0) return {NAN};
    Estimate result{(sorted_[(count - 1) / 2] + sorted_[count / 2]) / 2};
    const double rank = std::floor((static_cast<double>(count) + 1 - 1.96 * std::sqrt(count)) / 2);
    if (rank < 1) return result;
    result.low = sorted_[static_cast<std::size_t>(rank) - 1];
    result.high = sorted_[count - static_cast<std::size_t>(rank)];
    return result;
  }

  /// Whether the median is known to 1%.
  bool is_quiet() const {
    const auto found = estimate();
    return samples() >= 10 && found.high - found.low <= 0.02 * found.median;
  }

 private:
  std::vector<double> sorted_;
};

}  // namespace overrun::runner
