#pragma once

#include "advice/advice.hpp"

namespace overrun {

/// What the advice's build does with each case. Its invocation and its model must be known.
std::map<std::string, Cover> find_cover(const Advice& advice,
                                        const std::vector<ReferenceTimes>& references);

/// The cases that failed or hung in the build.
std::set<std::string> cases_seen_failing(const Risk& risk,
                                         const std::vector<ReferenceTimes>& references);

}  // namespace overrun
