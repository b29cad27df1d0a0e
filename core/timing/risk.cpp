#include "timing/risk.hpp"

#include "timing/statistics.hpp"

#include <algorithm>
#include <array>

namespace overrun {
namespace {

Level level_of(const SiteRisk& standing, const Limit& limit, const Policy& policy) {
  if (standing.current.empty()) return Level::ok;
  double share = 0;
  for (const auto* run : standing.current) {
    if (run->status == Status::passed && limit.seconds)
      share = std::max(share, run->seconds.value_or(0) / *limit.seconds);
  }
  if (standing.current.back()->timed_out()) return Level::timeout;
  if (standing.timeouts >= policy.act_timeouts || share >= policy.act_share) return Level::act;
  return standing.timeouts > 0 || share >= policy.watch_share ? Level::watch : Level::ok;
}

/// Marks the sites that have not reported since another site showed a new filter.
void retire_sites_before_patch(std::vector<SiteRisk>& sites) {
  for (const auto& patched : sites) {
    const auto& step = patched.trend.step;
    if (!step || !step->new_filter) continue;
    for (auto& site : sites) {
      if (site.current.empty() ||
          site.current.back()->submission->started >= step->first->submission->started ||
          filter_of(*site.current.back()) == filter_of(*step->first)) {
        continue;
      }
      site.outdated = true;
      site.level = Level::ok;
    }
  }
}

/// How slow a site is. Of sites that all time out, the slowest finishes the fewest cases, and takes
/// the longest over them.
struct Slowness {
  double seconds = 0;
  double cases_not_finished = -1e9;  // the count of finished ones, negated; least if unknown
  double seconds_in_cases = 0;

  explicit Slowness(const SiteRisk& site) {
    stats::Values totals;
    stats::Values counts;
    stats::Values finished;
    for (const auto* run : site.current) {
      if (run->timed())
        totals.push_back(run->timed_out() ? limit_behind_timeout(*run->seconds) : *run->seconds);
      if (const auto* log = run->log(); log != nullptr && run->timed_out()) {
        counts.push_back(-static_cast<double>(log->cases.size()));
        finished.push_back(log->finished_seconds());
      }
    }
    seconds = stats::median(totals);
    if (!counts.empty()) cases_not_finished = stats::median(counts);
    seconds_in_cases = stats::median(finished);
  }

  auto operator<=>(const Slowness&) const = default;
  bool is_about(const Slowness& other) const {
    return seconds >= 0.97 * other.seconds && cases_not_finished == other.cases_not_finished &&
           seconds_in_cases >= 0.97 * other.seconds_in_cases;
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
  return level() < Level::act && !worst().outdated && !worst().filtered_out &&
         !worst().current.empty() && worst().current.back()->status == Status::passed;
}

double Risk::share() const {
  return limit.seconds ? worst().worst_seconds.value_or(0) / *limit.seconds : 0;
}

std::optional<Day> Risk::drift_reaches_limit() const {
  const auto& drift = worst().trend.drift;
  return drift && limit.seconds ? drift->reaches(*limit.seconds) : std::nullopt;
}

bool more_urgent(const Risk& a, const Risk& b) {
  const auto rank = [](const Risk& risk) {
    return std::tuple(risk.level(), risk.worst().timeouts, risk.share());
  };
  if (rank(a) != rank(b)) return rank(a) > rank(b);
  return std::tie(a.test, a.build, a.project) < std::tie(b.test, b.build, b.project);
}

RiskAssessor::RiskAssessor(const History& history, const Policy& policy,
                           std::optional<double> limit_flag)
    : history_(history), policy_(policy), limits_(history, policy, limit_flag) {
  for (const auto& submission : history.submissions)
    submissions_[submission->build].push_back(submission.get());
}

bool RiskAssessor::needs_closer_look(const TestHistory& test) const {
  const auto limits = limits_.find(test);
  auto limit = limits.begin();
  return std::ranges::any_of(test.series, [&](const Series& series) {
    const auto seconds = (limit++)->seconds;
    return std::ranges::any_of(series.runs, [&](const StoredRun& run) {
      return run.timed_out() || (seconds && run.seconds >= closer_look_share(policy_) * *seconds);
    });
  });
}

SiteRisk RiskAssessor::standing_of(const Series& series, const Limit& limit,
                                   bool with_trend) const {
  SiteRisk standing{.series = &series};
  RunList runs;
  for (const auto& sample : series.runs) {
    if (sample.status != Status::skipped) runs.push_back(&sample);
  }
  if (with_trend) standing.trend = find_trend(timed(runs), policy_.baseline_nights);
  const auto first =
      standing.trend.step ? std::ranges::find(runs, standing.trend.step->first) : runs.begin();
  standing.earlier.assign(runs.begin(), first);
  standing.current.assign(first, runs.end());
  for (const auto* run : standing.current) {
    standing.worst_seconds = std::max(standing.worst_seconds, run->seconds);
    standing.runs += 1;
    standing.timeouts += static_cast<int>(run->timed_out());
  }
  if (runs.empty()) return standing;

  int nights_without = 0;
  for (const auto* submission : submissions_.at(series.build())) {
    if (!series.pooled && submission->site != series.site()) continue;
    if (submission->extent == Extent::by_outcome) {
      standing.unseen_nights += static_cast<int>(
          std::ranges::find(runs, submission, &StoredRun::submission) == runs.end());
    } else if (submission->extent == Extent::complete && submission->state == BuildState::ok &&
               submission->origin != Origin::undated_file && submission->day > runs.back()->day()) {
      ++nights_without;
    }
  }
  standing.outdated = nights_without >= policy_.baseline_nights;
  if (!standing.outdated) standing.level = level_of(standing, limit, policy_);
  return standing;
}

std::vector<Risk> RiskAssessor::judge(const TestHistory& test, const std::string& site_glob,
                                      bool with_trend) const {
  const auto limits = limits_.find(test);
  auto limit = limits.begin();
  std::vector<Risk> risks;
  for (const auto& series : test.series) {
    if (risks.empty() || risks.back().build != series.build())
      risks.push_back({history_.project, series.build(), test.test, *limit});
    ++limit;
    auto& standing =
        risks.back().sites.emplace_back(standing_of(series, risks.back().limit, with_trend));
    if (!site_glob.empty() &&
        !series.has_site([&](const std::string& site) { return glob_matches(site_glob, site); })) {
      standing.filtered_out = true;
      standing.level = Level::ok;
    }
  }
  for (auto& risk : risks) {
    if (risk.sites.size() == 1) continue;
    retire_sites_before_patch(risk.sites);
    put_worst_first(risk.sites);
  }
  return risks;
}

std::string worst_text(const Risk& risk) {
  const auto& site = risk.worst();
  return !site.worst_seconds ? ""
                             : (site.timeouts > 0 ? "≥ " : "") + seconds_text(*site.worst_seconds);
}

}  // namespace overrun
