#pragma once

#include "model/history.hpp"
#include "timing/side_runs.hpp"
#include "timing/statistics.hpp"

namespace overrun {

/// Whether a build has so many sites, with so few runs on each, that it runs on changing agents.
bool agents_change(const stats::Values& runs_by_site);

/// Joins the series of a build that runs on another agent nearly every night. Kept apart, none of
/// them would have a history.
void pool_changing_agents(History& history, const SideSubmissions& sides);

/// Sets `StoredRun::machine`: the median, over a submission's tests, of time against the usual
/// time.
void measure_machines(History& history);

}  // namespace overrun
