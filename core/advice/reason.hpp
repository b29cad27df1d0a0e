#pragma once

#include "advice/assessment.hpp"

// The sentences of an advice's reason.
namespace overrun::reason {

/// What happened, against which limit.
std::string situation(const Assessment& assessment);
/// What to drop, what that brings, and what coverage it costs.
std::string disabling(const Change& change, const Assessment& assessment,
                      const std::vector<Assessment>& all_builds, const Policy& policy);
/// What makes the advice less sure than it sounds.
std::string caveats(const Advice& advice);

}  // namespace overrun::reason
