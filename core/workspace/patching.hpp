#pragma once

#include "workspace/findings.hpp"

namespace overrun {

/// A request for the advised changes. With `remedy`, for that one wherever it is on offer.
PatchRequest patch_request(const Findings& findings, std::string style, std::optional<Path> source,
                           std::optional<Action> remedy = std::nullopt);
/// The user's own choice: the cases that match the globs, in each selected test that has any.
std::vector<PatchItem> items_for_cases(const Findings& findings, const Names& disable,
                                       const Names& enable);
/// The advice without the other remedies that the checkout cannot express.
Advice supported_by(const PatchRequest& request, const Advice& advice);

/// Writes the patch into the checkout, or into a file, and remembers it for the follow-up.
void apply_patch(Workspace& workspace, const Patch& patch, const Path& source);
void save_patch(Workspace& workspace, const Patch& patch, const Path& file);
void remember_patch(Workspace& workspace, const Patch& patch);

}  // namespace overrun
