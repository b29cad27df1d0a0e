#pragma once

#include "model/history.hpp"

namespace overrun {

enum class PullRequestVerdict { new_failure, fails_in_base, no_base_result, fixed, slower };
std::string_view name_of(PullRequestVerdict verdict);

struct PullRequestFinding {
  SubmissionHeader submission;
  std::string test;
  PullRequestVerdict verdict = PullRequestVerdict::new_failure;
  std::optional<double> seconds;
  std::optional<double> base_seconds;  // the median pass
};

/// The tests in which a pull request's build differs from the nights of its base before it.
std::vector<PullRequestFinding> compare_with_base(const SubmissionHeader& submission,
                                                  const std::vector<TestHistory>& own,
                                                  const std::vector<TestHistory>& base);

}  // namespace overrun
