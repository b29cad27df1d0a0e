#include "execute/trace.hpp"
#include <algorithm>
#include <cstdlib>
#include "execute/machine.hpp"
#include "execute/trace_file.hpp"
#include "execute/trace_totals.hpp"
#include "frameworks/frameworks.hpp"

namespace overrun {
namespace {

using WallClock = std::chrono::system_clock;

/// In the data folder, which a cluster's nodes share; /tmp they do not.
class TraceFolder {
 public:
  explicit TraceFolder(const Path& data_folder) : path_(data_folder / "trace-XXXXXX") {
    std::error_code ignored;
    std::filesystem::create_directories(data_folder, ignored);
    if (mkdtemp(path_.data()) == nullptr)
      throw Error("cannot make a folder for the trace in {}", data_folder.string());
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

void select_case(Names& command, const std::string& case_name) {
  const auto* framework = framework_naming(case_name);
  std::optional<std::string> argument;
  if (framework != nullptr) argument = framework->select_argument(case_name);
  if (!argument)
    throw Error("'{}' is not a case that can be run alone, such as Suite.Case", case_name);
  std::erase_if(
      command, [&](const std::string& word) { return word.starts_with(framework->filter_flag()); });
  command.push_back(*argument);
}

ProcessRequest process_for(const TraceRequest& request, const Path& tracer, const Path& folder) {
  // Kokkos 3.7 and later abort if the old variable and the new one differ.
  ProcessRequest process{request.command,
                         {{"KOKKOS_PROFILE_LIBRARY", tracer},
                          {"KOKKOS_TOOLS_LIBS", tracer},
                          {trace_file::folder_variable, folder}}};
  auto& words = process.words;
  if (request.blocking)
    process.environment.insert({{"CUDA_LAUNCH_BLOCKING", "1"}, {"HIP_LAUNCH_BLOCKING", "1"}});
  if (!request.case_name.empty()) select_case(words, request.case_name);
  if (request.sanitize) {
    if (request.launcher.empty() && !find_program("compute-sanitizer"))
      throw Error("compute-sanitizer is not in PATH; it comes with the CUDA Toolkit");
    words.insert(words.begin(),
                 {"compute-sanitizer", "--error-exitcode", "99", "--target-processes", "all"});
  }
  if (request.launcher.empty()) return process;
  Names with_environment{"env"};  // a launcher need not pass ours on
  for (const auto& [name, value] : process.environment)
    with_environment.push_back(name + "=" + value);
  with_environment.insert(with_environment.end(), words.begin(), words.end());
  words = launched(request.launcher, with_environment);
  return process;
}

}  // namespace

Trace trace(const TraceRequest& request, const Path& data_folder, const Observer& observer,
            const std::function<void(std::string_view)>& output) {
  const auto tracer = find_installed_file("liboverrun-tracer.so");
  if (!tracer) throw Error("liboverrun-tracer.so is not installed");
  if (request.command.empty()) throw UsageError("trace needs a program to run");
  const TraceFolder temporary(data_folder);
  const auto folder = temporary.path();
  auto process = process_for(request, *tracer, folder);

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
  const auto ended = WallClock::now();

  TraceTotals totals;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) totals.add(entry, ended);
  result.kernels = totals.ranked();
  result.processes = totals.processes();
  return result;
}

void keep_output_line(std::string& output, std::string_view line) {
  constexpr std::size_t most_bytes = 64 << 20;
  if (output.size() > most_bytes)
    output.replace(0, most_bytes / 2, "[earlier output was dropped]\n");
  output.append(line) += '\n';
}

}  // namespace overrun
