#include "compare/pull_request.hpp"
#include "base/text.hpp"

#include "timing/forecast/model_fit.hpp"

#include <algorithm>
#include <array>

namespace overrun {

std::string_view name_of(PullRequestVerdict verdict) {
  constexpr std::array names{"new_failure", "fails_in_base", "no_base_result", "fixed", "slower"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string base_build_of(const SubmissionHeader& pull_request,
                          const std::function<bool(const std::string&)>& has_nights) {
  const auto& named =
      pull_request.base_build.empty() ? pull_request.build : pull_request.base_build;
  // A link to one pull request does not show what the main branch is called.
  for (const auto* branch : {"/main", "/master", "/develop"}) {
    if (auto build = replace_all(named, "/main", branch); has_nights(build)) return build;
  }
  return named;
}

std::vector<PullRequestFinding> compare_with_base(const SubmissionHeader& submission,
                                                  const std::vector<TestHistory>& own,
                                                  const std::vector<TestHistory>& base) {
  std::vector<PullRequestFinding> findings;
  for (const auto& test : own) {
    const auto& run = test.series.front().runs.back();
    RunList nights;
    if (const auto found = std::ranges::lower_bound(base, test.test, {}, &TestHistory::test);
        found != base.end() && found->test == test.test) {
      for (const auto& series : found->series) {
        for (const auto& sample : series.runs) {
          if (sample.status != Status::skipped && !sample.retried()) nights.push_back(&sample);
        }
      }
    }
    std::ranges::stable_sort(nights, {},
                             [](const StoredRun* sample) { return sample->submission->started; });
    const bool base_fails = !nights.empty() && nights.back()->status >= Status::failed;
    const auto model = fit_totals(nights);
    const auto usual = model ? std::optional(model->forecast({})) : std::nullopt;
    std::optional<PullRequestVerdict> verdict;
    if (run.status >= Status::failed) {
      verdict = nights.empty() ? PullRequestVerdict::no_base_result
                : base_fails   ? PullRequestVerdict::fails_in_base
                               : PullRequestVerdict::new_failure;
    } else if (run.status == Status::passed && base_fails) {
      verdict = PullRequestVerdict::fixed;
    } else if (usual && run.seconds >
                            1.3 * usual->high + 1) {  // one run among thousands needs a wide margin
      verdict = PullRequestVerdict::slower;
    }
    if (verdict)
      findings.push_back({submission, test.test, *verdict, run.seconds,
                          usual ? std::optional(usual->seconds) : std::nullopt});
  }
  return findings;
}

}  // namespace overrun
