#pragma once

#include "workspace/workspace.hpp"

namespace overrun {

/// A warning for each pattern of the policy's rules that matches nothing in the cache. A misspelt
/// protection would otherwise fail in silence.
Names unmatched_rules(Workspace& workspace);

}  // namespace overrun
