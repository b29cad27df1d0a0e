#include <ostream>
#include "base/process.hpp"
#include "cli/command.hpp"
#include "report/replay_records.hpp"
#include "workspace/replays.hpp"

// The commands that start other programs.

namespace overrun::cli {
namespace {

constexpr std::string_view measurement_columns =
    "runner backend variant offset time gigabytes_per_second samples verified sizes note";

Names launcher_of(const Arguments& arguments) {
  return split_command(arguments.launcher.value_or(""));
}

template <typename Rows, typename Describe>
void print(const Context& context, std::string_view columns, const Rows& rows, Describe describe) {
  RowWriter writer(context.terminal.out, context.arguments.format, split(columns, " "));
  for (const auto& row : rows) writer.add(describe(row));
  writer.finish();
}

int print_runners(const Context& context, const std::vector<Runner>& runners) {
  const auto probed = probe_runners(runners, launcher_of(context.arguments), context.observer);
  print(context, "name backend device mode toolchain gpus problem", probed.entries,
        [](const ProbedRunners::Entry& entry) {
          return runner_record(entry.runner, entry.info, entry.problem);
        });
  if (!probed.gpu_note.empty()) context.say(probed.gpu_note);
  return exit_success;
}

}  // namespace

int replay(const Context& context) {
  const auto& arguments = context.arguments;
  const auto& words = arguments.words;
  const auto given = words.empty() ? arguments.case_name.value_or("") : words.front();
  const auto kernel = kernel_for(given);
  if (!kernel || words.size() > 1)
    throw UsageError("replay needs a case that has a stand-in, or one of the kernels {}",
                     join(kernel_names(), ", "));
  const ReplayRequest request{
      .kernel = *kernel,
      .subject = {arguments.filter.project, arguments.filter.build, arguments.filter.test,
                  arguments.case_name.value_or(given == *kernel ? "" : given)},
      .runners = choose_runners(arguments.runners),
      .launcher = launcher_of(arguments),
      .sizes = arguments.sizes,
      .matrix_file = arguments.matrix.value_or(""),
      .offsets = arguments.offsets.empty() ? ReplayRequest().offsets : join(arguments.offsets, ","),
      .budget_seconds = arguments.budget.value_or(ReplayRequest().budget_seconds),
      .stall_seconds = arguments.stall.value_or(ReplayRequest().stall_seconds),
      .cold = arguments.cold};
  auto report = run_replay(*context.open(), request, context.observer);
  print(context, measurement_columns, report.measurements, measurement_record);
  if (report.cancelled) throw Cancelled();
  if (!report.measurements.empty()) context.say(fmt::format("{}: {}", *kernel, stand_in_notice));
  std::set<std::string> runners;
  for (const auto& result : report.measurements) {
    if (runners.insert(result.runner).second)
      context.say(fmt::format("{} ran {} on {}, in {} mode ({}).", result.runner,
                              result.ran_on.backend, result.ran_on.device, result.ran_on.mode,
                              result.ran_on.toolchain));
  }
  return context.conclude(report.notes, report.failures);
}

int replays(const Context& context) {
  const auto stored = stored_replays(*context.open());
  print(context, "started kernel runner backend device variant offset time verified sizes", stored,
        measurement_record);
  if (stored.empty()) context.say("Nothing has been replayed yet.");
  return exit_success;
}

int trace(const Context& context) {
  const auto& arguments = context.arguments;
  const auto result = run_trace(
      {arguments.words, arguments.case_name.value_or(""), launcher_of(arguments),
       arguments.blocking, arguments.sanitize, arguments.budget},
      context.observer, [&](std::string_view line) { context.terminal.err << line << '\n'; });
  print(context, "time calls finished kind bytes kernel", result.kernels, traced_record);
  return context.conclude(result.notes, result.failures);
}

int runner(const Context& context) {
  const auto& arguments = context.arguments;
  const auto& words = arguments.words;
  if (words.empty() || words == Names{"list"}) return print_runners(context, list_runners());
  if (words.size() == 2 && words[0] == "build")
    return print_runners(
        context,
        {build_runner({words[1], arguments.name.value_or(""), arguments.debug}, context.observer)});
  if (words.size() == 3 && words[0] == "add") {
    ask_runner({words[1], std::filesystem::absolute(words[2])}, launcher_of(arguments),
               context.observer);
    register_runner(words[1], words[2]);
    return context.conclude({words[1] + " now stands for " + words[2]}, {});
  }
  if (words.size() != 2 || words[0] != "remove")
    throw UsageError("runner takes one of: list, build PREFIX, add NAME PATH, remove NAME");
  forget_runner(words[1]);
  return exit_success;
}

}  // namespace overrun::cli
