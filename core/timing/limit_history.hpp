#pragma once

#include "timing/runs.hpp"

namespace overrun {

enum class LimitSource {
  flag,
  policy,
  log,
  test_timeouts,
  patch,
  other_site,
  build_timeouts,
  other_build,
  project_timeouts,
  ctest_default,
  unknown
};
/// As in JSON, where the test's timeouts at any place have one name.
std::string_view name_of(LimitSource source);

struct Limit {
  std::optional<double> seconds;  // empty if a longer pass disproved every guess
  LimitSource source = LimitSource::unknown;
  bool is_doubtful = false;
  std::optional<Day> last_seen;  // in the test's own runs
  /// A saved patch raised it to this, and the runs since do not show whether that is in force.
  std::optional<double> patched_to;
};

/// The limit that a timeout after `seconds` points to: 600 for both 599.43 and 601.5.
double limit_behind_timeout(double seconds);
/// Whether a pass of so many seconds disproves the limit.
bool outlasts(double pass, double limit);
/// Whether a person would have chosen it.
bool is_round_limit(double seconds);

/// What is known of one test's limit at one site, besides its runs.
struct LimitClues {
  std::vector<const OlderLimit*> older;    // oldest first
  std::vector<const SavedChange*> raises;  // likewise
  /// The round limits at which several tests of the build timed out.
  const std::set<double>* shared_limits = nullptr;
};

/// How a test's limit has gone at one site, by its own runs.
struct LimitHistory {
  LimitHistory(const Series& series, const LimitClues& clues);

  Limit limit;
  double longest_pass = 0;  // since the limit was last lowered
  /// The first run that shows that the present limit is higher than the one before. May be null.
  const StoredRun* raised_at = nullptr;
  /// Timeouts that came sooner than the limit allows, as under `ctest --stop-time`.
  RunList cut_short;
};

}  // namespace overrun
