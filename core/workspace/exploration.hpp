#pragma once

#include "report/comparison_text.hpp"

#include "cache/scans.hpp"
#include "report/heat_map.hpp"
#include "workspace/workspace.hpp"

namespace overrun {

// Views for browsing: all tests at a glance, and one test over all its nights.

/// Of the filter's project, which must be named.
HeatMap heat_map(Workspace& workspace, const Filter& filter, const Observer& observer);

/// The same for one build, under the name with which it reported.
HeatMap heat_map_of_build(Workspace& workspace, const Filter& filter, const std::string& build,
                          DayRange days, const Observer& observer);

/// The cases that the outputs of a history's submissions name.
std::vector<CaseOfTest> known_cases(Workspace& workspace, const History& history);

/// The project whose results arrived last.
std::string project_of_newest_results(Workspace& workspace);

/// The steps of a test in one build, newest first.
std::vector<StepMark> step_marks(Workspace& workspace, const TestHistory& test,
                                 const std::string& build);

/// One test in the selected builds. Without dates in the filter, over all that the cache holds.
/// `other` may be another test's result for the same filter, whose list of submissions then serves.
History whole_history(Workspace& workspace, const Filter& filter, const std::string& project,
                      const std::string& test, const History* other = nullptr);
/// The histories of a test's cases in one build. They point into the same submissions as `test`.
std::vector<TestHistory> cases_in_build(Workspace& workspace, const TestHistory& test,
                                        const std::string& build);

}  // namespace overrun
