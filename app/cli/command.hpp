#pragma once

#include "cli/cli.hpp"
#include "model/source.hpp"
#include "report/row_writer.hpp"
#include "workspace/listings.hpp"
#include "workspace/workspace.hpp"

#include <span>
#include "base/process.hpp"

namespace overrun::cli {

inline constexpr std::string_view empty_cache_hint =
    "The cache is empty. Fill it with `overrun sync URL` or `overrun import PATH`, or try "
    "--sample.";

/// Every option of every command.
struct Arguments {
  WorkspaceOptions workspace;
  Format format = Format::table;
  bool verbose = false;
  Filter filter;
  std::string facets;  // as they were typed; they are in `filter` too
  std::optional<double> limit;
  Names words;  // what follows the command without a flag
  std::optional<Day> date;
  std::optional<Day> before;
  std::optional<int> days;
  std::optional<int> outputs;
  std::optional<int> connections;
  std::optional<int> stall;
  std::optional<std::string> url;
  std::optional<std::string> name;
  std::optional<std::string> build_name;
  std::optional<std::string> ca_file;
  std::optional<std::string> project;  // also in `filter`; here it can be set to nothing
  std::optional<std::string> source;
  std::optional<std::string> style;
  std::optional<std::string> remedy;
  std::optional<std::string> option;
  std::optional<std::string> ini_section;
  std::optional<std::string> output;
  std::optional<std::string> message;
  std::optional<std::string> signature;
  std::optional<std::string> note;
  Names fail_on;
  bool cases = false;
  std::optional<std::string> case_name;
  std::optional<std::string> launcher;
  std::optional<std::string> build_dir;
  std::optional<std::string> against;
  std::optional<std::string> config;
  std::optional<std::string> timeline;
  std::optional<std::string> report;
  bool trace = false;
  std::optional<std::string> matrix;
  std::optional<double> budget;
  Names runners;
  Names offsets;
  Names sizes;
  bool cold = false;
  bool blocking = false;
  bool sanitize = false;
  bool debug = false;
  Names disable;
  Names enable;
  bool apply = false;
  bool remember = false;
  bool keep_output = false;
};

inline Names launcher_of(const Arguments& arguments) {
  return split_command(arguments.launcher.value_or(""));
}

/// What a command works with.
struct Context {
  const Arguments& arguments;
  const Terminal& terminal;
  Observer observer;
  /// What to run next, without `overrun`. The command's own suggestion stands until it is replaced.
  mutable std::string next_step;

  /// The screen to fit; none under --verbose.
  Screen screen() const;
  /// For rows on stdout, in the chosen format. A table has these columns.
  RowWriter writer(std::string_view columns) const;
  /// Opens the cache; with --sample, after loading the sample into it.
  std::unique_ptr<Workspace> open() const;
  /// One line on stderr.
  void say(std::string_view text) const;
  void print(const std::vector<Record>& records, std::string_view columns = "") const;
  /// A summary is data when a script asks for a format, and otherwise a message.
  void summarise(const Record& record, std::string_view sentence) const;
  /// Prints notes and failures, and gives the exit code that they call for.
  int conclude(const Names& notes, const Names& failures) const;
};

struct Command {
  std::string_view name;
  std::string_view task;  // the heading under which the help lists it
  std::string_view summary;
  std::string_view words;           // the name of its plain arguments, if it takes any
  std::string_view flags;           // those it takes, besides the global ones
  std::string_view unlisted_flags;  // those among all that are accepted, but have no effect here
  std::string_view examples;        // one a line, without `overrun`
  std::string_view next_step;
  int (*run)(const Context&);
};

/// In the order of the help.
std::span<const Command> commands();

/// Throws UsageError. Returns null after printing the help or the version.
const Command* parse(const Names& line, Arguments& arguments, std::ostream& out);

/// Findings are printed as a table with a row each. They are printed in full under --verbose, if
/// there is just one, or if the user has picked them; then only the first, unless all fit the
/// screen.
struct Listing {
  std::string headline;
  std::string_view columns;
  std::vector<Record> rows;
  std::function<std::string(std::size_t)> detail_of_row;
  bool is_picked = false;
};
/// Returns whether all were printed in full.
bool print_listing(const Context& context, const Listing& listing);

using RowProducer = std::function<void(Workspace&, const Filter&, Names& notes, const RecordSink&)>;
/// `if_no_rows` is what to say when a cache that has data gives no rows.
int print_rows(const Context& context, std::string_view columns, std::string_view if_no_rows,
               const RowProducer& produce);
/// The same, for rows that `write` gives to the writer itself.
int write_rows(const Context& context, std::string_view columns, std::string_view if_no_rows,
               const std::function<void(Workspace&, Names& notes, RowWriter&)>& write);
inline constexpr std::string_view no_match = "Nothing matches the filter.";

int import_files(const Context& context);
int sync(const Context& context);
int sources(const Context& context);
int sample(const Context& context);
int runs(const Context& context);
int cases(const Context& context);
int builds(const Context& context);
int risks(const Context& context);
int advise(const Context& context);
int check(const Context& context);
int coverage(const Context& context);
int types(const Context& context);
int patch(const Context& context);
int follow_up(const Context& context);
int stale(const Context& context);
int backtest(const Context& context);
int pull_requests(const Context& context);
int compare(const Context& context);
int failures(const Context& context);
int nights(const Context& context);
int report(const Context& context);
int issues(const Context& context);
int expected(const Context& context);
int measure(const Context& context);
int measurements(const Context& context);
int try_patch(const Context& context);
int replay(const Context& context);
int replays(const Context& context);
int trace(const Context& context);
int runner(const Context& context);
int cache(const Context& context);
int print_policy(const Context& context);
int start_window(const Context& context);

}  // namespace overrun::cli
