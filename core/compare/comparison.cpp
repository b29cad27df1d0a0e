#include "compare/comparison.hpp"

#include <algorithm>
#include <cmath>
#include "compare/outcomes.hpp"
#include "timing/case_catalog.hpp"
#include "timing/parameters.hpp"
#include "timing/profile.hpp"

namespace overrun {
namespace {

using parameters::compare::least_difference_seconds;
using parameters::compare::least_ratio;

Ratio ratio_of(const LogRatio& times) {
  if (times.a_timed_out && times.b_timed_out) return {};
  Ratio ratio{std::exp(times.value)};
  if (!times.is_measured()) return ratio;
  if (!times.a_timed_out) ratio.low = std::exp(times.value - times.margin());
  if (!times.b_timed_out) ratio.high = std::exp(times.value + times.margin());
  return ratio;
}

void add_ratio(ComparedTest& test) {
  test.ratio = ratio_of(*test.times);
  if (!test.times->is_measured()) test.evidence.emplace_back(comparison_evidence::TooFewNights{});
  if (test.times->pairs_disagree) test.evidence.emplace_back(comparison_evidence::RatiosDisagree{});
}

/// Whether a ratio with this logarithm is large enough to care about, as a factor and in seconds.
bool matters(const LogRatio& times, double logarithm) {
  const double size = std::abs(logarithm);
  const double difference_seconds =
      std::max(times.seconds_a, times.seconds_b) * (1 - std::exp(-size));
  return size > std::log(least_ratio) && difference_seconds > least_difference_seconds;
}

bool is_the_same(const ComparedTest& test) {
  const auto& ratio = test.ratio;
  if (!ratio.low || !ratio.high || test.times->pairs_disagree || test.outcomes_differ) return false;
  return *ratio.low >= 1 / least_ratio && *ratio.high <= least_ratio;
}

/// Settles the verdicts that the outcomes left open.
void judge_times(const std::vector<ComparedTest*>& measured) {
  stats::Values p_values;
  for (const auto* test : measured) p_values.push_back(test->times->p_value());
  const double threshold = discovery_threshold(p_values);
  for (std::size_t i = 0; i < measured.size(); ++i) {
    auto& test = *measured[i];
    const auto& times = *test.times;
    if (test.verdict != Verdict::inconclusive) continue;
    if (p_values[i] <= threshold && matters(times, times.value)) {
      test.verdict = times.value > 0 ? Verdict::slower : Verdict::faster;
    } else if (is_the_same(test)) {
      test.verdict = Verdict::same;
    }
  }
}

void mark_those_that_stand_out(const std::vector<ComparedTest*>& measured,
                               const LogRatio& overall) {
  stats::Values p_values;
  for (const auto* test : measured) p_values.push_back(test->times->relative_to(overall).p_value());
  const double threshold = discovery_threshold(p_values);
  for (std::size_t i = 0; i < measured.size(); ++i) {
    const auto& times = *measured[i]->times;
    measured[i]->stands_out =
        p_values[i] <= threshold && matters(times, times.value - overall.value);
  }
}

void compare_times(Comparison& comparison) {
  std::vector<ComparedTest*> measured;
  std::vector<const LogRatio*> typical;  // neither cut short nor too quick to time
  for (auto& test : comparison.tests) {
    if (!test.times) continue;
    add_ratio(test);
    const auto& times = *test.times;
    if (times.is_measured()) measured.push_back(&test);
    if (!times.a_timed_out && !times.b_timed_out && times.seconds_a > least_difference_seconds)
      typical.push_back(&times);
  }
  judge_times(measured);
  if (const auto overall = overall_ratio(typical)) {
    comparison.overall = ratio_of(*overall);
    mark_those_that_stand_out(measured, *overall);
  }
}

/// 0 for what needs a look first: a test that fails on one side only.
int attention_rank(Verdict verdict) {
  switch (verdict) {
    case Verdict::fails_in_a: return 0;
    case Verdict::fails_in_b: return 1;
    case Verdict::missing_in_a: return 2;
    case Verdict::missing_in_b: return 3;
    case Verdict::fails_in_both: return 4;
    case Verdict::confounded: return 5;
    case Verdict::slower: return 6;
    case Verdict::faster: return 7;
    case Verdict::same: return 8;
    case Verdict::inconclusive: return 9;
  }
  return 0;
}

/// A case's result as if it were a run of its own.
StoredRun case_as_run(const CaseResult& result, const StoredRun& run) {
  StoredRun case_run{.key = run.key,
                     .submission = run.submission,
                     .status = Status::failed,
                     .seconds = result.seconds};
  if (result.status == CaseStatus::passed) case_run.status = Status::passed;
  if (result.status == CaseStatus::skipped) case_run.status = Status::skipped;
  if (result.status == CaseStatus::interrupted && run.timed_out()) {
    case_run.status = Status::timeout;
    case_run.seconds = seconds_in_cut_case(run);
  }
  return case_run;
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::missing_in_a: return "missing_in_a";
    case Verdict::missing_in_b: return "missing_in_b";
    case Verdict::fails_in_both: return "fails_in_both";
    case Verdict::fails_in_a: return "fails_in_a";
    case Verdict::fails_in_b: return "fails_in_b";
    case Verdict::confounded: return "confounded";
    case Verdict::slower: return "slower";
    case Verdict::faster: return "faster";
    case Verdict::same: return "same";
    case Verdict::inconclusive: return "inconclusive";
  }
  return "";
}

Comparison compare_tests(const std::vector<TestHistory>& tests, const Pairing& pairing) {
  Comparison comparison;
  for (const auto& test : tests) {
    if (auto compared = compare_outcomes(test, pairing))
      comparison.tests.push_back(std::move(*compared));
  }
  compare_times(comparison);
  std::ranges::stable_sort(comparison.tests, {}, [](const ComparedTest& test) {
    const double change = std::abs(std::log(test.ratio.value.value_or(1)));
    return std::pair(attention_rank(test.verdict), -change);
  });
  return comparison;
}

Comparison compare_case_histories(const std::vector<TestHistory>& cases, const Pairing& pairing) {
  auto comparison = compare_tests(cases, pairing);
  for (auto& row : comparison.tests) {
    if (row.verdict == Verdict::missing_in_a || row.verdict == Verdict::missing_in_b)
      row.evidence.emplace_back(comparison_evidence::CaseMayBeUnstored{});
  }
  return comparison;
}

std::vector<TestHistory> case_histories(const TestHistory& test) {
  std::vector<const Series*> all_series;
  for (const auto& series : test.series) all_series.push_back(&series);
  const CaseCatalog catalog(all_series, {});
  std::map<std::string, std::vector<Series>> cases;
  for (const auto& series : test.series) {
    std::map<std::string, Series> by_case;
    for (const auto& run : series.runs) {
      if (run.log() == nullptr) continue;
      for (const auto& result : run.log()->cases)
        by_case[result.name].runs.push_back(case_as_run(result, run));
    }
    for (auto& [name, case_series] : by_case) {
      // Without a type, a position is all that there is to pair cases by.
      const bool has_type = !catalog.type_of(series.build(), name).empty();
      cases[has_type ? catalog.spelt_out(series.build(), name) : name].push_back(
          std::move(case_series));
    }
  }
  std::vector<TestHistory> histories;
  for (auto& [name, series] : cases) histories.push_back({name, std::move(series)});
  return histories;
}

}  // namespace overrun
