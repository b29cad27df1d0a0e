#pragma once

#include <functional>
#include "model/history.hpp"

namespace overrun {

enum class PullRequestVerdict { new_failure, fails_in_base, no_base_result, fixed, slower };
std::string_view name_of(PullRequestVerdict verdict);

struct PullRequestFinding {
  SubmissionHeader submission;
  std::string test;
  PullRequestVerdict verdict = PullRequestVerdict::new_failure;
  std::optional<double> seconds;
  std::optional<double> base_seconds;  // the forecast from the base's nights
};

/// The build whose nights a pull request continues. `has_nights` says which builds there are.
std::string base_build_of(const SubmissionHeader& pull_request,
                          const std::function<bool(const std::string&)>& has_nights);

/// The tests in which a pull request's build differs from the nights of its base before it.
std::vector<PullRequestFinding> compare_with_base(const SubmissionHeader& submission,
                                                  const std::vector<TestHistory>& own,
                                                  const std::vector<TestHistory>& base);

}  // namespace overrun
