#include <ostream>
#include "base/process.hpp"
#include "cli/command.hpp"
#include "report/replay_records.hpp"
#include "report/replay_text.hpp"
#include "report/timeline_json.hpp"
#include "workspace/replays.hpp"

// The commands that start other programs.

namespace overrun::cli {
namespace {

constexpr std::string_view measurement_columns =
    "runner backend? variant offset time gigabytes_per_second? samples? verified sizes? note?";

template <typename Rows, typename Describe>
void print_each(const Context& context, std::string_view columns, const Rows& rows,
                Describe describe) {
  auto writer = context.writer(columns);
  for (const auto& row : rows) writer.add(describe(row));
  writer.finish();
}

int print_runners(const Context& context, const std::vector<Runner>& runners) {
  const auto probed = probe_runners(runners, launcher_of(context.arguments), context.observer);
  print_each(context, "name backend device mode toolchain? gpus? problem", probed.entries,
             runner_record);
  if (!probed.unused_gpus.empty()) context.say(unused_gpu_note(probed.unused_gpus));
  return exit_success;
}

ReplayRequest replay_request(const Arguments& arguments, const std::string& kernel) {
  const auto& filter = arguments.filter;
  ReplayRequest request{
      .kernel = kernel,
      .subject = {filter.project, filter.build, filter.test, arguments.case_name.value_or("")},
      .runners = user_runners().choose(arguments.runners),
      .launcher = launcher_of(arguments),
      .sizes = arguments.sizes,
      .matrix_file = arguments.matrix.value_or(""),
      .cold = arguments.cold};
  if (!arguments.offsets.empty()) request.offsets = join(arguments.offsets, ",");
  if (arguments.budget) request.budget_seconds = *arguments.budget;
  if (arguments.stall) request.stall_seconds = *arguments.stall;
  return request;
}

}  // namespace

int replay(const Context& context) {
  const auto& arguments = context.arguments;
  const auto& words = arguments.words;
  auto given = arguments.case_name.value_or("");
  if (!words.empty()) given = words.front();
  const auto kernel = kernel_for(given);
  if (!kernel || words.size() > 1)
    throw UsageError("replay needs a case that has a stand-in, or one of the kernels {}",
                     join(kernel_names(), ", "));
  auto request = replay_request(arguments, *kernel);
  if (!arguments.case_name && given != *kernel) request.subject.case_name = given;
  const auto report = run_replay(*context.open(), request, context.observer);
  print_each(context, measurement_columns, report.measurements, measurement_record);
  if (report.cancelled) throw Cancelled();
  if (!report.measurements.empty()) context.say(fmt::format("{}: {}", *kernel, stand_in_notice));
  for (const auto& note : runner_notes(report.measurements)) context.say(note);
  return context.conclude(report.notes, report.failures);
}

int replays(const Context& context) {
  const auto stored = stored_replays(*context.open());
  print_each(context,
             "started?< kernel runner backend? device? variant offset time verified? sizes?",
             stored, measurement_record);
  if (stored.empty()) context.say("Nothing has been replayed yet.");
  return exit_success;
}

int trace(const Context& context) {
  const auto& arguments = context.arguments;
  const auto result =
      run_trace({arguments.words, arguments.case_name.value_or(""), launcher_of(arguments),
                 arguments.blocking, arguments.sanitize, arguments.budget},
                context.observer,
                [&](std::string_view line) { context.terminal.err << one_line(line) << '\n'; });
  print_each(context, "time calls finished kind bytes kernel", result.kernels, traced_record);
  if (arguments.timeline) write_file(*arguments.timeline, timeline_json(result.timelines));
  return context.conclude(trace_notes(result), trace_failures(result));
}

int runner(const Context& context) {
  const auto& arguments = context.arguments;
  const auto& words = arguments.words;
  if (words.empty() || words == Names{"list"}) return print_runners(context, user_runners().list());
  if (words.size() == 2 && words[0] == "build") {
    const RunnerBuild request{words[1], arguments.name.value_or(""), arguments.debug};
    return print_runners(context, {user_runners().build(request, context.observer)});
  }
  if (words.size() == 3 && words[0] == "add") {
    add_runner(words[1], words[2], launcher_of(arguments), context.observer);
    return context.conclude({words[1] + " now stands for " + words[2]}, {});
  }
  if (words.size() != 2 || words[0] != "remove")
    throw UsageError("runner takes one of: list, build PREFIX, add NAME PATH, remove NAME");
  user_runners().remove(words[1]);
  return exit_success;
}

}  // namespace overrun::cli
