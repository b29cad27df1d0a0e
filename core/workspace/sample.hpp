#pragma once

#include "workspace/workspace.hpp"

namespace overrun {

inline constexpr std::string_view sample_notice =
    "This sample is a reconstruction: the published figures of Trilinos issue 2827 (June 2018), "
    "with seeded filler around them.";

/// Writes the sample's files and imports them, unless that has been done. It goes into the options'
/// cache if one is given and empty, else into a file of its own. Returns the options that open it.
WorkspaceOptions load_sample(WorkspaceOptions options, const Observer& observer = {});

/// The checkout that a patch edits when none is named: the sample's own, for the sample.
std::optional<Path> default_checkout(Workspace& workspace);

}  // namespace overrun
