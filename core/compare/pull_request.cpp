#include "compare/pull_request.hpp"
#include <algorithm>
#include "base/text.hpp"
#include "timing/forecast/model_fit.hpp"
#include "timing/parameters.hpp"

namespace overrun {
namespace {

/// Oldest first.
RunList results_in_base(const std::string& test, const std::vector<TestHistory>& base) {
  const auto found = std::ranges::lower_bound(base, test, {}, &TestHistory::test);
  if (found == base.end() || found->test != test) return {};
  RunList runs;
  for (const auto& series : found->series) {
    for (const auto& run : series.runs) {
      if (run.status != Status::skipped && !run.retried()) runs.push_back(&run);
    }
  }
  std::ranges::stable_sort(runs, {}, [](const StoredRun* run) { return run->submission->started; });
  return runs;
}

std::optional<PullRequestVerdict> verdict_against_base(const StoredRun& run, RunSpan base,
                                                       const std::optional<Forecast>& usual) {
  using namespace parameters::compare;
  const bool base_fails = !base.empty() && is_bad(*base.back());
  if (is_bad(run)) {
    if (base.empty()) return PullRequestVerdict::no_base_result;
    if (base_fails) return PullRequestVerdict::fails_in_base;
    return PullRequestVerdict::new_failure;
  }
  if (run.status == Status::passed && base_fails) return PullRequestVerdict::fixed;
  if (usual && run.seconds > pull_request_factor * usual->high + pull_request_margin_seconds)
    return PullRequestVerdict::slower;
  return std::nullopt;
}

}  // namespace

std::string_view name_of(PullRequestVerdict verdict) {
  switch (verdict) {
    case PullRequestVerdict::new_failure: return "new_failure";
    case PullRequestVerdict::fails_in_base: return "fails_in_base";
    case PullRequestVerdict::no_base_result: return "no_base_result";
    case PullRequestVerdict::fixed: return "fixed";
    case PullRequestVerdict::slower: return "slower";
  }
  return "";
}

std::string base_build_of(const SubmissionHeader& pull_request,
                          const std::function<bool(const std::string&)>& has_nights) {
  auto named = pull_request.base_build;
  if (named.empty()) named = pull_request.build;
  // A link to one pull request does not show what the main branch is called.
  for (const auto* branch : {"/main", "/master", "/develop"}) {
    if (auto build = replace_all(named, "/main", branch); has_nights(build)) return build;
  }
  return named;
}

void Branches::add(const SubmissionPtr& submission) {
  submissions_[{submission->build, submission->pull_request}].push_back(submission);
}

std::vector<SubmissionPtr> Branches::history_of(const Branch& branch) const {
  auto history = submissions_.at(branch);
  if (!branch.pull_request.empty()) {
    const auto first = history.front();
    const Branch base{base_build_of(
        *first, [&](const std::string& build) { return submissions_.contains({build}); })};
    if (const auto nights = submissions_.find(base); nights != submissions_.end())
      std::ranges::copy_if(
          nights->second, std::back_inserter(history),
          [&](const SubmissionPtr& night) { return night->started < first->started; });
  }
  std::ranges::stable_sort(history, {}, [](const SubmissionPtr& submission) {
    return std::pair(submission->day, submission->started);
  });
  return history;
}

std::vector<PullRequestFinding> compare_with_base(const SubmissionHeader& submission,
                                                  const std::vector<TestHistory>& own,
                                                  const std::vector<TestHistory>& base) {
  std::vector<PullRequestFinding> findings;
  for (const auto& test : own) {
    const auto& run = test.series.front().runs.back();
    const auto nights = results_in_base(test.test, base);
    const auto usual = forecast_from_totals(nights);
    const auto verdict = verdict_against_base(run, nights, usual);
    if (!verdict) continue;
    PullRequestFinding finding{submission, test.test, *verdict, run.seconds};
    if (usual) finding.base_seconds = usual->seconds;
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace overrun
