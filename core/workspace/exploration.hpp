#pragma once

#include "timing/trend.hpp"
#include "workspace/workspace.hpp"

namespace overrun {

// Views for browsing: all tests at a glance, and one test over all its nights.

struct HeatMap {
  /// The worst of the runs that fall into a cell.
  struct Tile {
    float seconds = -1;  // negative if there is no result
    Status status = Status::skipped;
    std::uint16_t build = 0;  // that run's place in `builds`
  };

  struct Row {
    std::string project;
    std::string test;
    std::vector<Tile> by_night;
    std::vector<Tile> by_build;
    Tile worst;
  };

  DayRange days{};
  Names builds;
  std::vector<Row> rows;  // worst first
};

HeatMap heat_map(Workspace& workspace, const Filter& filter, const std::string& project,
                 const Observer& observer);

/// A change in a test's time, for a chart.
struct StepMark {
  Day day{};
  std::string title;
  std::string details;  // with the commits of that night
};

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
