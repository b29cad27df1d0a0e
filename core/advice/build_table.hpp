#pragma once

#include "model/history.hpp"
#include "model/policy.hpp"
#include "timing/forecast/calibration.hpp"

namespace overrun {

/// The facets, noise and protections of a project's builds.
class BuildTable {
 public:
  BuildTable(const History& history, const Policy& policy, Calibration calibration = {});

  const Facets& facets(const std::string& build) const { return rules_.at(build).facets; }
  Noise noise(const std::string& build) const { return calibration_.noise_in(build); }
  /// Whether the policy wants every case to run in this build.
  bool keeps_all_cases(const std::string& build) const {
    return rules_.at(build).keep_all_cases.value_or(false);
  }

 private:
  std::map<std::string, BuildRule> rules_;
  Calibration calibration_;
};

}  // namespace overrun
