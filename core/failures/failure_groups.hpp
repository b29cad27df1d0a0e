#pragma once

#include "failures/failure.hpp"
#include "failures/separation.hpp"
#include "model/policy.hpp"

namespace overrun {

/// Failures with one signature. Those whose signature tells no cause are grouped by test.
struct FailureGroup {
  std::vector<Failure> failures;  // most urgent first
  Names tests;
  Names builds;
  std::vector<Separation> separated_by;  // each fits the data equally well
  Names without_result;                  // builds that had no result for these tests meanwhile
  std::optional<Hint> hint;

  const Failure& lead() const { return failures.front(); }
  /// The member that gives the group its state. A group is not new if it has an older member that
  /// still fails.
  const Failure& origin() const;
  FailureState state() const { return origin().state; }
  /// Whether every member is linked to an issue.
  bool is_known() const;
};

/// `window` holds the failing tests' nightly runs in all builds. Most urgent first.
std::vector<FailureGroup> group_failures(std::vector<Failure> failures, const History& window,
                                         const Policy& policy, const std::vector<Hint>& hints);
/// Groups without an issue come first. Equally urgent ones keep their order.
void sort_by_urgency(std::vector<FailureGroup>& groups);

}  // namespace overrun
