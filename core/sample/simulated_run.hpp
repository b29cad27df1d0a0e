#pragma once

#include "model/submission.hpp"

// Makes runs as gtest and CTest would, for the sample project and for simulations.
namespace overrun {

struct PlannedCase {
  std::string name;
  double seconds = 0;
};

/// The run of a gtest program with these cases under a limit: its time, status and output.
Run simulate_gtest(std::string test, const std::vector<PlannedCase>& cases,
                   const std::string& filter, double overhead, double limit);

/// Cuts the output of a passing test as CTest does by default.
void truncate_like_ctest(Run& run);

}  // namespace overrun
