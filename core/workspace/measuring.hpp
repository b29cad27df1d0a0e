#pragma once

#include "execute/measure.hpp"

#include "workspace/findings.hpp"

namespace overrun {

struct MeasureRequest {
  std::string project;
  std::string test_glob;
  /// That the folder resembles. Without one, it is the build of the folder's own name; or else, if
  /// `may_infer_build`, the only one in which the test is at risk.
  std::string build;
  bool may_infer_build = true;
  std::optional<double> limit;
  MeasureOptions options;
};

struct MeasureReport {
  struct Test {
    TestMeasurement run;
    DashboardTimes dashboard;
  };

  std::vector<Test> tests;
  Names notes;
  Names failures;
  bool cancelled = false;
};

/// Measures, and keeps what finished in the cache. It calls `observer.stored` whenever it has.
MeasureReport run_measure(Workspace& workspace, const BuildFolder& folder, MeasureRequest request,
                          const Observer& observer);
/// What the report's measurements do to the forecasts.
Names effects_on_forecasts(Workspace& workspace, const MeasureRequest& request,
                           const MeasureReport& report, const Observer& observer);

/// Those that the filter selects by project, build and test, newest first.
std::vector<MeasuredTest> stored_measurements(Workspace& workspace, const Filter& filter);
/// Returns how many tests that were.
std::size_t forget_measurements(Workspace& workspace, const Filter& filter);

/// At the worst site. Empty if the findings lack the test in that build.
DashboardTimes dashboard_times(Workspace& workspace, const Findings& findings,
                               const std::string& test, const std::string& build);

}  // namespace overrun
