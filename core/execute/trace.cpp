#include "execute/trace.hpp"
#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include "base/process.hpp"
#include "execute/trace_file.hpp"
#include "frameworks/frameworks.hpp"

namespace overrun {
namespace {

namespace file = trace_file;
using WallClock = std::chrono::system_clock;

double to_seconds(std::int64_t nanoseconds) {
  return std::max(static_cast<double>(nanoseconds), 0.0) / 1e9;
}

class Totals {
 public:
  void add(const Path& path, WallClock::time_point ended) {
    const auto bytes = read_bytes(path, 2 * sizeof(file::Layout));
    const auto trace = std::make_unique<file::Layout>();
    if (bytes.size() != sizeof *trace) return;
    std::memcpy(trace.get(), bytes.data(), bytes.size());
    if (trace->magic != file::magic || trace->entry_count > file::most_entries) return;
    ++processes;
    const auto end =
        trace->finished > 0
            ? trace->finished
            : std::chrono::nanoseconds(ended.time_since_epoch()).count() - trace->started;
    bool busy_at_end = false;
    bool abandoned = false;
    std::int64_t in_entries = 0;
    for (const auto& entry : std::span(trace->entries).first(trace->entry_count)) {
      if (std::size_t{entry.label_start} + entry.label_size > trace->text.size())
        continue;  // the program overwrote it
      const std::string label(trace->text.data() + entry.label_start, entry.label_size);
      auto& total = by_label_[label];
      total.kind = entry.kind == file::Kind::copy  ? "copy"
                   : label.starts_with("Kokkos::") ? "kokkos"
                                                   : "kernel";
      total.calls += entry.calls;
      total.bytes += static_cast<double>(entry.bytes);
      // Kokkos reports no end for a call that throws. Once it is finalized, none still runs.
      const bool running = entry.open > 0 && trace->finished == 0;
      total.seconds +=
          to_seconds(entry.nanoseconds) + (running ? to_seconds(end - entry.last_begin) : 0);
      total.finished &= !running;
      busy_at_end |= running;
      abandoned |= entry.open > 0 && !running;
      in_entries += entry.nanoseconds;
    }
    outside_.seconds += to_seconds((busy_at_end ? trace->busy_since : end) -
                                   (abandoned ? in_entries : trace->busy));
    outside_.finished &= trace->finished > 0 || busy_at_end;
  }

  std::vector<TracedKernel> ranked() const {
    std::vector<TracedKernel> kernels{outside_};
    std::map<std::string, int> uses;
    for (const auto& [label, total] : by_label_) {
      auto& kernel = kernels.emplace_back(total);
      kernel.label = label;
      kernel.name = kernel.kind == "copy" ? one_line(label) : short_label(label);
      if (const int count = ++uses[kernel.name]; count > 1)
        kernel.name += fmt::format(" #{}", count);
    }
    std::ranges::stable_sort(kernels, {}, [](const TracedKernel& kernel) {
      return std::pair(kernel.finished, -kernel.seconds);
    });
    return kernels;
  }

  std::size_t processes = 0;

 private:
  std::map<std::string, TracedKernel> by_label_;
  TracedKernel outside_{"(outside any kernel)", "", "outside"};
};

void select_case(Names& command, const std::string& case_name) {
  const auto* framework = framework_naming(case_name);
  const auto argument = framework != nullptr ? framework->select_argument(case_name) : std::nullopt;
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
                          {file::folder_variable, folder}}};
  auto& words = process.words;
  if (request.blocking)
    process.environment.insert({{"CUDA_LAUNCH_BLOCKING", "1"}, {"HIP_LAUNCH_BLOCKING", "1"}});
  if (!request.case_name.empty()) {
    select_case(words, request.case_name);
  }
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

Trace trace(const TraceRequest& request, const Path& tracer, const Path& folder,
            const Observer& observer, const std::function<void(std::string_view)>& output) {
  if (request.command.empty()) throw UsageError("trace needs a program to run");
  auto process = process_for(request, tracer, folder);
  bool ran_no_case = false;
  process.line = [&](std::string_view line) {
    ran_no_case |= contains(line, "] Running 0 tests");
    output(line);
  };
  auto started = WallClock::now();
  process.must_stop = [&] {
    // Until the tracer loads, a launched job may be waiting in a queue.
    if (!request.launcher.empty() && std::filesystem::is_empty(folder)) started = WallClock::now();
    return observer.cancelled() ||
           (request.budget_seconds &&
            std::chrono::duration<double>(WallClock::now() - started).count() >
                *request.budget_seconds);
  };
  const auto end = run_process(process);
  const auto ended = WallClock::now();
  Totals totals;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) totals.add(entry, ended);
  Trace result;
  if (totals.processes > 0) result.kernels = totals.ranked();
  Names running;
  for (const auto& kernel : result.kernels) {
    if (!kernel.finished && kernel.kind != "outside") running.push_back(kernel.name);
  }
  if (!end.succeeded()) {
    const bool outside = !result.kernels.empty() && !result.kernels.front().finished;
    result.failures.push_back("the program " + end.text() +
                              (!running.empty() ? " while running " + join(running, ", ")
                               : outside        ? " outside any kernel"
                                                : ""));
  }
  if (totals.processes == 0 && !end.stopped)
    result.failures.emplace_back(
        "the tracer was never loaded: the program did not initialize Kokkos, its Kokkos was built "
        "without Kokkos_ENABLE_LIBDL, or it ran where our files are not shared");
  if (ran_no_case) result.failures.push_back("the program has no case " + request.case_name);
  if (totals.processes > 1)
    result.notes.push_back(fmt::format("Times are summed over {} processes.", totals.processes));
  return result;
}

}  // namespace overrun
