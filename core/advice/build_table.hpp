#pragma once

#include "model/history.hpp"
#include "model/policy.hpp"

namespace overrun {

/// The facets and protections of a project's builds.
class BuildTable {
 public:
  BuildTable(const History& history, const Policy& policy);

  const Facets& facets(const std::string& build) const { return rules_.at(build).facets; }
  /// Whether the policy wants every case to run in this build.
  bool keeps_all_cases(const std::string& build) const {
    return rules_.at(build).keep_all_cases.value_or(false);
  }

 private:
  std::map<std::string, BuildRule> rules_;
};

}  // namespace overrun
