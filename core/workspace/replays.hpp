#pragma once

#include "replay/trace.hpp"
#include "workspace/runners.hpp"
#include "workspace/workspace.hpp"

namespace overrun {

/// Replays, keeps what finished in the cache, and adds the conclusions and warnings to the notes.
ReplayReport run_replay(
    Workspace& workspace, const ReplayRequest& request, const Observer& observer,
    const std::function<void(const std::vector<Measurement>&)>& update = [](const auto&) {});
std::vector<Measurement> stored_replays(Workspace& workspace);
/// Advice for a machine whose GPU none of these runners uses; otherwise empty.
std::string unused_gpu_note(const std::vector<RunnerInfo>& runners);

Trace run_trace(const TraceRequest& request, const Observer& observer,
                const std::function<void(std::string_view)>& output);

}  // namespace overrun
