#pragma once

#include "advice/advice.hpp"
#include "advice/build_table.hpp"

namespace overrun {

/// Everything about one test in one build short of a decision: its cause, model and cover.
struct Assessment {
  Advice advice;
  TestRule rule;
  /// The last nights differ from those before, and it is too early to say whether that will last.
  bool unsettled = false;
  std::set<std::string> seen_failing;  // cases that failed or hung in this build

  double limit() const { return advice.risk.limit.seconds.value_or(0); }
  /// Whether it has cases with times, of which a filter could pick some.
  bool has_cases() const {
    return advice.model && !advice.model->cases.empty() && advice.invocation.only_case.empty();
  }
  /// Whether a filter on this test alone switches off just the cases that it names.
  bool takes_filter() const { return has_cases() && !advice.invocation.shard; }
  bool calls_for_action() const { return advice.risk.level() >= Level::act && !unsettled; }
};

/// One for each of `builds`, which are the risks of one test and of its parts.
std::vector<Assessment> assess(const std::vector<Risk>& builds, const BuildTable& table,
                               const Policy& policy, const std::vector<MeasuredTest>& measured);

}  // namespace overrun
