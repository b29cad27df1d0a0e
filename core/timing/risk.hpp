#pragma once

#include "timing/attendance.hpp"
#include "timing/limit.hpp"
#include "timing/parameters.hpp"
#include "timing/trend.hpp"

namespace overrun {

enum class Level { ok, watch, act, timeout };
std::string_view name_of(Level level);

/// How a test stands against its limit at one site. It points into the series.
struct SiteRisk {
  const Series* series = nullptr;
  Limit limit;
  RunList cut_short;  // timeouts well before it, which tell nothing of the test
  Trend trend;
  RunList earlier;  // the runs before the last step, without skipped ones
  RunList current;  // and those since
  RunList record;   // the timed runs since the test itself last changed, from before the window too
  Level level = Level::ok;
  std::optional<double> worst_seconds;
  int runs = 0;
  int timeouts = 0;
  /// The test no longer runs here, or a patch has come into force since this site last reported.
  bool outdated = false;
  /// The user's filter leaves this site out. Its runs are still evidence.
  bool filtered_out = false;
  Absence absence;

  /// Whether what it last showed can be counted on for the coming nights.
  bool still_runs() const {
    return !outdated && absence.dropped_nights == 0 && absence.short_nights == 0 &&
           !absence.has_other_filter && !absence.is_silent && !absence.is_trial;
  }
};

/// One test in one build.
struct Risk {
  std::string project;
  std::string build;
  std::string test;
  Limit limit;                  // at the worst site
  std::vector<SiteRisk> sites;  // the worst first
  std::string whole_test;       // `test`, or the one that it was split off
  /// That the next run times out. Empty for a test that got no closer look.
  std::optional<double> timeout_chance;
  std::vector<const SideRun*> set_aside;

  const SiteRisk& worst() const { return sites.front(); }
  Level level() const { return worst().level; }
  /// Whether it calls for action, and not only for being near its limit.
  bool times_out() const { return level() >= Level::act && worst().timeouts > 0; }
  /// At all its sites together.
  int runs() const;
  int timeouts() const;
  /// As how many tests its program last ran.
  int parts() const { return worst().series->runs.back().parts; }
  /// Whether its latest run passed, and with time to spare.
  bool is_healthy() const;
  /// The slowest run as a share of the limit, or 0.
  double share() const;
  std::optional<Day> drift_reaches_limit() const;
};

void put_most_urgent_first(std::vector<const Risk*>& risks);

/// A run that takes this share of its limit gets a closer look. It is low enough to see a drift
/// well before that is worth watching.
inline double closer_look_share(const Policy& policy) {
  return std::min(policy.watch_share * parameters::risks::closer_look_fraction, policy.act_share);
}

/// Assesses the tests of one history. It keeps references to its arguments.
class RiskAssessor {
 public:
  RiskAssessor(const History& history, const SideSubmissions& sides, const Policy& policy,
               std::optional<double> limit_flag);

  /// The series with a run that came near enough to its limit for the test's cases to matter.
  std::vector<Series*> series_near_limit(TestHistory& test) const;
  /// One for each build. Sites that do not match `site_glob` get no level, and rank last.
  std::vector<Risk> assess(const TestHistory& test, const std::string& site_glob,
                           bool with_trend) const;

 private:
  SiteRisk assess_site(const TestHistory& test, const Series& series, const LimitHistory& limits,
                       bool with_trend) const;

  const History& history_;
  const Policy& policy_;
  LimitFinder limits_;
  Attendance attendance_;
};

}  // namespace overrun
