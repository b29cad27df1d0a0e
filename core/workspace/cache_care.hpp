#pragma once

#include "cache/upkeep.hpp"
#include "workspace/workspace.hpp"

namespace overrun {

// Each throws if the cache does not exist, since a mistyped name would look like a sound cache.

CacheInfo cache_info(Workspace& workspace);
Names cache_problems(Workspace& workspace);
/// Never replaces a file.
void back_up_cache(Workspace& workspace, const Path& file);
std::int64_t prune_cache(Workspace& workspace, Day before);

}  // namespace overrun
