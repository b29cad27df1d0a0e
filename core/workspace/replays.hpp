#pragma once

#include "execute/runner_registry.hpp"
#include "execute/trace.hpp"
#include "workspace/workspace.hpp"

namespace overrun {

Path user_data_folder();
/// The one in the user's data folder.
RunnerRegistry user_runners();
/// Registers a program, after checking that it is a working runner.
void add_runner(const std::string& name, const Path& program, const Names& launcher,
                const Observer& observer);

struct ProbedRunners {
  std::vector<ProbedRunner> entries;
  Names unused_gpus;  // this machine's, if none of the runners uses them
};
/// Starts each runner to ask what it is.
ProbedRunners probe_runners(const std::vector<Runner>& runners, const Names& launcher,
                            const Observer& observer);

struct ReplayReport {
  std::vector<Measurement> measurements;
  Names notes;  // conclusions and warnings
  Names failures;
  bool cancelled = false;
};
/// Replays, and keeps what finished in the cache.
ReplayReport run_replay(
    Workspace& workspace, const ReplayRequest& request, const Observer& observer,
    const std::function<void(const std::vector<Measurement>&)>& update = [](const auto&) {});
std::vector<Measurement> stored_replays(Workspace& workspace);

Trace run_trace(const TraceRequest& request, const Observer& observer,
                const std::function<void(std::string_view)>& output);

}  // namespace overrun
