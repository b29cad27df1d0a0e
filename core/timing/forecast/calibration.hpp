#pragma once

#include "model/history.hpp"
#include "timing/forecast/next_run.hpp"

#include <map>

namespace overrun {

/// What a project's own history tells of its noise, pooled over its tests.
class Calibration {
 public:
  Calibration() = default;
  explicit Calibration(const std::vector<Series*>& pool);

  Noise noise_in(const std::string& build) const;

 private:
  Noise of_project_;
  std::map<std::string, double> change_by_build_;
};

/// The series to learn from: the longest of each build, as those are most like the tests at risk.
std::vector<Series*> calibration_pool(const std::vector<TestHistory*>& tests);

}  // namespace overrun
