#pragma once

#include "timing/forecast/forecast.hpp"

namespace overrun {

/// What the test's owner could do in place of any patch: make its dominant case smaller.
struct Shrink {
  std::string case_name;
  double seconds = 0;
  double to_seconds = 0;  // at which the forecast's upper end meets the target
};

/// Empty if no case dominates, or if shrinking it would not be enough.
std::optional<Shrink> find_shrink(ForecastModel model, double target);

}  // namespace overrun
