#pragma once

#include "patch/patch.hpp"
#include "workspace/findings.hpp"

namespace overrun {

/// The advised changes for the findings' target, or the user's in their place.
PatchPlan plan_patch(const Findings& findings, const PatchChoices& choices = {});

/// The patch of a plan, with its comments and commit message.
Patch worded_patch(const PatchPlan& plan);

/// Each item's advice, with the item's change, and without the alternatives that the checkout
/// cannot express.
std::vector<Advice> planned_advice(const PatchPlan& plan);

/// Writes the section into the policy, for the one build that the plan changes, and returns that
/// build. Throws if there are several, or if the checkout has no such section.
std::string remember_ini_section(Workspace& workspace, const PatchPlan& plan,
                                 const std::string& section);

/// Writes the patch into the checkout, or into a file, and remembers it for the follow-up.
void apply_patch(Workspace& workspace, const Patch& patch, const Path& source);
void save_patch(Workspace& workspace, const Patch& patch, const Path& file);
void remember_patch(Workspace& workspace, const Patch& patch);

}  // namespace overrun
