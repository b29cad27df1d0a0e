#pragma once

#include "advice/backtest.hpp"
#include "advice/follow_up.hpp"
#include "compare/pull_request.hpp"
#include "patch/stale.hpp"
#include "workspace/workspace.hpp"

// Questions that set something earlier against what came later.
namespace overrun {

/// For the newest saved change to each test in each build.
std::vector<FollowUp> follow_ups(Workspace& workspace, const Filter& filter);
/// A line for each of those that a maintainer should hear of.
Names follow_up_news(Workspace& workspace);

std::vector<StaleEntry> stale_entries(Workspace& workspace, const Filter& filter,
                                      const Path& source);
/// Replays each project night by night. Without dates in the filter, all of it.
std::vector<Backtest> backtest(Workspace& workspace, const Filter& filter,
                               std::optional<double> limit, const Observer& observer);
std::vector<PullRequestFinding> pull_request_findings(Workspace& workspace, const Filter& filter);

}  // namespace overrun
