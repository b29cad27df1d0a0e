#include "compare/outcomes.hpp"
#include <algorithm>
#include <cmath>
#include "timing/parameters.hpp"

namespace overrun {
namespace {

using RunsByBuild = std::map<std::string_view, RunList>;

RunsByBuild results_on(const TestHistory& test, const SubmissionSet& side) {
  RunsByBuild builds;
  for (const auto& series : test.series) {
    for (const auto& run : series.runs) {
      if (run.status != Status::skipped && !run.retried() && side.contains(run.submission))
        builds[run.submission->build].push_back(&run);
    }
  }
  for (auto& [build, runs] : builds)
    std::ranges::stable_sort(runs, {},
                             [](const StoredRun* run) { return run->submission->started; });
  return builds;
}

std::ptrdiff_t count_failures(const RunList& runs) {
  return std::ranges::count_if(runs, [](const StoredRun* run) { return is_bad(*run); });
}

/// Whether most runs failed, or one of the last night. One failure long ago does not count.
bool fails(const RunList& runs) {
  if (2 * count_failures(runs) > std::ssize(runs)) return true;
  return std::ranges::any_of(
      runs, [&](const StoredRun* run) { return is_bad(*run) && run->day() == runs.back()->day(); });
}

std::size_t count_failing_builds(const RunsByBuild& builds) {
  return static_cast<std::size_t>(
      std::ranges::count_if(builds, [](const auto& build) { return fails(build.second); }));
}

/// Whether `runs` only has passes from before `other` began to fail.
bool ends_before_failures_of(const RunList& runs, const RunList& other) {
  if (!is_bad(*other.back()) || fails(runs)) return false;
  const auto last_pass = std::ranges::find_if(other.rbegin(), other.rend(),
                                              [](const StoredRun* run) { return !is_bad(*run); });
  const auto* first_failure = *last_pass.base();
  return runs.back()->day() < first_failure->day();
}

/// Whether a build has no result to set against those of its counterpart. `recent` is the first of
/// the build's last nights.
bool lacks_results(const RunList& runs, Day recent, const RunList& counterpart, bool over_time) {
  if (counterpart.empty()) return false;
  if (runs.empty()) return true;
  const bool has_stopped = runs.back()->day() < recent;
  if (over_time) return has_stopped;
  return (has_stopped && counterpart.back()->day() >= recent) ||
         ends_before_failures_of(runs, counterpart);
}

RunList at_site(const RunList& runs, const std::string& site) {
  return filter_runs(runs, [&](const StoredRun& run) { return run.submission->site == site; });
}

/// Site by site where the builds share sites, and otherwise all at once.
std::vector<AlikeRuns> alike_runs(const BuildPair& pair, const RunList& a, const RunList& b) {
  std::vector<AlikeRuns> groups;
  for (const auto& site : pair.shared_sites) {
    AlikeRuns shared{at_site(a, site), at_site(b, site)};
    if (!shared.a.empty() && !shared.b.empty()) groups.push_back(std::move(shared));
  }
  if (groups.empty()) groups.push_back({a, b});
  return groups;
}

Verdict missing_in(Side side) {
  if (side == Side::a) return Verdict::missing_in_a;
  return Verdict::missing_in_b;
}

ComparedTest missing_on_side(const TestHistory& test, Side side, const RunsByBuild& other_side) {
  return {.history = &test,
          .verdict = missing_in(side),
          .evidence = {comparison_evidence::MissingOnSide{side, count_failing_builds(other_side),
                                                          other_side.size()}}};
}

/// Gathers what the pairs of alike builds say about one test.
class OutcomeTally {
 public:
  void add_pair(const BuildPair& pair, const RunList& a, const RunList& b, bool over_time) {
    if (lacks_results(a, pair.a_recent, b, over_time)) return add_missing(Side::a, pair.a, a, b);
    if (lacks_results(b, pair.b_recent, a, over_time)) return add_missing(Side::b, pair.b, b, a);
    if (a.empty()) return;
    note_failures(Side::a, pair.a, a);
    note_failures(Side::b, pair.b, b);
    for (auto& runs : alike_runs(pair, a, b)) {
      fails_in_a_ |= fails(runs.a);
      fails_in_b_ |= fails(runs.b);
      alike_.push_back(std::move(runs));
    }
    outcomes_differ_ |=
        std::abs(count_failures(a) - count_failures(b)) > parameters::compare::stray_failures;
  }

  /// Call it after the last pair. Builds without a counterpart decide only if no pair does.
  void add_unpaired(const Names& unpaired, RunsByBuild& a, RunsByBuild& b) {
    if (!alike_.empty()) {
      for (const auto& build : unpaired) {
        if (fails(a[build]) || fails(b[build]))
          evidence_.emplace_back(comparison_evidence::FailsInUnpaired{build});
      }
    } else if (!missing_where_other_fails_ && !stopped_running_) {
      fails_in_a_ = count_failing_builds(a) > 0;
      fails_in_b_ = count_failing_builds(b) > 0;
      evidence_.emplace_back(comparison_evidence::NoAlikePair{});
    }
  }

  ComparedTest result_for(const TestHistory& test) const {
    return {.history = &test,
            .verdict = verdict(),
            .times = log_ratio(alike_),
            .like_for_like = !alike_.empty(),
            .outcomes_differ = outcomes_differ_,
            .evidence = evidence_};
  }

 private:
  Verdict verdict() const {
    if (fails_in_a_ && fails_in_b_) return Verdict::fails_in_both;
    if (fails_in_a_) return Verdict::fails_in_a;
    if (fails_in_b_) return Verdict::fails_in_b;
    if (missing_where_other_fails_) return missing_in(*missing_where_other_fails_);
    if (!alike_.empty()) return Verdict::inconclusive;
    if (stopped_running_) return missing_in(*stopped_running_);
    return Verdict::confounded;
  }

  void add_missing(Side side, const std::string& build, const RunList& runs,
                   const RunList& counterpart) {
    comparison_evidence::NoResultInBuild missing{build};
    if (!runs.empty()) {
      missing.since = runs.back()->day();
      stopped_running_ = side;
    }
    evidence_.emplace_back(missing);
    if (fails(counterpart)) missing_where_other_fails_ = side;
  }

  void note_failures(Side side, const std::string& build, const RunList& runs) {
    const auto failed = filter_runs(runs, is_bad);
    if (failed.empty()) return;
    const auto& last = *failed.back();
    evidence_.emplace_back(comparison_evidence::FailedInBuild{
        side, build, failed.size(), runs.size(), last.day(), last.submission->site});
  }

  std::vector<AlikeRuns> alike_;
  bool fails_in_a_ = false;
  bool fails_in_b_ = false;
  bool outcomes_differ_ = false;
  std::optional<Side> missing_where_other_fails_;
  std::optional<Side> stopped_running_;
  std::vector<comparison_evidence::Any> evidence_;
};

SideOutcome outcome_of(const RunsByBuild& builds, const Names& left_out) {
  SideOutcome outcome;
  stats::Values seconds;
  for (const auto& [build, runs] : builds) {
    if (runs.empty() || has(left_out, build)) continue;
    outcome.fails |= fails(runs);
    for (const auto* run : runs) {
      ++outcome.runs;
      if (!is_bad(*run)) {
        if (run->seconds) seconds.push_back(*run->seconds);
        continue;
      }
      ++outcome.failures;
      if (outcome.last_bad == nullptr ||
          outcome.last_bad->submission->started < run->submission->started)
        outcome.last_bad = run;
    }
  }
  if (!seconds.empty()) outcome.seconds = stats::median(seconds);
  return outcome;
}

ComparedTest judge_sides(const TestHistory& test, const Pairing& pairing, RunsByBuild& a,
                         RunsByBuild& b) {
  if (a.empty()) return missing_on_side(test, Side::a, b);
  if (b.empty()) return missing_on_side(test, Side::b, a);

  OutcomeTally tally;
  for (const auto& pair : pairing.pairs)
    tally.add_pair(pair, a[pair.a], b[pair.b], pairing.is_over_time());
  tally.add_unpaired(pairing.unpaired, a, b);
  return tally.result_for(test);
}

}  // namespace

std::optional<ComparedTest> compare_outcomes(const TestHistory& test, const Pairing& pairing) {
  auto a = results_on(test, pairing.a);
  auto b = results_on(test, pairing.b);
  if (a.empty() && b.empty()) return std::nullopt;
  auto compared = judge_sides(test, pairing, a, b);
  const auto left_out = compared.like_for_like ? pairing.unpaired : Names();
  compared.a = outcome_of(a, left_out);
  compared.b = outcome_of(b, left_out);
  return compared;
}

}  // namespace overrun
