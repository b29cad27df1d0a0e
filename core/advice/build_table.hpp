#pragma once

#include "model/history.hpp"
#include "model/policy.hpp"
#include "timing/forecast/calibration.hpp"

namespace overrun {

/// The facets, noise and protections of a project's builds.
class BuildTable {
 public:
  /// A build's facets as numbers, which are quick to compare.
  using Position = std::vector<std::size_t>;

  BuildTable(const History& history, const Policy& policy, Calibration calibration = {});

  const Facets& facets(const std::string& build) const { return rules_.at(build).facets; }
  /// 0 for equal facets. A different mode outweighs all else, as it changes case times unevenly.
  int distance(const Position& a, const Position& b) const;
  const Position& position(const std::string& build) const { return positions_.at(build); }
  Noise noise(const std::string& build) const { return calibration_.noise_in(build); }
  /// Whether the policy wants every case to run in this build.
  bool keeps_all_cases(const std::string& build) const {
    return rules_.at(build).keep_all_cases.value_or(false);
  }

 private:
  void number_facets();

  std::map<std::string, BuildRule> rules_;
  std::map<std::string, Position> positions_;
  std::vector<int> weights_;  // of the facets, in the order of a position
  Calibration calibration_;
};

}  // namespace overrun
