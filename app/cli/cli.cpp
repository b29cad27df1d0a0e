#include "cli/command.hpp"
#include "report/progress_text.hpp"
#include "workspace/sample.hpp"

#include <algorithm>
#include <ostream>
#include <utility>

namespace overrun::cli {
namespace {

constexpr std::string_view clear_line = "\r\x1b[K";

/// A line that wrapped could not be overwritten.
std::string progress_line(Progress progress) {
  constexpr std::size_t longest_phase = 48;
  progress.phase = shortened(one_line(progress.phase), longest_phase);
  return progress_text(progress);
}

/// With the options that chose the cache and the policy, so that it can be pasted.
std::string command_line_for(const Context& context) {
  const auto& options = context.arguments.workspace;
  std::string line = "overrun";
  if (options.sample) line += " --sample";
  if (!options.cache.empty()) line += " --cache " + shell_word(options.cache);
  if (!options.policy.empty()) line += " --policy " + shell_word(options.policy);
  return line + " " + context.next_step;
}

}  // namespace

Screen Context::screen() const {
  return arguments.verbose ? Screen{.has_colour = terminal.screen.has_colour} : terminal.screen;
}

RowWriter Context::writer(std::string_view columns) const {
  const bool is_table = arguments.format == Format::table && terminal.tables != nullptr;
  terminal.out.flush();
  return {is_table ? *terminal.tables : terminal.out, arguments.format, split(columns, " "),
          screen()};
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
  auto rows = writer(columns);
  for (const auto& record : records) rows.add(record);
  rows.finish();
}

void Context::summarise(const Record& record, std::string_view sentence) const {
  if (arguments.format == Format::table) return say(sentence);
  print({record});
}

int Context::conclude(const Names& notes, const Names& failures) const {
  if (has(notes, empty_cache_hint) || has(notes, no_match)) next_step.clear();
  for (const auto& note : notes) say(note);
  for (const auto& failure : failures) say("overrun: " + failure);
  return failures.empty() ? exit_success : exit_failure;
}

bool print_listing(const Context& context, const Listing& listing) {
  auto& out = context.terminal.out;
  const auto height = context.screen().height;
  if (listing.is_picked || context.arguments.verbose || listing.rows.size() <= 1) {
    Names details;
    for (std::size_t i = 0; i < listing.rows.size(); ++i)
      details.push_back(listing.detail_of_row(i));
    const auto text = join(details, "\n");
    if (height == 0 || details.size() <= 1 ||
        std::cmp_less(std::ranges::count(text, '\n'), height)) {
      out << text;
      return true;
    }
  }
  if (listing.is_picked) {
    out << listing.detail_of_row(0);
    out << fmt::format("And {} more; --build picks one, and --verbose shows all.\n",
                       listing.rows.size() - 1);
  } else {
    out << listing.headline << '\n';
    context.print(listing.rows, listing.columns);
  }
  return false;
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
  auto writer = context.writer(columns);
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
    if (command != nullptr) {
      context.next_step = command->next_step;
      code = command->run(context);
    }
    if (!terminal.out.flush()) throw Error("cannot write the output");
    if (code == exit_success && parsed.format == Format::table && !context.next_step.empty())
      context.say("Next: " + command_line_for(context));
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
