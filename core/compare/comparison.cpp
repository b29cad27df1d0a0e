#include "compare/comparison.hpp"
#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>
#include "failures/failure.hpp"
#include "timing/profile.hpp"

namespace overrun {
namespace {

constexpr double least_difference_seconds = 0.1;
using RunsByBuild = std::map<std::string_view, RunList>;

RunsByBuild results_on(const TestHistory& test, const std::set<const StoredSubmission*>& side) {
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

/// One failure long ago does not make a side fail.
bool fails(const RunList& runs) {
  return 2 * count_failures(runs) > std::ssize(runs) ||
         std::ranges::any_of(runs, [&](const StoredRun* run) {
           return is_bad(*run) && run->day() == runs.back()->day();
         });
}

/// Whether `other` only has passes from before `runs` began to fail.
bool is_unanswered(const RunList& runs, const RunList& other) {
  if (runs.empty() || !is_bad(*runs.back()) || fails(other)) return false;
  const auto pass = std::ranges::find_if(runs.rbegin(), runs.rend(),
                                         [](const StoredRun* run) { return !is_bad(*run); });
  return other.empty() || other.back()->day() < (*pass.base())->day();
}

RunList at_site(RunList runs, const std::string& site) {
  std::erase_if(runs, [&](const StoredRun* run) { return run->submission->site != site; });
  return runs;
}

/// What the like-for-like pairs say about one test.
struct Observed {
  std::vector<Stratum> strata;
  bool fails_in_a = false;
  bool fails_in_b = false;
  std::optional<Verdict> unanswered;  // one side fails where the other has no result
  std::optional<Verdict> gone;        // one side has stopped running the test
  bool fails_now_and_then = false;    // on one side only
  Names notes;

  void add(const BuildPair& pair, const RunList& a, const RunList& b, bool over_time) {
    const auto lacks = [&](const RunList& own, Day recent, const RunList& other) {
      return !other.empty() &&
             (own.empty() ||
              (own.back()->day() < recent && (over_time || other.back()->day() >= recent)) ||
              (!over_time && is_unanswered(other, own)));
    };
    if (const bool lacks_a = lacks(a, pair.a_recent, b); lacks_a || lacks(b, pair.b_recent, a)) {
      const auto& stale = lacks_a ? a : b;
      const auto verdict = lacks_a ? Verdict::missing_in_a : Verdict::missing_in_b;
      notes.push_back(fmt::format("No result in {}{}.", lacks_a ? pair.a : pair.b,
                                  stale.empty() ? "" : " since " + day_text(stale.back()->day())));
      if (fails(lacks_a ? b : a)) unanswered = verdict;
      if (!stale.empty()) gone = verdict;
      return;
    }
    if (a.empty()) return;
    note_failures(a, "A", pair.a);
    note_failures(b, "B", pair.b);
    const auto known = strata.size();
    for (const auto& site : pair.shared_sites) {
      if (Stratum shared{at_site(a, site), at_site(b, site)};
          !shared.a.empty() && !shared.b.empty())
        strata.push_back(std::move(shared));
    }
    if (strata.size() == known) strata.push_back({a, b});
    for (const auto& stratum : std::span(strata).subspan(known)) {
      fails_in_a |= fails(stratum.a);
      fails_in_b |= fails(stratum.b);
    }
    fails_now_and_then |= std::abs(count_failures(a) - count_failures(b)) > 1;
  }

  void note_failures(const RunList& runs, std::string_view side, const std::string& build) {
    const auto last = std::ranges::find_if(runs.rbegin(), runs.rend(),
                                           [](const StoredRun* run) { return is_bad(*run); });
    if (last == runs.rend()) return;
    notes.push_back(fmt::format("{} of {} failed in {} ({}), last on {} at {}.",
                                count_failures(runs), counted(runs.size(), "run"), side, build,
                                day_text((*last)->day()), (*last)->submission->site));
  }

  void add_unpaired(const RunsByBuild& a, const RunsByBuild& b) {
    for (const auto& [build, runs] : a) fails_in_a |= fails(runs);
    for (const auto& [build, runs] : b) fails_in_b |= fails(runs);
    notes.emplace_back(
        "No pair of alike builds has results, so any other difference may be the cause.");
  }
};

Ratio ratio_of(const LogRatio& times) {
  if (times.a_timed_out && times.b_timed_out) return {};
  Ratio ratio{std::exp(times.value)};
  if (!times.is_measured()) return ratio;
  if (!times.a_timed_out) ratio.low = std::exp(times.value - times.reach());
  if (!times.b_timed_out) ratio.high = std::exp(times.value + times.reach());
  return ratio;
}

ComparedTest compare_outcomes(const TestHistory& test, RunsByBuild a, RunsByBuild b,
                              const Pairing& pairing) {
  ComparedTest result{&test};
  if (a.empty() || b.empty()) {
    result.verdict = a.empty() ? Verdict::missing_in_a : Verdict::missing_in_b;
    const auto& other = a.empty() ? b : a;
    const auto failing =
        std::ranges::count_if(other, [](const auto& build) { return fails(build.second); });
    result.note = fmt::format("No result in {} is not a pass. In {} it fails in {} of {}.",
                              a.empty() ? "A" : "B", a.empty() ? "B" : "A", failing,
                              counted(other.size(), "build"));
    return result;
  }
  Observed evidence;
  for (const auto& pair : pairing.pairs)
    evidence.add(pair, a[pair.a], b[pair.b], pairing.compared == "date");
  result.like_for_like = !evidence.strata.empty();
  result.outcomes_differ = evidence.fails_now_and_then;
  if (!result.like_for_like && !evidence.unanswered) evidence.unanswered = evidence.gone;
  if (!result.like_for_like && !evidence.unanswered) evidence.add_unpaired(a, b);
  for (const auto& build : pairing.unpaired) {
    if (result.like_for_like && (fails(a[build]) || fails(b[build])))
      evidence.notes.push_back("It fails in the unpaired " + build + ".");
  }
  result.verdict = evidence.fails_in_a
                       ? (evidence.fails_in_b ? Verdict::fails_in_both : Verdict::fails_in_a)
                   : evidence.fails_in_b
                       ? Verdict::fails_in_b
                       : evidence.unanswered.value_or(result.like_for_like ? Verdict::inconclusive
                                                                           : Verdict::confounded);
  result.times = log_ratio(evidence.strata);
  if (result.times) {
    result.ratio = ratio_of(*result.times);
    if (!result.times->is_measured())
      evidence.notes.emplace_back("Times need three nights on each side.");
    if (result.times->strata_disagree)
      evidence.notes.emplace_back("The ratio differs between the pairs of builds.");
  }
  result.note = join(evidence.notes, " ");
  return result;
}

bool matters(const LogRatio& times, double log_ratio) {
  return std::abs(log_ratio) > std::log(least_ratio) &&
         std::max(times.seconds_a, times.seconds_b) * (1 - std::exp(-std::abs(log_ratio))) >
             least_difference_seconds;
}

void judge_times(Comparison& comparison) {
  std::vector<ComparedTest*> timed;
  std::vector<const LogRatio*> typical;
  stats::Values p_values;
  for (auto& test : comparison.tests) {
    if (!test.times) continue;
    const auto& times = *test.times;
    if (!times.a_timed_out && !times.b_timed_out && times.seconds_a > least_difference_seconds)
      typical.push_back(&times);
    if (!times.is_measured()) continue;
    timed.push_back(&test);
    p_values.push_back(times.p_value());
  }
  const double threshold = discovery_threshold(p_values);
  for (std::size_t i = 0; i < timed.size(); ++i) {
    auto& test = *timed[i];
    const auto& times = *test.times;
    if (test.verdict != Verdict::inconclusive) continue;
    if (p_values[i] <= threshold && matters(times, times.value)) {
      test.verdict = times.value > 0 ? Verdict::slower : Verdict::faster;
    } else if (test.ratio.low >= 1 / least_ratio && test.ratio.high &&
               *test.ratio.high <= least_ratio && !times.strata_disagree && !test.outcomes_differ) {
      test.verdict = Verdict::same;
    }
  }
  const auto overall = overall_ratio(typical);
  if (!overall) return;
  comparison.overall = ratio_of(*overall);
  for (std::size_t i = 0; i < timed.size(); ++i)
    p_values[i] = timed[i]->times->relative_to(*overall).p_value();
  const double relative_threshold = discovery_threshold(p_values);
  for (std::size_t i = 0; i < timed.size(); ++i)
    timed[i]->stands_out = p_values[i] <= relative_threshold &&
                           matters(*timed[i]->times, timed[i]->times->value - overall->value);
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array names{"missing_in_a", "missing_in_b", "fails_in_both", "fails_in_a",
                             "fails_in_b",   "confounded",   "slower",        "faster",
                             "same",         "inconclusive"};
  return names.at(static_cast<std::size_t>(verdict));
}

Comparison compare_tests(const std::vector<TestHistory>& tests, const Pairing& pairing) {
  Comparison comparison;
  for (const auto& test : tests) {
    auto a = results_on(test, pairing.a);
    auto b = results_on(test, pairing.b);
    if (!a.empty() || !b.empty())
      comparison.tests.push_back(compare_outcomes(test, std::move(a), std::move(b), pairing));
  }
  judge_times(comparison);
  std::ranges::stable_sort(comparison.tests, {}, [](const ComparedTest& test) {
    const bool one_sided =
        test.verdict == Verdict::fails_in_a || test.verdict == Verdict::fails_in_b;
    return std::tuple(!one_sided, test.verdict, -std::abs(std::log(test.ratio.value.value_or(1))));
  });
  return comparison;
}

std::vector<TestHistory> case_histories(const TestHistory& test) {
  std::map<std::string, TestHistory> cases;
  for (const auto& series : test.series) {
    std::map<std::string, Series> own;
    for (const auto& run : series.runs) {
      if (run.log() == nullptr) continue;
      for (const auto& result : run.log()->cases) {
        const bool cut = result.status == CaseStatus::interrupted && run.timed_out();
        own[result.name].runs.push_back(
            {.key = run.key,
             .submission = run.submission,
             .status = cut                                    ? Status::timeout
                       : result.status == CaseStatus::passed  ? Status::passed
                       : result.status == CaseStatus::skipped ? Status::skipped
                                                              : Status::failed,
             .seconds = cut ? seconds_in_cut_case(run) : result.seconds});
      }
    }
    for (auto& [name, runs] : own)
      cases.try_emplace(name, TestHistory{name}).first->second.series.push_back(std::move(runs));
  }
  std::vector<TestHistory> histories;
  for (auto& [name, history] : cases) histories.push_back(std::move(history));
  return histories;
}

}  // namespace overrun
