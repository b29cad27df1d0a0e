#pragma once

#include "patch/plan.hpp"

namespace overrun {

/// What makes ctest treat a build folder as one build of a patched checkout, with no configuring.
struct TrialRules {
  /// For ctest to read before the folder's tests. It takes the build's name from `build_variable`.
  std::string code;
  std::map<std::string, std::string> files;  // that it includes
  /// The same for the checkout as it is. None if that has no rules, or has the patch already.
  std::map<std::string, std::string> files_before;

  static constexpr const char* build_variable = "OVERRUN_TRIAL_BUILD";
};

/// The scripts and rules of style `cmake` for these items of one build, whatever the plan's style.
/// Throws, with the reason, for a change that only a new configure step could show.
TrialRules trial_rules(const PatchPlan& plan, const std::vector<PatchItem>& items);

}  // namespace overrun
