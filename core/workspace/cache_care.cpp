#include "workspace/cache_care.hpp"

namespace overrun {
namespace {

Cache& existing_cache(Workspace& workspace) {
  if (!std::filesystem::exists(workspace.cache_path()))
    throw Error("there is no cache {}", workspace.cache_path().string());
  return workspace.cache();
}

}  // namespace

CacheInfo cache_info(Workspace& workspace) {
  return describe_cache(existing_cache(workspace));
}

Names cache_problems(Workspace& workspace) {
  return check_cache(existing_cache(workspace));
}

void back_up_cache(Workspace& workspace, const Path& file) {
  write_backup(existing_cache(workspace), file);
}

std::int64_t prune_cache(Workspace& workspace, Day before) {
  return prune_outputs(existing_cache(workspace), before);
}

}  // namespace overrun
