#include <algorithm>
#include <cmath>
#include <set>
#include "failures/failure.hpp"
#include "timing/machine.hpp"
#include "timing/parameters.hpp"
#include "timing/statistics.hpp"

// Decides from a test's runs whether its failure is new, persistent, flaky or fixed.

namespace overrun {
namespace {

namespace tuned = parameters::failures;
namespace reason = failure_evidence;

std::size_t count_bad(RunSpan runs) {
  return filter_runs(runs, is_bad).size();
}

/// The chance of a failure, as if one more run had passed: a short record proves no certainty.
double failure_rate(RunSpan runs) {
  return static_cast<double>(count_bad(runs)) / static_cast<double>(runs.size() + 1);
}

/// Where the streak of failures that ends with the last run began. Passes count against failures,
/// so a stray pass does not end the streak and a stray earlier failure does not extend it.
std::size_t start_of_streak(RunSpan runs) {
  std::size_t start = runs.size() - 1;
  int score = 0;
  int best_score = 0;
  int passes_in_a_row = 0;
  for (auto i = runs.size(); i-- > 0 && passes_in_a_row < tuned::passes_before_a_streak;) {
    if (is_bad(*runs[i])) {
      passes_in_a_row = 0;
      ++score;
    } else {
      ++passes_in_a_row;
      score -= tuned::pass_weight;
    }
    if (score > best_score) {
      best_score = score;
      start = i;
    }
  }
  return start;
}

/// Where the failures that come and go around `runs[failure]` began.
std::size_t start_of_episode(RunSpan runs, std::size_t failure) {
  auto start = failure;
  for (auto i = failure; i-- > 0 && start - i <= tuned::passes_before_an_episode;) {
    if (is_bad(*runs[i])) start = i;
  }
  return start;
}

/// Whether the streak is too long and too dense for the test's earlier rate of failures.
bool is_steady(RunSpan streak, RunSpan before) {
  const auto failures = static_cast<double>(count_bad(streak));
  return count_nights(filter_runs(streak, is_bad)) >= tuned::steady_nights &&
         failures >= tuned::steady_failure_share * static_cast<double>(streak.size()) &&
         std::pow(failure_rate(before), failures) < tuned::unlikely_chance;
}

/// Whether the build has since moved on from this run's site, and passes.
bool is_outlived(const StoredRun& last_on_its_site, RunSpan runs) {
  const auto later =
      filter_runs(runs, [&](const StoredRun& run) { return run.day() > last_on_its_site.day(); });
  return count_nights(later) >= tuned::nights_to_outlive_a_site && count_bad(later) == 0;
}

class StateClassifier {
 public:
  StateClassifier(DayRange window, const FactsByRun& facts) : window_(window), facts_(facts) {}

  Failure classify(RunSpan all) {
    const auto ran =
        filter_runs(all, [](const StoredRun& run) { return run.status != Status::skipped; });
    const auto on_sound_machines =
        filter_runs(ran, [&](const StoredRun& run) { return !is_infrastructure(run); });
    if (fails_within(on_sound_machines, window_)) {
      classify_test_failure(without_earlier_causes(on_affected_sites(on_sound_machines)));
    } else {
      classify_infrastructure(on_affected_sites(ran));
    }
    if (result_.latest->submission->extent == Extent::by_outcome)
      remarks_.emplace_back(reason::PickedByOutcome{});
    result_.evidence.insert(result_.evidence.end(), remarks_.begin(), remarks_.end());
    return result_;
  }

 private:
  using RunsBySite = std::map<std::string, RunList>;

  const Signature& signature(const StoredRun& run) const { return facts_of(run, facts_).signature; }
  const std::string& gpu(const StoredRun& run) const { return facts_of(run, facts_).gpu; }

  RunList recent(RunSpan runs) const {
    return filter_runs(runs, [&](const StoredRun& run) { return window_.contains(run.day()); });
  }
  RunList recent_failures(RunSpan runs) const { return filter_runs(recent(runs), is_bad); }

  void conclude(FailureState state, reason::Any why) {
    result_.state = state;
    result_.evidence.push_back(std::move(why));
  }

  // Which runs bear on the latest failure.

  bool is_infrastructure(const StoredRun& run) const {
    if (!is_bad(run)) return false;
    const auto& facts = facts_of(run, facts_);
    return facts.signature.kind == FailureKind::infrastructure ||
           (facts.beside_full_disk && facts.signature.can_follow_full_disk());
  }

  bool differ_in_cause(const StoredRun& a, const StoredRun& b) const {
    const auto& first = signature(a);
    const auto& second = signature(b);
    if (a.status != b.status) return true;
    if ((first.kind == FailureKind::not_run) != (second.kind == FailureKind::not_run)) return true;
    return first.is_specific() && second.is_specific() && first.text != second.text;
  }

  /// An error that only appeared after all other errors has a history of its own.
  RunList without_earlier_causes(RunList runs) {
    const auto failed = recent_failures(runs);
    const auto& last = *failed.back();
    const auto has_other_cause = [&](const StoredRun* run) { return differ_in_cause(*run, last); };
    const auto has_same_cause = [&](const StoredRun* run) {
      return run->status == last.status && signature(*run).text == signature(last).text;
    };
    const auto other = std::find_if(failed.rbegin(), failed.rend(), has_other_cause);
    if (other == failed.rend() || std::any_of(other, failed.rend(), has_same_cause)) return runs;

    const auto& earlier = **other;
    remarks_.emplace_back(reason::EarlierCause{earlier.day(), signature(earlier)});
    const auto end = std::ranges::find(runs, &earlier) + 1;
    runs.erase(std::remove_if(runs.begin(), end, [](const StoredRun* run) { return is_bad(*run); }),
               end);
    return runs;
  }

  bool changes_agent_nightly(const RunsBySite& sites, RunSpan recent_runs) const {
    stats::Values run_counts;
    for (const auto& [site, runs] : sites) run_counts.push_back(static_cast<double>(runs.size()));
    return agents_change(run_counts) &&
           std::ssize(recent_runs) < tuned::runs_a_night_on_fixed_sites * count_nights(recent_runs);
  }

  /// Leaves out the sites that pass while others fail. Mixed in, they would look like flips.
  RunList on_affected_sites(const RunList& runs) {
    const auto recent_runs = recent(runs);
    RunsBySite sites;
    for (const auto* run : recent_runs) sites[run->submission->site].push_back(run);
    agents_change_ = changes_agent_nightly(sites, recent_runs);
    if (sites.size() == 1 || agents_change_) return runs;

    std::set<std::string> failing_now;
    for (const auto& [site, site_runs] : sites) {
      if (is_bad(*site_runs.back()) && !is_outlived(*site_runs.back(), runs))
        failing_now.insert(site);
    }
    const auto failed = recent_failures(runs);
    std::set<std::string> unaffected;
    for (const auto& [site, site_runs] : sites) {
      const bool ran_meanwhile = site_runs.back()->day() >= failed.front()->day();
      const bool is_affected =
          failing_now.contains(site) || (failing_now.empty() && count_bad(site_runs) > 0);
      if (ran_meanwhile && !is_affected) unaffected.insert(site);
    }
    if (!failing_now.empty() && !unaffected.empty())
      remarks_.emplace_back(reason::PassesOnOtherSites{{unaffected.begin(), unaffected.end()}});

    return filter_runs(runs, [&](const StoredRun& run) {
      // If no site fails now, later passes elsewhere are the only news of the test, so they stay.
      if (failing_now.empty() && run.day() > failed.back()->day()) return true;
      return !unaffected.contains(run.submission->site);
    });
  }

  // Hardware is a GPU model where that is known, and otherwise a site.

  bool same_hardware(const StoredRun& a, const StoredRun& b) const {
    if (!gpu(a).empty() && !gpu(b).empty()) return gpu(a) == gpu(b);
    return a.submission->site == b.submission->site;
  }

  Names hardware_of(RunSpan runs) const {
    std::set<std::string> names;
    for (const auto* run : runs)
      names.insert(gpu(*run).empty() ? run->submission->site : gpu(*run));
    return {names.begin(), names.end()};
  }

  /// The passes on hardware like that which failed. Only they can show a fix.
  RunList comparable_passes(RunSpan passes, RunSpan failed) const {
    const bool any_agent_will_do =
        agents_change_ && gpu(*failed.back()).empty() && hardware_of(failed).size() > 1;
    return filter_runs(passes, [&](const StoredRun& pass) {
      return any_agent_will_do || std::ranges::any_of(failed, [&](const StoredRun* run) {
               return same_hardware(*run, pass);
             });
    });
  }

  // The state.

  void record_failures(RunSpan runs, RunSpan failed) {
    const auto& last = *failed.back();
    result_.project = last.submission->project;
    result_.build = last.submission->build;
    result_.latest = &last;
    result_.last_bad = last.submission;
    result_.signature = signature(last);
    for (const auto* run : failed) {
      // The newest output may not have been fetched, so take the newest that tells something.
      const auto& read = signature(*run);
      if (run->status == last.status && (read.is_specific() || !read.line.empty()))
        result_.signature = read;
      if (!has(result_.sites, run->submission->site))
        result_.sites.push_back(run->submission->site);
    }
    result_.runs = static_cast<int>(recent(runs).size());
    result_.failures = static_cast<int>(failed.size());
  }

  void record_start(RunSpan runs, std::size_t first_bad) {
    result_.first_bad = runs[first_bad]->submission;
    for (const auto* run : runs.first(first_bad)) {
      if (!is_bad(*run)) result_.last_good = run->submission;
    }
  }

  void classify_infrastructure(const RunList& runs) {
    const auto failed = recent_failures(runs);
    record_failures(runs, failed);
    record_start(runs,
                 static_cast<std::size_t>(std::ranges::find(runs, failed.front()) - runs.begin()));
    const auto run_count = recent(runs).size();
    if (result_.signature.kind == FailureKind::infrastructure) {
      conclude(FailureState::infrastructure, reason::OutsideTheCode{failed.size(), run_count});
    } else {
      conclude(FailureState::infrastructure, reason::BesideFullDisk{failed.size(), run_count});
    }
  }

  /// Why the outcome looks random, if it does.
  std::optional<reason::Any> find_flakiness(RunSpan runs) const {
    std::size_t flips = 0;
    for (std::size_t i = 1; i < runs.size(); ++i) {
      const auto& before = *runs[i - 1];
      const auto& after = *runs[i];
      if (is_bad(before) == is_bad(after)) continue;
      ++flips;
      if (before.submission == after.submission && before.retried())
        return reason::PassedOnRetry{after.day()};
      const auto& revision = after.submission->revision;
      if (!revision.empty() && revision == before.submission->revision &&
          same_hardware(before, after))
        return reason::FlippedOnOneRevision{revision};
    }
    if (flips < tuned::flaky_flips) return std::nullopt;
    return reason::FlippedOften{flips, runs.size()};
  }

  void classify_test_failure(const RunList& runs) {
    const auto failed = recent_failures(runs);
    record_failures(runs, failed);
    const auto after_last_failure = std::ranges::find(runs, failed.back()) + 1;
    const RunSpan until_last_failure(runs.begin(), after_last_failure);
    const RunSpan passes(after_last_failure, runs.end());

    auto start = start_of_streak(until_last_failure);
    const auto window_length = static_cast<std::size_t>(window_.length());
    const auto before = until_last_failure.first(start).last(std::min(start, window_length));
    std::optional<reason::Any> flakiness;
    if (!is_steady(until_last_failure.subspan(start), before)) {
      const auto episode_start = start_of_episode(until_last_failure, start);
      // Begin one run earlier, so that the flip into the first failure counts.
      auto episode =
          recent(until_last_failure.subspan(std::max<std::size_t>(episode_start, 1) - 1));
      episode.insert(episode.end(), passes.begin(), passes.end());
      flakiness = find_flakiness(episode);
      if (flakiness) start = episode_start;
    }

    record_start(until_last_failure, start);
    if (const auto earlier = recent_failures(until_last_failure.first(start)); !earlier.empty())
      remarks_.emplace_back(reason::FailedBefore{earlier.back()->day()});

    const auto streak = until_last_failure.subspan(start);
    if (!passes.empty()) {
      classify_passing_again(streak, passes, flakiness);
    } else if (flakiness) {
      conclude(FailureState::flaky, *flakiness);
    } else {
      classify_still_failing(streak);
    }
  }

  void classify_still_failing(RunSpan streak) {
    const auto& first_bad = *result_.first_bad;
    const bool is_new = first_bad.day > window_.last - Days(tuned::new_nights);
    conclude(is_new ? FailureState::fresh : FailureState::persistent,
             reason::FailingSince{count_bad(streak), streak.size(), first_bad.day});

    auto& evidence = result_.evidence;
    const auto* last_good = result_.last_good;
    if (last_good == nullptr) {
      evidence.emplace_back(reason::NoEarlierPass{});
    } else if (last_good->site != first_bad.site && !agents_change_) {
      evidence.emplace_back(reason::LastPassOnOtherSite{last_good->site});
    } else if (!last_good->revision.empty() && last_good->revision == first_bad.revision) {
      evidence.emplace_back(reason::RevisionUnchanged{});
    }
    if (result_.last_bad->day <= window_.last - Days(tuned::silent_nights))
      evidence.emplace_back(reason::NoResultSince{result_.last_bad->day});
  }

  void classify_passing_again(RunSpan streak, RunSpan passes,
                              const std::optional<reason::Any>& flakiness) {
    const auto failed = filter_runs(streak, is_bad);
    const auto comparable = comparable_passes(passes, failed);
    const int failing_nights = count_nights(failed);
    const int passing_nights = count_nights(comparable);
    const double chance_of_luck = std::pow(1 - failure_rate(streak), passing_nights);
    if (failing_nights > 1 && passing_nights > 1 && chance_of_luck < tuned::unlikely_chance) {
      conclude(FailureState::fixed, reason::PassingSince{failed.size(), streak.size(),
                                                         passes.size(), passes.front()->day()});
    } else if (flakiness) {
      conclude(FailureState::flaky, *flakiness);
    } else if (comparable.empty()) {
      conclude(
          FailureState::inconclusive,
          reason::PassedOnOtherHardware{passes.size(), hardware_of(passes), hardware_of(failed)});
    } else if (failing_nights == 1) {
      conclude(FailureState::inconclusive, reason::FailedOnOneNight{passes.size()});
    } else {
      conclude(FailureState::inconclusive,
               reason::TooFewPasses{static_cast<std::size_t>(passing_nights), failed.size(),
                                    streak.size()});
    }
  }

  DayRange window_;
  const FactsByRun& facts_;
  bool agents_change_ = false;        // the build runs on another machine nearly every night
  std::vector<reason::Any> remarks_;  // they follow the reasons for the state
  Failure result_;
};

}  // namespace

bool has_clean_start(RunSpan runs, DayRange window) {
  const auto enough = static_cast<std::size_t>(window.length()) + tuned::passes_before_an_episode;
  std::map<std::string_view, std::size_t> passes;  // in a row, at each site that fails later
  for (auto position = runs.rbegin(); position != runs.rend(); ++position) {
    const auto& run = **position;
    if (is_bad(run)) {
      passes[run.submission->site] = 0;
      for (auto& [site, count] : passes) count = 0;
    }
    const auto own = passes.find(run.submission->site);
    if (run.day() >= window.first || run.status != Status::passed || own == passes.end()) continue;
    ++own->second;
    if (std::ranges::all_of(passes, [&](const auto& site) { return site.second >= enough; }))
      return true;
  }
  return false;
}

Failure judge_failure(RunSpan runs, DayRange window, const FactsByRun& facts) {
  return StateClassifier(window, facts).classify(runs);
}

}  // namespace overrun
