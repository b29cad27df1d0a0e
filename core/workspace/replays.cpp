#include "workspace/replays.hpp"
#include <algorithm>
#include "cache/replays.hpp"

namespace overrun {
namespace {

/// In the data folder, which a cluster's nodes share; /tmp they do not.
class TraceFolder {
 public:
  TraceFolder()
      : path_(std::filesystem::absolute(default_cache_path().replace_filename("trace-XXXXXX"))) {
    std::error_code ignored;
    std::filesystem::create_directories(Path(path_).parent_path(), ignored);
    if (mkdtemp(path_.data()) == nullptr)
      throw Error("cannot make a folder for the trace in {}", Path(path_).parent_path().string());
  }
  ~TraceFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  TraceFolder(const TraceFolder&) = delete;
  TraceFolder& operator=(const TraceFolder&) = delete;

  Path path() const { return path_; }

 private:
  std::string path_;
};

std::string unused_gpu_note(const std::vector<RunnerInfo>& runners) {
  if (std::ranges::any_of(runners,
                          [](const RunnerInfo& runner) { return runner.backend == "Cuda"; }))
    return "";
  const auto gpus = local_gpus();
  return gpus.empty() ? ""
                      : fmt::format(
                            "This machine has a GPU ({}), but none of these runners uses it. Build "
                            "one against a Kokkos with CUDA: `overrun runner build PREFIX`.",
                            join(gpus, ", "));
}

}  // namespace

ReplayReport run_replay(Workspace& workspace, ReplayRequest request, const Observer& observer,
                        const std::function<void(const std::vector<Measurement>&)>& update) {
  // A launcher may start the runner in another folder.
  if (!request.matrix_file.empty())
    request.matrix_file = std::filesystem::absolute(request.matrix_file);
  auto report = replay(request, observer, update);
  try {
    store_measurements(workspace.cache(), report.measurements);
  } catch (const Error& error) {
    report.failures.push_back(fmt::format("the results were not kept: {}", error.what()));
  }
  report.notes = conclusions(report.measurements);
  const auto facets = workspace.policy().for_build(request.subject.build).facets;
  std::vector<RunnerInfo> runners;
  for (const auto& result : report.measurements) {
    runners.push_back(result.ran_on);
    auto warnings = mismatches(result.ran_on, request.subject.case_name, facets);
    if (!result.throttling.empty())
      warnings.push_back("The GPU was throttled: " + result.throttling + ".");
    for (const auto& warning : warnings) {
      if (auto note = fmt::format("Warning, {}: {}", result.runner, warning);
          !has(report.notes, note))
        report.notes.push_back(std::move(note));
    }
  }
  if (const auto note = runners.empty() ? "" : unused_gpu_note(runners); !note.empty())
    report.notes.push_back(note);
  return report;
}

std::vector<Measurement> stored_replays(Workspace& workspace) {
  return list_measurements(workspace.cache());
}

ProbedRunners probe_runners(const std::vector<Runner>& runners, const Names& launcher,
                            const Observer& observer) {
  ProbedRunners probed;
  std::vector<RunnerInfo> infos;
  for (const auto& runner : runners) {
    try {
      probed.entries.push_back(
          {runner, infos.emplace_back(ask_runner(runner, launcher, observer))});
    } catch (const Error& error) {
      probed.entries.push_back({runner, {}, error.what()});
    }
  }
  probed.gpu_note = unused_gpu_note(infos);
  return probed;
}

Trace run_trace(const TraceRequest& request, const Observer& observer,
                const std::function<void(std::string_view)>& output) {
  const auto tracer = companion("liboverrun-tracer.so");
  if (!tracer) throw Error("liboverrun-tracer.so is not installed");
  const TraceFolder folder;
  return trace(request, *tracer, folder.path(), observer, output);
}

}  // namespace overrun
