#include "timing/limit.hpp"

#include "timing/parameters.hpp"

#include <utility>

namespace overrun {

int LimitFinder::General::count_outlasting(double seconds) const {
  const auto first = std::ranges::partition_point(
      longest_passes, [&](double pass) { return !outlasts(pass, seconds); });
  return static_cast<int>(longest_passes.end() - first);
}

/// Takes the limit at which most tests timed out, unless more tests than those passed after longer:
/// then it was their own TIMEOUT, not the general one.
void LimitFinder::General::elect(LimitSource source) {
  std::ranges::sort(longest_passes);
  for (const auto* ballot : {&votes, &older_votes}) {
    int most = 0;
    for (const auto& [seconds, count] : *ballot) {
      const int against = count_outlasting(seconds);
      if (count < against || count < most) continue;
      most = count;
      const bool may_have_been_raised = ballot == &older_votes && against > 0;
      limit = {seconds, source, count < parameters::limits::firm_votes || may_have_been_raised};
    }
    if (limit.seconds) return;
  }
}

LimitFinder::LimitFinder(const History& history, const SideSubmissions& sides, const Policy& policy,
                         std::optional<double> flag)
    : history_(history), sides_(sides), policy_(policy), flag_(flag) {
  for (const auto& submission : history.submissions) builds_.try_emplace(submission->build);
  for (const auto& raise : history.raised_limits) raises_by_test_.emplace(raise.test, &raise);
  find_shared_limits();
  count_votes();
  count_older_votes();
  for (auto& [build, general] : builds_) general.elect(LimitSource::build_timeouts);
  project_.elect(LimitSource::project_timeouts);
  project_.limit.is_doubtful = true;
}

void LimitFinder::find_shared_limits() {
  std::map<std::pair<std::string_view, double>, std::set<const TestHistory*>> tests;
  for (const auto& test : history_.tests) {
    for (const auto& series : test.series) {
      for (const auto& run : series.runs) {
        if (run.timed_out() && run.seconds > 0)
          tests[{series.build(), limit_behind_timeout(*run.seconds)}].insert(&test);
      }
    }
  }
  for (const auto& [key, sharing] : tests) {
    const auto& [build, limit] = key;
    if (sharing.size() > 1 && is_round_limit(limit))
      builds_.at(std::string(build)).shared_limits.insert(limit);
  }
}

void LimitFinder::count_votes() {
  struct Voice {
    double longest_pass = 0;
    std::optional<double> limit;

    void add(const Voice& other) {
      longest_pass = std::max(longest_pass, other.longest_pass);
      limit = std::max(limit, other.limit);
    }
    void cast(General& general) const {
      general.longest_passes.push_back(longest_pass);
      if (limit) ++general.votes[*limit];
    }
  };
  for (const auto& test : history_.tests) {
    Voice in_project;
    Voice in_build;
    for (auto series = test.series.begin(); series != test.series.end(); ++series) {
      const LimitHistory own(*series, clues_for(test, *series));
      Voice voice{own.longest_pass};
      if (!own.limit.is_doubtful && std::ranges::any_of(series->runs, &StoredRun::timed_out))
        voice.limit = own.limit.seconds;
      in_project.add(voice);
      in_build.add(voice);
      if (series + 1 == test.series.end() || (series + 1)->build() != series->build())
        std::exchange(in_build, {}).cast(builds_.at(series->build()));
    }
    in_project.cast(project_);
  }
}

void LimitFinder::count_older_votes() {
  for (const auto& [test, older_limits] : history_.older_limits) {
    std::map<std::string, double> newest_by_build;
    std::optional<double> newest;
    for (const auto& older : older_limits) {
      const double limit = limit_behind_timeout(older.seconds);
      if (!older.is_timeout || !is_round_limit(limit) ||
          sides_.reason_for(*older.submission) == SideReason::experimental)
        continue;
      newest_by_build[older.submission->build] = limit;
      newest = limit;
    }
    for (const auto& [build, limit] : newest_by_build) ++builds_.at(build).older_votes[limit];
    if (newest) ++project_.older_votes[*newest];
  }
}

LimitClues LimitFinder::clues_for(const TestHistory& test, const Series& series) const {
  LimitClues clues{.shared_limits = &builds_.at(series.build()).shared_limits};
  // The parts of a split test have the limit of the whole.
  if (const auto found = history_.older_limits.find(test.whole_test());
      found != history_.older_limits.end()) {
    for (const auto& older : found->second) {
      const auto& submission = *older.submission;
      if (submission.build == series.build() &&
          (series.pooled || submission.site == series.site()) &&
          sides_.reason_for(submission) != SideReason::experimental)
        clues.older.push_back(&older);
    }
  }
  const auto [first, end] = raises_by_test_.equal_range(test.test);
  for (auto raise = first; raise != end; ++raise) {
    if (raise->second->build == series.build()) clues.raises.push_back(raise->second);
  }
  return clues;
}

Limit LimitFinder::best_guess(const std::string& build, double longest_pass,
                              const ProvenLimits& proven) const {
  const auto& general = builds_.at(build);
  const auto is_possible = [&](const std::optional<double>& seconds) {
    return seconds && !outlasts(longest_pass, *seconds);
  };
  const auto suits_build = [&](double seconds) {
    return general.count_outlasting(seconds) < parameters::limits::contrary_tests;
  };
  for (const auto& [its_build, limit] : proven) {
    if (its_build == build && is_possible(limit.seconds))
      return {limit.seconds, LimitSource::other_site, limit.is_doubtful};
  }
  if (is_possible(general.limit.seconds)) return general.limit;
  for (const auto& [its_build, limit] : proven) {
    const bool may_be_shared = limit.source != LimitSource::patch && !limit.is_doubtful;
    if (may_be_shared && is_possible(limit.seconds) && suits_build(*limit.seconds))
      return {limit.seconds, LimitSource::other_build, true};
  }
  if (is_possible(project_.limit.seconds) && suits_build(*project_.limit.seconds))
    return project_.limit;
  if (is_possible(policy_.default_limit))
    return {policy_.default_limit, LimitSource::ctest_default, true};
  return {};
}

std::vector<LimitHistory> LimitFinder::find(const TestHistory& test) const {
  std::vector<LimitHistory> histories;
  ProvenLimits proven;
  for (const auto& series : test.series) {
    const auto& own = histories.emplace_back(series, clues_for(test, series));
    if (own.limit.seconds) proven.push_back({series.build(), own.limit});
  }
  std::ranges::stable_sort(proven, std::greater(),
                           [](const ProvenLimit& each) { return each.limit.last_seen; });
  for (std::size_t i = 0; i < histories.size(); ++i) {
    const auto& build = test.series[i].build();
    auto& limit = histories[i].limit;
    if (flag_) {
      limit = {flag_, LimitSource::flag};
    } else if (const auto set = policy_.for_test(build, test.test, test.whole_test()).limit) {
      limit = {set, LimitSource::policy};
    } else if (!limit.seconds) {
      limit = best_guess(build, histories[i].longest_pass, proven);
    }
  }
  return histories;
}

double LimitFinder::lowest_general_limit() const {
  double lowest = project_.limit.seconds.value_or(policy_.default_limit);
  lowest = std::min(lowest, policy_.default_limit);
  for (const auto& [build, general] : builds_)
    lowest = std::min(lowest, general.limit.seconds.value_or(lowest));
  return flag_.value_or(lowest);
}

}  // namespace overrun
