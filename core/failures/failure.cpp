#include "failures/failure.hpp"
#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include "timing/machine.hpp"
#include "timing/statistics.hpp"

namespace overrun {
namespace {

constexpr double unlikely = 0.05;
constexpr int new_nights = 3;
constexpr int flaky_flips = 3;

double count_bad(RunSpan runs) {
  return static_cast<double>(filter_runs(runs, is_bad).size());
}

/// Where the spell of failures that ends with the last run began. A pass weighs as much as two
/// failures, so a stray pass does not end the search and a stray earlier failure does not extend
/// it.
std::size_t onset(RunSpan runs) {
  std::size_t best = runs.size() - 1;
  int score = 0;
  int best_score = 0;
  int passes = 0;
  for (auto i = runs.size(); i-- > 0 && passes < 3;) {
    passes = is_bad(*runs[i]) ? 0 : passes + 1;
    score += is_bad(*runs[i]) ? 1 : -2;
    if (score > best_score) std::tie(best_score, best) = std::pair(score, i);
  }
  return best;
}

/// Where failures that come and go began: after the last week's worth of passes in a row.
std::size_t first_of_many(RunSpan runs, std::size_t known) {
  constexpr std::size_t quiet_runs = 7;
  for (auto i = known; i-- > 0 && known - i <= quiet_runs;) {
    if (is_bad(*runs[i])) known = i;
  }
  return known;
}

class Judge {
 public:
  Judge(DayRange window, const FactsByRun& facts) : window_(window), facts_(facts) {}

  Failure judge(RunSpan all) {
    const auto ran =
        filter_runs(all, [](const StoredRun& run) { return run.status != Status::skipped; });
    auto runs = filter_runs(ran, [&](const StoredRun& run) { return !is_infrastructure(run); });
    const bool only_infrastructure = recent_failures(runs).empty();
    runs = on_affected_sites(only_infrastructure ? ran : runs);
    if (!only_infrastructure) drop_earlier_causes(runs);
    const auto failed = recent_failures(runs);
    describe(runs, failed);
    if (only_infrastructure) {
      start_at(runs,
               static_cast<std::size_t>(std::ranges::find(runs, failed.front()) - runs.begin()));
      explain_infrastructure(failed);
    } else {
      const auto end = std::ranges::find(runs, failed.back()) + 1;
      decide({runs.begin(), end}, {end, runs.end()});
    }
    for (const auto& sentence : afterword_) say(sentence);
    if (result_.latest->submission->extent == Extent::by_outcome)
      say("Its rows were picked by outcome, so passes may be unseen.");
    return result_;
  }

 private:
  const RunFacts& facts_of(const StoredRun& run) const {
    static const RunFacts none;
    const auto found = facts_.find(run.key);
    return found == facts_.end() ? none : found->second;
  }

  bool is_infrastructure(const StoredRun& run) const {
    const auto& facts = facts_of(run);
    return is_bad(run) && (facts.signature.kind == FailureKind::infrastructure ||
                           (facts.beside_full_disk && facts.signature.can_follow_full_disk()));
  }

  bool differ_in_cause(const StoredRun& a, const StoredRun& b) const {
    const auto& [first, second] = std::tie(facts_of(a).signature, facts_of(b).signature);
    return a.status != b.status ||
           (first.kind == FailureKind::not_run) != (second.kind == FailureKind::not_run) ||
           (first.is_specific() && second.is_specific() && first.text != second.text);
  }

  /// If the latest error has not been seen before another one, it has a history of its own.
  void drop_earlier_causes(RunList& runs) {
    const auto failed = recent_failures(runs);
    const auto& last = *failed.back();
    const auto other =
        std::ranges::find_if(failed.rbegin(), failed.rend(),
                             [&](const StoredRun* run) { return differ_in_cause(*run, last); });
    const auto repeats = [&](const StoredRun* run) {
      return run->status == last.status &&
             facts_of(*run).signature.text == facts_of(last).signature.text;
    };
    if (other == failed.rend() || std::any_of(other, failed.rend(), repeats)) return;
    afterword_.push_back(fmt::format("Up to {} it failed otherwise: {}.", day_text((*other)->day()),
                                     facts_of(**other).signature.text));
    const auto end = std::ranges::find(runs, *other) + 1;
    runs.erase(std::remove_if(runs.begin(), end, [](const StoredRun* run) { return is_bad(*run); }),
               end);
  }

  RunList recent(RunSpan runs) const {
    return filter_runs(runs, [&](const StoredRun& run) { return window_.contains(run.day()); });
  }
  RunList recent_failures(RunSpan runs) const { return filter_runs(recent(runs), is_bad); }

  std::string hardware(const StoredRun& run) const {
    const auto& gpu = facts_of(run).gpu;
    return gpu.empty() ? run.submission->site : gpu;
  }

  bool same_hardware(const StoredRun& a, const StoredRun& b) const {
    if (!facts_of(a).gpu.empty() && !facts_of(b).gpu.empty()) return hardware(a) == hardware(b);
    return a.submission->site == b.submission->site;
  }

  std::string hardware_of(RunSpan runs) const {
    std::set<std::string> names;
    for (const auto* run : runs) names.insert(hardware(*run));
    return shortened(join({names.begin(), names.end()}, ", "), 120);
  }

  void say(const std::string& sentence) {
    result_.evidence += (result_.evidence.empty() ? "" : " ") + sentence;
  }

  /// Leaves out the sites that pass while others fail. Mixed in, they would look like flips.
  RunList on_affected_sites(const RunList& runs) {
    std::map<std::string, RunList> sites;
    for (const auto* run : recent(runs)) sites[run->submission->site].push_back(run);
    stats::Values sizes;
    for (const auto& [site, own] : sites) sizes.push_back(static_cast<double>(own.size()));
    const auto nights = count_nights(recent(runs));
    agents_change_ = agents_change(sizes) && nights * 2 > std::ssize(recent(runs));
    if (sites.size() == 1 || agents_change_) return runs;
    std::set<std::string> failing;
    for (const auto& [site, own] : sites) {
      const auto day = own.back()->day();
      const auto later = filter_runs(runs, [&](const StoredRun& run) { return run.day() > day; });
      const bool left_behind = count_nights(later) >= new_nights && count_bad(later) == 0;
      if (is_bad(*own.back()) && !left_behind) failing.insert(site);
    }
    const auto failed = recent_failures(runs);
    std::set<std::string> spared;
    for (const auto& [site, own] : sites) {
      const bool concurrent = own.back()->day() >= failed.front()->day();
      if (failing.empty() ? count_bad(own) == 0 && concurrent
                          : !failing.contains(site) && concurrent)
        spared.insert(site);
    }
    // With no site failing now, passes elsewhere after the last failure are all that can be told.
    auto kept = filter_runs(runs, [&](const StoredRun& run) {
      return !spared.contains(run.submission->site) ||
             (failing.empty() && run.day() > failed.back()->day());
    });
    if (!failing.empty() && !spared.empty())
      afterword_.push_back(fmt::format("The same build passes on {}.",
                                       shortened(join({spared.begin(), spared.end()}, ", "), 120)));
    return kept;
  }

  void describe(const RunList& runs, const RunList& failed) {
    const auto& last = *failed.back();
    result_.project = last.submission->project;
    result_.build = last.submission->build;
    result_.latest = &last;
    result_.last_bad = last.submission;
    result_.signature = facts_of(last).signature;
    // The newest output may not have been fetched.
    for (const auto* run : failed) {
      const auto& signature = facts_of(*run).signature;
      if (run->status == last.status && (signature.is_specific() || !signature.line.empty()))
        result_.signature = signature;
      if (!has(result_.sites, run->submission->site))
        result_.sites.push_back(run->submission->site);
    }
    result_.runs = static_cast<int>(recent(runs).size());
    result_.failures = static_cast<int>(failed.size());
  }

  void start_at(RunSpan runs, std::size_t first) {
    result_.first_bad = runs[first]->submission;
    const auto passes =
        filter_runs(runs.first(first), [](const StoredRun& run) { return !is_bad(run); });
    result_.last_good = passes.empty() ? nullptr : passes.back()->submission;
  }

  void explain_infrastructure(const RunList& failed) {
    result_.state = FailureState::infrastructure;
    const auto& signature = result_.signature;
    say(signature.kind == FailureKind::infrastructure
            ? fmt::format("{} of {} failed for a reason outside the code.", failed.size(),
                          counted(static_cast<std::size_t>(result_.runs), "run"))
            : fmt::format(
                  "It failed in {} of {}, each time in a submission whose file system was full.",
                  failed.size(), counted(static_cast<std::size_t>(result_.runs), "run")));
  }

  /// A sentence on why the outcome looks random, if it does.
  std::optional<std::string> flakiness(RunSpan runs) const {
    int flips = 0;
    for (std::size_t i = 1; i < runs.size(); ++i) {
      const auto& [before, after] = std::tie(*runs[i - 1], *runs[i]);
      if (is_bad(before) == is_bad(after)) continue;
      ++flips;
      if (before.submission == after.submission && before.retried())
        return fmt::format("It failed and passed within one submission, on {}.",
                           day_text(after.day()));
      if (const auto& revision = after.submission->revision;
          !revision.empty() && revision == before.submission->revision &&
          same_hardware(before, after))
        return fmt::format("It both passed and failed on revision {}.", revision.substr(0, 12));
    }
    if (flips < flaky_flips) return std::nullopt;
    return fmt::format("It flipped {} times in {}.", flips, counted(runs.size(), "run"));
  }

  void decide(RunSpan until_last, RunSpan passes) {
    const auto first = onset(until_last);
    const auto spell = until_last.subspan(first);
    const auto before = until_last.first(first).last(
        std::min<std::size_t>(first, static_cast<std::size_t>(window_.length())));
    const double rate_before = count_bad(before) / static_cast<double>(before.size() + 1);
    const bool steady = count_nights(filter_runs(spell, is_bad)) >= new_nights &&
                        count_bad(spell) >= 0.85 * static_cast<double>(spell.size()) &&
                        std::pow(rate_before, count_bad(spell)) < unlikely;
    const auto episode = first_of_many(until_last, first);
    auto all = recent(until_last.subspan(episode > 0 ? episode - 1 : 0));
    all.insert(all.end(), passes.begin(), passes.end());
    const auto flaky = steady ? std::nullopt : flakiness(all);
    const auto begin = flaky ? episode : first;
    if (const auto earlier = recent_failures(until_last.first(begin)); !earlier.empty())
      afterword_.push_back(
          fmt::format("It also failed before that, last on {}.", day_text(earlier.back()->day())));
    start_at(until_last, begin);
    if (!passes.empty()) return decide_after_passes(until_last.subspan(begin), passes, flaky);
    if (flaky) {
      result_.state = FailureState::flaky;
      return say(*flaky);
    }
    decide_while_failing(spell);
  }

  void decide_while_failing(RunSpan spell) {
    const auto& first_bad = *result_.first_bad;
    const auto* good = result_.last_good;
    result_.state = first_bad.day > window_.last - Days(new_nights) ? FailureState::fresh
                                                                    : FailureState::persistent;
    say(fmt::format("It failed in {} of {} since {}.", count_bad(spell),
                    counted(spell.size(), "run"), day_text(first_bad.day)));
    if (good == nullptr) {
      say("No earlier pass is on record, so it may have begun before that.");
    } else if (good->site != first_bad.site && !agents_change_) {
      say(fmt::format("The last pass was on another site, {}.", good->site));
    } else if (!good->revision.empty() && good->revision == first_bad.revision) {
      say("The revision did not change, so look at the machine.");
    }

    if (result_.last_bad->day <= window_.last - Days(new_nights))
      say(fmt::format("It has had no result since {}, which is not a pass.",
                      day_text(result_.last_bad->day)));
  }

  void decide_after_passes(RunSpan spell, RunSpan passes, const std::optional<std::string>& flaky) {
    const auto failed = filter_runs(spell, is_bad);
    const bool gpu_known = !facts_of(*failed.back()).gpu.empty();
    const bool any_agent_will_do =
        agents_change_ && !gpu_known && hardware_of(failed) != hardware(*failed.back());
    const auto telling = filter_runs(passes, [&](const StoredRun& pass) {
      return any_agent_will_do || std::ranges::any_of(failed, [&](const StoredRun* run) {
               return same_hardware(*run, pass);
             });
    });
    const double rate = static_cast<double>(failed.size()) / static_cast<double>(spell.size() + 1);
    const int nights = count_nights(telling);
    const auto passed = counted(passes.size(), "run");
    result_.state = FailureState::inconclusive;
    if (count_nights(failed) > 1 && nights > 1 && std::pow(1 - rate, nights) < unlikely) {
      result_.state = FailureState::fixed;
      say(fmt::format("It failed in {} of {}, and has passed in {} since {}.", failed.size(),
                      counted(spell.size(), "run"), passed, day_text(passes.front()->day())));
    } else if (flaky) {
      result_.state = FailureState::flaky;
      say(*flaky);
    } else if (telling.empty()) {
      say(fmt::format("It has passed in {} since, but only on {}; it failed on {}.", passed,
                      hardware_of(passes), hardware_of(failed)));
    } else if (count_nights(failed) == 1) {
      say(fmt::format(
          "It failed on one night and has passed in {} since. One night gives no failure rate.",
          passed));
    } else {
      say(fmt::format("It has passed on {} since, too few for a test that failed in {} of {}.",
                      counted(static_cast<std::size_t>(nights), "night"), failed.size(),
                      counted(spell.size(), "run")));
    }
  }

  DayRange window_;
  const FactsByRun& facts_;
  bool agents_change_ = false;  // the build runs on another machine nearly every night
  Names afterword_;
  Failure result_;
};

}  // namespace

std::string_view name_of(FailureState state) {
  constexpr std::array names{"new",          "persistent",     "flaky",
                             "inconclusive", "infrastructure", "fixed"};
  return names.at(static_cast<std::size_t>(state));
}

Failure judge_failure(RunSpan runs, DayRange window, const FactsByRun& facts) {
  return Judge(window, facts).judge(runs);
}

}  // namespace overrun
