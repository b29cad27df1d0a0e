#pragma once

#include "execute/trace.hpp"
#include "workspace/runners.hpp"
#include "workspace/workspace.hpp"

namespace overrun {

/// Replays, keeps what finished in the cache, and adds the conclusions and warnings to the notes.
ReplayReport run_replay(
    Workspace& workspace, ReplayRequest request, const Observer& observer,
    const std::function<void(const std::vector<Measurement>&)>& update = [](const auto&) {});
std::vector<Measurement> stored_replays(Workspace& workspace);
struct ProbedRunners {
  struct Entry {
    Runner runner;
    RunnerInfo info;
    std::string problem;  // why it does not start
  };
  std::vector<Entry> entries;
  std::string gpu_note;  // for a machine whose GPU none of them uses
};
/// Starts each runner to ask what it is.
ProbedRunners probe_runners(const std::vector<Runner>& runners, const Names& launcher,
                            const Observer& observer);

Trace run_trace(const TraceRequest& request, const Observer& observer,
                const std::function<void(std::string_view)>& output);

}  // namespace overrun
