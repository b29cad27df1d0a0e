#include "cli/command.hpp"
#include "formats/policy_file.hpp"
#include "workspace/sample.hpp"

#include <unistd.h>

#include <array>
#include <ostream>
#include "report/progress_text.hpp"

namespace overrun::cli {
namespace {

constexpr std::string_view clear_line = "\r\x1b[K";

/// A line that wrapped could not be overwritten.
std::string progress_line(Progress progress) {
  constexpr std::size_t longest_phase = 48;
  progress.phase = shortened(one_line(progress.phase), longest_phase);
  return progress_text(progress);
}

int print_policy(const Context& context) {
  context.terminal.out << default_policy_text();
  return exit_success;
}

int start_window(const Context& context) {
  const auto& options = context.arguments.workspace;
  Names line{std::filesystem::read_symlink("/proc/self/exe").replace_filename("overrun-gui")};
  if (!options.cache.empty()) line.push_back("--cache=" + options.cache.string());
  if (!options.policy.empty()) line.push_back("--policy=" + options.policy.string());
  if (options.sample) line.emplace_back("--sample");
  std::vector<char*> argv;
  for (auto& word : line) argv.push_back(word.data());
  argv.push_back(nullptr);
  execv(argv.front(), argv.data());
  throw Error("cannot start {}: the window is not installed", line.front());
}

}  // namespace

std::span<const Command> commands() {
  static constexpr std::array all{
      Command{"import", "Read result files and folders", "project build site date", "PATH",
              import_files},
      Command{"sync", "Pull from CDash, Jenkins, GitHub or GitLab, or from every saved source",
              "days from to project outputs connections stall build-name ca-file", "URL", sync},
      Command{"sources", "List sources, or: add NAME URL, edit NAME, remove NAME",
              "name url project build-name ca-file", "ACTION", sources},
      Command{"sample", "Load the sample project, a reconstruction of Trilinos in June 2018", "",
              "", sample},
      Command{"runs", "List test results", "FILTER facet limit", "", runs},
      Command{"cases", "List gtest and Teuchos cases", "FILTER facet limit", "", cases},
      Command{"builds", "List submissions, with their commits, and missing builds", "FILTER facet",
              "", builds},
      Command{"risks", "Rank tests by how near they are to their limit", "FILTER facet limit", "",
              risks},
      Command{"advise", "Say why a test is at risk, and what to do",
              "FILTER facet limit source style remedy option disable enable", "", advise},
      Command{"types", "Show what each type costs a night, and the option that removes it",
              "FILTER facet limit", "", types},
      Command{"coverage", "Count each family's cases in each build, before and after the advice",
              "FILTER facet limit", "", coverage},
      Command{
          "patch", "Write the advice as a patch",
          "FILTER facet limit source style remedy disable enable keep-output apply output message "
          "remember option ini-section",
          "", patch},
      Command{"measure", "Time a test's cases in your build folder, and find where the time goes",
              "build-dir test case build project budget limit trace launcher against config "
              "timeline report",
              "", measure},
      Command{"measurements", "List what measure has stored, or: forget",
              "project build test report", "ACTION", measurements},
      Command{"try", "Run the patched tests in your build folder, without changing it",
              "build-dir FILTER facet limit source style remedy disable enable launcher config", "",
              try_patch},
      Command{"compare",
              "Compare two sets of builds: each a glob, facet=value, site=GLOB, before=DATE or "
              "since=DATE",
              "FILTER facet cases", "A B", compare},
      Command{"failures", "Group failures by signature, and say since when and whether fixed",
              "FILTER facet limit", "", failures},
      Command{"nights", "Show which builds reported on which nights",
              "project build site facet from to", "", nights},
      Command{"report", "Write risks, advice, failures and missing builds as HTML or Markdown",
              "FILTER facet limit output fail-on", "", report},
      Command{"issues", "List links to issues, or: link URL, unlink URL, import FILE, export",
              "FILTER signature note output", "ACTION", issues},
      Command{"expected", "The builds expected every night: import FILE..., export, clear",
              "project build site from to output", "ACTION", expected},
      Command{"replay", "Time a kernel that stands in for a slow case",
              "offset budget runner launcher size matrix cold stall case project build test",
              "KERNEL|CASE", replay},
      Command{"replays", "List the stored results of replay", "", "", replays},
      Command{"trace", "Time each Kokkos kernel of a real test program",
              "case blocking sanitize budget launcher timeline", "-- PROGRAM [ARG]...", trace},
      Command{"runner", "List runners, or: build PREFIX, add NAME PATH, remove NAME",
              "name debug launcher", "ACTION", runner},
      Command{"followup", "Say whether saved patches took effect, and whether their forecasts held",
              "FILTER", "", follow_up},
      Command{"stale", "List a checkout's entries that match no test or case", "FILTER source", "",
              stale},
      Command{"backtest", "Score past forecasts and warnings against what came next",
              "FILTER limit", "", backtest},
      Command{"pulls", "Compare pull-request builds with their base", "FILTER", "", pull_requests},
      Command{"cache", "Look after the cache: info, check, backup FILE, prune --before DATE",
              "before", "ACTION", cache},
      Command{"policy", "Print the default policy, to start your own from", "", "", print_policy},
      Command{"gui", "Open the window", "", "", start_window},
  };
  return all;
}

std::unique_ptr<Workspace> Context::open() const {
  if (!arguments.workspace.sample) return std::make_unique<Workspace>(arguments.workspace);
  return std::make_unique<Workspace>(load_sample(arguments.workspace, observer));
}

void Context::say(std::string_view text) const {
  terminal.out.flush();
  if (terminal.shows_progress) terminal.err << clear_line;
  terminal.err << one_line(text) << std::endl;
}

void Context::print(const std::vector<Record>& records, std::string_view columns) const {
  RowWriter writer(terminal.out, arguments.format, split(columns, " "));
  for (const auto& record : records) writer.add(record);
  writer.finish();
}

void Context::summarise(const Record& record, std::string_view sentence) const {
  if (arguments.format == Format::table) return say(sentence);
  print({record});
}

int Context::conclude(const Names& notes, const Names& failures) const {
  for (const auto& note : notes) say(note);
  for (const auto& failure : failures) say("overrun: " + failure);
  return failures.empty() ? exit_success : exit_failure;
}

int print_rows(const Context& context, std::string_view columns, std::string_view if_no_rows,
               const RowProducer& produce) {
  return write_rows(
      context, columns, if_no_rows, [&](Workspace& workspace, Names& notes, RowWriter& writer) {
        produce(workspace, context.arguments.filter, notes, [&](const Record& record) {
          context.observer.throw_if_cancelled();
          writer.add(record);
        });
      });
}

int write_rows(const Context& context, std::string_view columns, std::string_view if_no_rows,
               const std::function<void(Workspace&, Names& notes, RowWriter&)>& write) {
  const auto workspace = context.open();
  RowWriter writer(context.terminal.out, context.arguments.format, split(columns, " "));
  Names notes;
  write(*workspace, notes, writer);
  writer.finish();
  if (writer.rows() == 0)
    notes.emplace_back(workspace->projects({}).empty() ? empty_cache_hint : if_no_rows);
  return context.conclude(notes, {});
}

int run(const std::vector<std::string>& arguments, const Terminal& terminal) {
  Arguments parsed;
  Context context{parsed, terminal};
  context.observer.cancelled = terminal.interrupted;
  if (terminal.shows_progress) {
    context.observer.progress = [&](const Progress& progress) {
      terminal.err << clear_line << progress_line(progress) << '\r' << std::flush;
    };
  }
  try {
    const auto* command = parse(arguments, parsed, terminal.out);
    int code = exit_success;
    if (command != nullptr) code = command->run(context);
    if (!terminal.out.flush()) throw Error("cannot write the output");
    return code;
  } catch (const UsageError& error) {
    context.say(fmt::format("overrun: {}", error.what()));
    return exit_usage;
  } catch (const std::exception& error) {
    context.say(fmt::format("overrun: {}", error.what()));
    return exit_failure;
  }
}

}  // namespace overrun::cli
