#pragma once

#include "timing/trend.hpp"

namespace overrun {

/// A step in a test's time, with the nights on either side of it.
struct PastStep {
  Step step;
  const StoredRun* last_before = nullptr;

  const StoredSubmission& night() const { return *step.first->submission; }
  bool has_new_revision() const { return last_before->submission->revision != night().revision; }
};

/// The steps in a test's whole history in one build, newest first. They point into `test`.
std::vector<PastStep> find_past_steps(const TestHistory& test, const std::string& build,
                                      int baseline_nights);

}  // namespace overrun
