#pragma once

#include <functional>
#include <map>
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

/// A build, and the pull request that it tests, if any. Each has a history of its own.
struct Branch {
  std::string build;
  std::string pull_request;

  auto operator<=>(const Branch&) const = default;
};

/// A project's submissions, by branch.
class Branches {
 public:
  /// Add the oldest first.
  void add(const SubmissionPtr& submission);
  /// Oldest first. A pull request continues the nights of its base, which tell old failures from
  /// its own.
  std::vector<SubmissionPtr> history_of(const Branch& branch) const;

 private:
  std::map<Branch, std::vector<SubmissionPtr>> submissions_;
};

/// The tests in which a pull request's build differs from the nights of its base before it.
std::vector<PullRequestFinding> compare_with_base(const SubmissionHeader& submission,
                                                  const std::vector<TestHistory>& own,
                                                  const std::vector<TestHistory>& base);

}  // namespace overrun
