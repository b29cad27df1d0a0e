#include "execute/trace.hpp"

#include "base/descendants.hpp"
#include "execute/trace_totals.hpp"
#include "execute/tracer_setup.hpp"
#include "frameworks/frameworks.hpp"

namespace overrun {
namespace {

using WallClock = std::chrono::system_clock;

void select_case(ProcessRequest& process, const std::string& case_name) {
  const auto* framework = framework_naming(case_name);
  if (framework == nullptr || framework->id() != Framework::gtest)
    throw Error(
        "'{}' is no gtest case, such as Suite.Case; `measure` runs those of other frameworks",
        case_name);
  auto call = framework->calls_for(case_name, {process.words, process.environment}).front();
  process.words = std::move(call.arguments);
  process.environment = std::move(call.environment);
}

ProcessRequest process_for(const TraceRequest& request, const Path& folder) {
  ProcessRequest process{request.command};
  auto& words = process.words;
  TracerSetup(words, std::filesystem::current_path()).add_to(process.environment, folder);
  // Only with fences does a crash show in the kernel that caused it.
  process.environment[trace_file::fences_variable] = "1";
  if (request.blocking)
    process.environment.insert({{"CUDA_LAUNCH_BLOCKING", "1"}, {"HIP_LAUNCH_BLOCKING", "1"}});
  if (!request.case_name.empty()) select_case(process, request.case_name);
  if (request.sanitize) {
    if (request.launcher.empty() && !find_program("compute-sanitizer"))
      throw Error("compute-sanitizer is not in PATH; it comes with the CUDA Toolkit");
    words.insert(words.begin(),
                 {"compute-sanitizer", "--error-exitcode", "99", "--target-processes", "all"});
    process.environment.erase("CUDA_INJECTION64_PATH");  // the driver takes one tool
  }
  if (!request.launcher.empty())
    words = launched(request.launcher, with_environment(process.environment, words));
  return process;
}

}  // namespace

Trace trace(const TraceRequest& request, const Path& data_folder, const Observer& observer,
            const std::function<void(std::string_view)>& output) {
  if (request.command.empty()) throw UsageError("trace needs a program to run");
  const TemporaryFolder temporary(data_folder);
  const auto folder = temporary.path();
  auto process = process_for(request, folder);
  const Descendants descendants;
  descendants.adopt(process);

  Trace result;

  process.line = [&](std::string_view line) {
    if (contains(line, "] Running 0 tests")) result.unknown_case = request.case_name;
    output(line);
  };
  auto started = WallClock::now();
  process.must_stop = [&] {
    // Until the tracer loads, a launched job may be waiting in a queue.
    if (!request.launcher.empty() && std::filesystem::is_empty(folder)) started = WallClock::now();
    const std::chrono::duration<double> elapsed = WallClock::now() - started;
    return observer.cancelled() ||
           (request.budget_seconds && elapsed.count() > *request.budget_seconds);
  };
  result.end = run_process(process);

  const auto recordings = Recording::read_all(folder, WallClock::now());
  result.kernels = traced_kernels(recordings);
  result.processes = recordings.size();
  result.timelines = timelines_of(recordings, Path(request.command.front()).filename());
  return result;
}

void keep_output_line(std::string& output, std::string_view line) {
  constexpr std::size_t most_bytes = 64 << 20;
  if (output.size() > most_bytes)
    output.replace(0, most_bytes / 2, "[earlier output was dropped]\n");
  output.append(line) += '\n';
}

}  // namespace overrun
