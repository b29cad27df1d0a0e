#include "timing/risk.hpp"

#include "timing/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace overrun {
namespace {

Level level_of(const SiteRisk& site, const Policy& policy) {
  const auto& limit = site.limit;
  if (site.current.empty()) return Level::ok;
  double share = 0;
  for (const auto* run : site.current) {
    if (run->status == Status::passed && limit.seconds)
      share = std::max(share, run->seconds.value_or(0) / *limit.seconds);
  }
  if (site.current.back()->timed_out()) return Level::timeout;
  if (site.timeouts >= policy.act_timeouts || share >= policy.act_share) return Level::act;
  if (site.timeouts > 0 || share >= policy.watch_share) return Level::watch;
  return Level::ok;
}

/// The timed runs before the window in which the test ran as it did when the window began.
RunList comparable_past(const Series& series) {
  if (series.past.empty() || series.runs.front().parts > 1) return {};
  std::optional<std::string> filter;
  for (auto run = series.runs.begin(); run != series.runs.end() && !filter; ++run)
    filter = filter_of(*run);
  RunList past;
  for (const auto& run : series.past) {
    if (filter && filter_of(run).value_or(*filter) != *filter) {
      past.clear();
    } else if (run.timed()) {
      past.push_back(&run);
    }
  }
  return past;
}

void find_trend_and_record(SiteRisk& site, const RunList& runs, const StoredRun* limit_raised_at,
                           const Policy& policy) {
  site.record = comparable_past(*site.series);
  site.trend = find_trend(runs, policy.baseline_nights, site.record, limit_raised_at);
  auto first = runs.begin();
  if (site.trend.same_test_since != nullptr) {
    site.record.clear();
    first = std::ranges::find(runs, site.trend.same_test_since);
  }
  site.record.insert(site.record.end(), first, runs.end());
}

/// Marks the sites that have not reported since another site showed a new filter.
void retire_sites_before_patch(std::vector<SiteRisk>& sites) {
  for (const auto& patched : sites) {
    const auto& step = patched.trend.step;
    if (!step || !step->has_new_filter()) continue;
    for (auto& site : sites) {
      if (site.current.empty()) continue;
      const auto& last = *site.current.back();
      const bool runs_alike =
          last.parts == step->first->parts && filter_of(last) == filter_of(*step->first);
      if (runs_alike || last.submission->started >= step->first->submission->started) continue;
      site.outdated = true;
      site.level = Level::ok;
    }
  }
}

/// How slow a site is. Of sites that all time out, the slowest finishes the fewest cases, and takes
/// the longest over them.
struct Slowness {
  double share = 0;  // of the limit
  /// The count of finished cases, negated. Empty, and so least, if it is not known.
  std::optional<double> cases_not_finished;
  double seconds_in_cases = 0;

  explicit Slowness(const SiteRisk& site) {
    stats::Values totals;
    stats::Values counts;
    stats::Values finished;
    for (const auto* run : site.current) {
      if (run->timed()) {
        const double taken = *run->seconds;
        totals.push_back(run->timed_out() ? limit_behind_timeout(taken) : taken);
      }
      if (const auto* log = run->log(); log != nullptr && run->timed_out()) {
        counts.push_back(-static_cast<double>(log->cases.size()));
        finished.push_back(log->finished_seconds());
      }
    }
    share = stats::median(totals) / site.limit.seconds.value_or(HUGE_VAL);
    if (!counts.empty()) cases_not_finished = stats::median(counts);
    seconds_in_cases = stats::median(finished);
  }

  auto operator<=>(const Slowness&) const = default;
  bool is_about(const Slowness& other) const {
    return share >= parameters::risks::about_as_slow * other.share &&
           cases_not_finished == other.cases_not_finished &&
           seconds_in_cases >= parameters::risks::about_as_slow * other.seconds_in_cases;
  }
};

void put_worst_first(std::vector<SiteRisk>& sites) {
  std::ranges::stable_sort(sites, std::greater(), [](const SiteRisk& s) {
    return std::tuple(s.level, !s.filtered_out, !s.outdated, Slowness(s));
  });
  // Of sites that are about as bad, the one with the most runs gives the best forecast.
  auto best = sites.begin();
  for (auto site = sites.begin();
       site != sites.end() && site->level == best->level && !site->outdated && !site->filtered_out;
       ++site) {
    if (site->runs > best->runs && Slowness(*site).is_about(Slowness(sites.front()))) best = site;
  }
  std::rotate(sites.begin(), best, best + 1);
}

}  // namespace

std::string_view name_of(Level level) {
  constexpr std::array names{"ok", "watch", "act", "timeout"};
  return names.at(static_cast<std::size_t>(level));
}

bool Risk::is_healthy() const {
  return level() < Level::act && worst().still_runs() && !worst().filtered_out &&
         !worst().current.empty() && worst().current.back()->status == Status::passed;
}

int Risk::runs() const {
  int sum = 0;
  for (const auto& site : sites) sum += site.runs;
  return sum;
}

int Risk::timeouts() const {
  int sum = 0;
  for (const auto& site : sites) sum += site.timeouts;
  return sum;
}

double Risk::share() const {
  return limit.seconds ? worst().worst_seconds.value_or(0) / *limit.seconds : 0;
}

std::optional<Day> Risk::drift_reaches_limit() const {
  const auto& drift = worst().trend.drift;
  return drift && limit.seconds ? drift->reaches(*limit.seconds) : std::nullopt;
}

void put_most_urgent_first(std::vector<const Risk*>& risks) {
  using Urgency = std::tuple<bool, std::optional<double>, Level, int, double>;
  using Ranked = std::pair<Urgency, const Risk*>;
  std::vector<Ranked> ranked;
  ranked.reserve(risks.size());
  for (const auto* risk : risks) {
    ranked.emplace_back(Urgency(risk->level() != Level::ok, risk->timeout_chance, risk->level(),
                                risk->worst().timeouts, risk->share()),
                        risk);
  }
  const auto names = [](const Risk* risk) {
    return std::tie(risk->test, risk->build, risk->project);
  };
  std::ranges::sort(ranked, [&](const Ranked& a, const Ranked& b) {
    if (a.first != b.first) return a.first > b.first;
    return names(a.second) < names(b.second);
  });
  std::ranges::transform(ranked, risks.begin(), &Ranked::second);
}

RiskAssessor::RiskAssessor(const History& history, const SideSubmissions& sides,
                           const Policy& policy, std::optional<double> limit_flag)
    : history_(history),
      policy_(policy),
      limits_(history, sides, policy, limit_flag),
      attendance_(history, sides) {}

std::vector<Series*> RiskAssessor::series_near_limit(TestHistory& test) const {
  const auto limits = limits_.find(test);
  std::vector<Series*> near;
  for (std::size_t i = 0; i < test.series.size(); ++i) {
    const auto limit = limits[i].limit.seconds;
    const auto is_near = [&](const StoredRun& run) {
      return run.timed_out() || (limit && run.seconds >= closer_look_share(policy_) * *limit);
    };
    if (std::ranges::any_of(test.series[i].runs, is_near)) near.push_back(&test.series[i]);
  }
  return near;
}

SiteRisk RiskAssessor::assess_site(const TestHistory& test, const Series& series,
                                   const LimitHistory& limits, bool with_trend) const {
  SiteRisk site{.series = &series, .limit = limits.limit, .cut_short = limits.cut_short};
  RunList runs;
  runs.reserve(series.runs.size());
  for (const auto& run : series.runs) {
    if (run.status != Status::skipped) runs.push_back(&run);
  }
  if (with_trend)
    find_trend_and_record(site, without(timed(runs), site.cut_short), limits.raised_at, policy_);
  auto first = runs.begin();
  if (site.trend.step) first = std::ranges::find(runs, site.trend.step->first);
  site.earlier.assign(runs.begin(), first);
  site.current.assign(first, runs.end());
  for (const auto* run : site.current) {
    site.worst_seconds = std::max(site.worst_seconds, run->seconds);
    site.runs += 1;
    site.timeouts += static_cast<int>(run->timed_out());
  }
  if (runs.empty()) return site;

  site.absence = attendance_.absence_of(series, runs, test.set_aside);
  site.outdated = site.absence.dropped_nights >= policy_.baseline_nights;
  if (!site.outdated) site.level = level_of(site, policy_);
  return site;
}

std::vector<Risk> RiskAssessor::assess(const TestHistory& test, const std::string& site_glob,
                                       bool with_trend) const {
  const auto limits = limits_.find(test);
  const auto is_selected = [&](const std::string& name) { return glob_matches(site_glob, name); };
  std::vector<Risk> risks;
  for (std::size_t i = 0; i < test.series.size(); ++i) {
    const auto& series = test.series[i];
    if (risks.empty() || risks.back().build != series.build())
      risks.push_back({history_.project, series.build(), test.test, {}, {}, test.whole_test()});
    auto site = assess_site(test, series, limits[i], with_trend);
    if (!site_glob.empty() && !series.has_site(is_selected)) {
      site.filtered_out = true;
      site.level = Level::ok;
    }
    risks.back().sites.push_back(std::move(site));
  }
  for (auto& risk : risks) {
    for (const auto& side : test.set_aside) {
      if (side.run.submission->build == risk.build) risk.set_aside.push_back(&side);
    }
    if (risk.sites.size() > 1) {
      retire_sites_before_patch(risk.sites);
      put_worst_first(risk.sites);
    }
    risk.limit = risk.worst().limit;
  }
  return risks;
}

}  // namespace overrun
