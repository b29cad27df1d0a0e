#pragma once

#include "execute/build_folder.hpp"
#include "execute/case_queue.hpp"
#include "execute/timeline.hpp"
#include "frameworks/framework.hpp"
#include "model/measured.hpp"

namespace overrun {

struct MeasureOptions {
  std::string case_glob;                 // empty for all
  std::optional<double> budget_seconds;  // for each case; by default the test's limit
  Names launcher;
  bool trace = false;
  bool keeps_timelines = false;
  Path shared_folder;  // for the tracer's files; a launcher's nodes must see it too
};

/// A test of the folder, and what the dashboard knows of it. No command comes from there.
struct MeasureTarget {
  const ListedTest* test = nullptr;
  DashboardTimes dashboard;
  std::optional<double> limit;
  const TestFramework* framework = nullptr;
};

/// One test's measurement, as far as it has come.
struct TestMeasurement {
  MeasuredTest measured;
  Names order;  // of the cases that were run
  std::vector<Timeline> timelines;
  double budget_seconds = 0;
  std::optional<double> shared_seconds;  // that each case paid alone, and that their times now lack
  Names absent_cases;                    // that the dashboard has finished, and the test here lacks
  /// It lists no cases, so it ran as a whole.
  bool ran_whole = false;
  bool has_unreached_cases = false;  // that run was cut, and nothing can start behind the cut
};

/// Fills `result` case by case and calls `observer.stored` after each, so that a cancel or an error
/// leaves what was measured.
void measure_test(const BuildFolder& folder, const MeasureTarget& target,
                  const MeasureOptions& options, const Observer& observer, TestMeasurement& result);

}  // namespace overrun
