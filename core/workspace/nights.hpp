#pragma once

#include "failures/nights.hpp"
#include "workspace/workspace.hpp"

namespace overrun {

/// Which builds reported on which nights.
std::vector<BuildNights> find_nights(Workspace& workspace, const Filter& filter);

}  // namespace overrun
