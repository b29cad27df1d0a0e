#pragma once

#include "advice/advice.hpp"
#include "advice/references.hpp"

namespace overrun {

/// What the advice's build does with each case. Its invocation and its model must be known.
std::map<std::string, Cover> find_cover(const Advice& advice, const References& references);

/// The cases that failed or hung in the build.
std::set<std::string> cases_seen_failing(const Risk& risk, const References& references);

}  // namespace overrun
