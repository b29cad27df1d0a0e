#include "workspace/replays.hpp"
#include "cache/replays.hpp"
#include "execute/machine.hpp"
#include "report/replay_text.hpp"

namespace overrun {

Path user_data_folder() {
  return std::filesystem::absolute(default_cache_path()).parent_path();
}

RunnerRegistry user_runners() {
  return RunnerRegistry(user_data_folder() / "runners");
}

void add_runner(const std::string& name, const Path& program, const Names& launcher,
                const Observer& observer) {
  const auto probed = probe_runner({name, std::filesystem::absolute(program)}, launcher, observer);
  if (probed.fault) throw Error("{}", problem_text(probed));
  user_runners().add(name, program);
}

ProbedRunners probe_runners(const std::vector<Runner>& runners, const Names& launcher,
                            const Observer& observer) {
  ProbedRunners probed;
  std::vector<RunnerInfo> infos;
  for (const auto& runner : runners) {
    probed.entries.push_back(probe_runner(runner, launcher, observer));
    infos.push_back(probed.entries.back().info);
  }
  probed.unused_gpus = unused_gpus(infos);
  return probed;
}

ReplayReport run_replay(Workspace& workspace, const ReplayRequest& request,
                        const Observer& observer,
                        const std::function<void(const std::vector<Measurement>&)>& update) {
  auto result = replay(request, observer, update);
  ReplayReport report{.measurements = std::move(result.measurements),
                      .cancelled = result.cancelled};
  for (const auto& [runner, fault] : result.failures)
    report.failures.push_back(fault_text(runner, fault));
  try {
    store_measurements(workspace.cache(), report.measurements);
  } catch (const Error& error) {
    report.failures.push_back(fmt::format("the results were not kept: {}", error.what()));
  }
  if (report.measurements.empty()) return report;

  report.notes =
      replay_notes(report.measurements, workspace.policy().for_build(request.subject.build).facets);
  std::vector<RunnerInfo> infos;
  for (const auto& measurement : report.measurements) infos.push_back(measurement.ran_on);
  if (const auto gpus = unused_gpus(infos); !gpus.empty())
    report.notes.push_back(unused_gpu_note(gpus));
  return report;
}

std::vector<Measurement> stored_replays(Workspace& workspace) {
  return list_measurements(workspace.cache());
}

Trace run_trace(const TraceRequest& request, const Observer& observer,
                const std::function<void(std::string_view)>& output) {
  return trace(request, user_data_folder(), observer, output);
}

}  // namespace overrun
