#pragma once

#include "failures/failure_groups.hpp"

namespace overrun {

/// How the tests of one group fared in one build, night by night.
struct FailureNights {
  struct Night {
    int failing = 0;  // runs, with the group's failure
    int failing_otherwise = 0;
    int passing = 0;
    const StoredRun* run = nullptr;  // the most telling of them
  };

  std::string build;
  std::string site;           // only where the site may be what decides
  std::vector<Night> nights;  // one for each of the window's days
};

/// The builds that have the failure come first, and those without any result last. The result
/// points into `window`.
std::vector<FailureNights> failure_grid(const FailureGroup& group, const History& window);

}  // namespace overrun
