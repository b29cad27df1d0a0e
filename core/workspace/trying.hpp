#pragma once

#include "execute/build_folder.hpp"
#include "patch/plan.hpp"
#include "report/trial_text.hpp"

namespace overrun {

struct TrialReport {
  std::vector<TriedChange> tried;
  Names notes;
  Names failures;  // why a change could not be tried
  bool cancelled = false;
};

/// Runs the tests that the plan changes, as they would be after it. Of a test's changes for several
/// builds it tries one: that of the build whose name the folder has, or else the first.
TrialReport try_patch(const PatchPlan& plan, const BuildFolder& folder, const Names& launcher,
                      const Observer& observer);

}  // namespace overrun
