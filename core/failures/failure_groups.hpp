#pragma once

#include "failures/failure.hpp"
#include "model/policy.hpp"

namespace overrun {

/// Failures with one signature. Those whose signature tells no cause are grouped by test.
struct FailureGroup {
  std::vector<Failure> failures;  // most urgent first
  Names tests;
  Names builds;
  std::string separated_by;  // such as "cuda=8.0 and mode=debug"; empty if nothing does
  Names without_result;      // builds that had no result for these tests meanwhile
  std::optional<Hint> hint;

  const Failure& lead() const { return failures.front(); }
  /// Whether every member is linked to an issue.
  bool is_known() const;
  /// Links that cover this group in any build. They follow it to other tests only if its signature
  /// is telling enough that they cannot hide an unrelated failure.
  std::vector<IssueLink> links() const;
};

bool covers(const IssueLink& link, const Failure& failure);

/// `window` holds the failing tests' nightly runs in all builds. Most urgent first.
std::vector<FailureGroup> group_failures(std::vector<Failure> failures, const History& window,
                                         const Policy& policy, const std::vector<Hint>& hints);

}  // namespace overrun
