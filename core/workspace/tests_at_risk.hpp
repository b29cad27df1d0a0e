#pragma once

#include "workspace/workspace.hpp"

namespace overrun {

// In a large project, nearly all tests are far from any limit. These functions leave those
// unread.

/// The tests by which the speed of a large project's machines is measured: a fixed draw from each
/// build. Empty for a small project, where all tests serve.
std::set<TestId> reference_tests(Workspace& workspace,
                                 const std::vector<SubmissionPtr>& submissions);

/// Fills in `history.tests`: its reference tests, those in `wanted`, and every test that timed out,
/// has a forced case or could be near its limit.
void load_tests_at_risk(Workspace& workspace, History& history, std::optional<double> limit,
                        std::set<TestId> wanted);

}  // namespace overrun
