#pragma once

#include "advice/advice.hpp"

namespace overrun {

/// Everything about one test in one build short of a decision: its cause, model and cover.
struct Assessment {
  Advice advice;
  Diagnosis diagnosis;
  TestRule rule;
  bool keeps_all_cases = false;
  std::optional<std::string> twin_test;  // where the test is one case
  Names seen_failing;                    // cases that failed or hung in this build

  double limit() const { return advice.risk.limit.seconds.value_or(0); }
};

std::vector<Assessment> assess(const std::vector<Risk>& builds, const BuildTable& table,
                               const Policy& policy);

}  // namespace overrun
