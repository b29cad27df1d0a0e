#pragma once

#include <map>
#include "base/time.hpp"
#include "model/run.hpp"

// What `measure` finds in a build folder. The cache stores the values of these enums.
namespace overrun {

enum class LocalStatus : std::uint8_t {
  not_run = 0,
  passed = 1,
  skipped = 2,
  failed = 3,
  timeout = 4,
  crashed = 5,
};
enum class LimitedBy : std::uint8_t { host = 0, copies = 1, launches = 2, kernel = 3 };

std::string_view name_of(LocalStatus status);
std::string_view name_of(LimitedBy limit);

/// All calls of one name in one case.
struct Activity {
  enum class Kind : std::uint8_t {
    host = 0,
    copy = 1,
    allocation = 2,
    kernel = 3,
    launching = 4,  // what kernels cost beyond the GPU's own time for them
    region = 5,     // holds other activities, so it is no part of the sum
  };

  Kind kind = Kind::host;
  std::string name;  // empty for `host` and `launching`, and for the sum of the smallest of a kind
  std::int64_t calls = 0;
  double seconds = 0;
  double bytes = 0;
};

std::string_view name_of(Activity::Kind kind);

/// Where a case's time went under the tracer.
struct Breakdown {
  std::vector<Activity> activities;  // longest first
  LimitedBy limited_by = LimitedBy::host;
  bool has_gpu_times = false;  // from CUPTI; otherwise each kernel was fenced
  int processes = 1;           // the activities are those of the busiest
  /// What tracing added, as a share of the time without it. Empty unless both runs ended by
  /// themselves and were long enough to tell.
  std::optional<double> overhead;

  double seconds_in(Activity::Kind kind) const;
  /// With their launching.
  double kernel_seconds() const;
  double total_seconds() const;
  std::int64_t launches() const;
};

struct MeasuredCase {
  std::string name;  // empty for a test that shows no cases
  LocalStatus status = LocalStatus::not_run;
  std::optional<double> seconds;  // without the tracer; a lower bound after a timeout or a crash
  std::string detail;             // how it failed
  std::optional<Breakdown> breakdown;
  /// What its process took besides the case and the start-up, as for the set-up of its suite.
  double outside_seconds = 0;
};

/// One test in one build folder. It is never a run of the dashboard.
struct MeasuredTest {
  std::string project;
  std::string build;  // that the folder resembles; empty if none is known to
  std::string test;
  std::string folder;
  Instant started{};
  std::string mode;  // as the facet; empty if it is not known
  std::string gpu;
  std::string program_stamp;        // changes when the program is built again
  std::vector<MeasuredCase> cases;  // in the program's order, with those that were not run

  const MeasuredCase* find(std::string_view name) const;
  /// For each suite that takes notably long to set up, that time, by `suite_of`.
  std::map<std::string, double> suite_setups() const;
  /// Fills its gaps from an earlier measurement, if that was of the same program.
  void complete_from(const MeasuredTest& earlier);
};

/// What stands before a case's own name.
std::string suite_of(const std::string& case_name);

}  // namespace overrun
