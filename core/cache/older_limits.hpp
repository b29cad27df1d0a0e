#pragma once

#include "cache/cache.hpp"
#include "model/history.hpp"

namespace overrun {

/// Sets `older_limits` and `raised_limits`, for the builds of the history's submissions: the last
/// few timeouts of each test at each site, and the last limits that a log stated.
void load_older_limits(Cache& cache, History& history);

}  // namespace overrun
