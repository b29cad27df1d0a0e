#include "base/bytes.hpp"
#include "base/input_limits.hpp"
#include "cli/command.hpp"
#include "patch/patch.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>

namespace overrun::cli {
namespace {

struct Option {
  std::string flag;
  std::string value_name;  // empty for a switch
  std::string help;
  std::function<void(const std::string&)> take;
};

template <typename Target>
auto text(Target& target) {
  return [&target](const std::string& value) { target = value; };
}
auto switch_on(bool& target) {
  return [&target](const std::string&) { target = true; };
}
auto each(Names& target) {
  return [&target](const std::string& value) { target.push_back(value); };
}
auto day(std::optional<Day>& target) {
  return [&target](const std::string& value) {
    if (!(target = parse_day(value))) throw UsageError("needs a date of the form YYYY-MM-DD");
  };
}
auto whole(std::optional<int>& target, int least, int most) {
  return [&target, least, most](const std::string& value) {
    const auto number = parse_integer(value);
    if (!(number >= least && number <= most))
      throw UsageError("needs a whole number from {} to {}", least, most);
    target = static_cast<int>(*number);
  };
}
template <typename Take>
auto one_of(Names choices, Take take) {
  return [allowed = std::move(choices), take](const std::string& value) {
    if (!has(allowed, value)) throw UsageError("needs one of {}", join(allowed, ", "));
    take(value);
  };
}

auto list_of(Names choices, Names& target) {
  return [take = one_of(std::move(choices), each(target))](const std::string& value) {
    const auto parts = split(value, ", ");
    for (const auto& part : parts.empty() ? Names{value} : parts) take(part);
  };
}

auto seconds(std::optional<double>& target) {
  return [&target](const std::string& value) {
    if (!((target = parse_seconds(value)) > 0) || contains(value, ","))
      throw UsageError("needs a number of seconds above 0");
  };
}

std::vector<Option> options_of(Arguments& a) {
  return {
      {"cache", "FILE", "The cache; by default in the XDG data folder", text(a.workspace.cache)},
      {"policy", "FILE", "The policy; by default in the XDG config folder",
       text(a.workspace.policy)},
      {"sample", "", "Work on the sample project", switch_on(a.workspace.sample)},
      {"format", "FORMAT", "table, json or csv",
       one_of({"table", "json", "csv"},
              [&a](const std::string& value) {
                a.format = value == "json"  ? Format::json
                           : value == "csv" ? Format::csv
                                            : Format::table;
              })},
      {"project", "NAME", "The project",
       [&a](const std::string& value) { a.project = a.filter.project = value; }},
      {"build", "GLOB", "Builds; for import, the build's name", text(a.filter.build)},
      {"site", "GLOB", "Sites; for import, the site's name", text(a.filter.site)},
      {"test", "GLOB", "Tests", text(a.filter.test)},
      {"status", "STATUS", "Print only rows with this status, level or state",
       one_of(split("passed failed timeout skipped interrupted act watch ok missing "
                    "configure_failed build_failed job_failed job_timeout aborted new persistent "
                    "flaky fixed inconclusive infrastructure missing_in_a missing_in_b "
                    "fails_in_both fails_in_a fails_in_b confounded slower faster same "
                    "new_failure fails_in_base no_base_result",
                    " "),
              text(a.filter.status))},
      {"facet", "FACET=VALUE", "Builds with these facets, joined by commas",
       [&a](const std::string& value) {
         if (!contains(value, "=") || value.ends_with('=') ||
             (a.filter.facets = Selector(value)).is_dated())
           throw UsageError("needs facets such as cuda=8.0,mode=debug");
       }},
      {"from", "DATE", "The first testing day", day(a.filter.from)},
      {"to", "DATE", "The last testing day", day(a.filter.to)},
      {"limit", "SECONDS", "The time limit of every test", seconds(a.limit)},
      {"date", "DATE", "The testing day of files that do not say", day(a.date)},
      {"before", "DATE", "Drop the text of outputs before this testing day", day(a.before)},
      {"days", "N", "How many days to pull (14)", whole(a.days, 1, input_limits::sync_days)},
      {"outputs", "N", "How many outputs to keep to (500)", whole(a.outputs, 0, 10'000'000)},
      {"connections", "N", "Connections to a host (6)", whole(a.connections, 1, 64)},
      {"stall", "SECONDS", "Give up on a silent connection (120) or runner (600) after this long",
       whole(a.stall, 1, 86'400)},
      {"build-name", "TEMPLATE", "Jenkins: the build's name, with {job} and {PARAMETER} filled in",
       text(a.build_name)},
      {"ca-file", "FILE", "Certificates to verify the server with", text(a.ca_file)},
      {"url", "URL", "A source's new address", text(a.url)},
      {"name", "NAME", "A source's new name, or a runner's", text(a.name)},
      {"source", "DIR", "The project's checkout", text(a.source)},
      {"style", "STYLE", join(patch_styles(), ", ") + "; by default, what fits the checkout",
       one_of(patch_styles(), text(a.style))},
      {"remedy", "ACTION", "Write this remedy wherever it is on offer, in place of the advised one",
       one_of({"disable", "split", "run_serial", "raise_limit", "disable_test"}, text(a.remedy))},
      {"disable", "GLOB", "Disable these cases in place of the advised ones; may be repeated",
       each(a.disable)},
      {"enable", "GLOB", "Put these cases back; may be repeated", each(a.enable)},
      {"keep-output", "", "Also make CTest keep the whole output of passing tests",
       switch_on(a.keep_output)},
      {"apply", "", "Edit the checkout, and remember the patch", switch_on(a.apply)},
      {"output", "FILE", "Save the result there; a patch is also remembered", text(a.output)},
      {"message", "FILE", "Save a commit message there", text(a.message)},
      {"cases", "", "Compare each case instead of each test", switch_on(a.cases)},
      {"fail-on", "KINDS", "Exit with 3 on any of: timeout,act,new,missing",
       list_of({"timeout", "act", "new", "missing"}, a.fail_on)},
      {"signature", "TEXT", "The group whose signature holds this text", text(a.signature)},
      {"note", "TEXT", "A note to keep with the link", text(a.note)},
      {"offset", "TYPES", "The offset types to time (int,size_t)",
       list_of({"int", "size_t"}, a.offsets)},
      {"budget", "SECONDS",
       "Sampling time for each runner and size (15); for trace, when to stop the program",
       seconds(a.budget)},
      {"runner", "PATH", "A runner's path or name; may be repeated (all)", each(a.runners)},
      {"launcher", "CMD", "Put this in front, such as 'srun --gpus=1' or 'ssh HOST'",
       text(a.launcher)},
      {"size", "KEY=VALUE", "Change a size, or sweep it with KEY=A,B,C; may be repeated",
       each(a.sizes)},
      {"matrix", "FILE", "Take the matrix from a Matrix Market file", text(a.matrix)},
      {"cold", "", "Flush the processor's cache before each sample", switch_on(a.cold)},
      {"case", "NAME", "The gtest case", text(a.case_name)},
      {"blocking", "", "Make each GPU launch wait, so that errors show where they arise",
       switch_on(a.blocking)},
      {"sanitize", "", "Run under compute-sanitizer", switch_on(a.sanitize)},
      {"debug", "", "Build the runner without optimisation", switch_on(a.debug)},
      {"remember", "", "Remember the printed patch for followup", switch_on(a.remember)},
  };
}

Names flags_of(const Command* command) {
  const auto own = command == nullptr ? ""
                                      : replace_all(command->flags, "FILTER",
                                                    "project build site test status from to");
  return split(own + " cache policy sample format", " ");
}

std::string help_text(const Command* command, const std::vector<Option>& options) {
  std::string help = command == nullptr
                         ? "Overrun finds the CTest tests that time out, and what to do about "
                           "them.\n\nUsage: overrun COMMAND [OPTIONS]\n\n"
                         : fmt::format("{}.\n\nUsage: overrun {} [OPTIONS] {}\n", command->summary,
                                       command->name, command->words);
  for (const auto& listed : command == nullptr ? commands() : std::span<const Command>())
    help += fmt::format("  {:<10}{}\n", listed.name, listed.summary);
  help += "\nOptions, before or after the command:\n";
  for (const auto& flag : flags_of(command)) {
    const auto& option = *std::ranges::find(options, flag, &Option::flag);
    help += fmt::format("  --{:<22}{}\n", flag + " " + option.value_name, option.help);
  }
  return help +
         (command == nullptr ? "\n`overrun COMMAND --help` lists a command's own options.\n" : "");
}

}  // namespace

// All options belong to one parser, so that each may stand before or after the command.
const Command* parse(const Names& line, Arguments& arguments, std::ostream& out) {
  const auto options = options_of(arguments);
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  const auto* wants_help = parser.add_flag("-h,--help");
  const auto* wants_version = parser.add_flag("--version");
  for (const auto& option : options) {
    if (option.value_name.empty()) {
      parser.add_flag("--" + option.flag);
    } else {
      parser.add_option("--" + option.flag)
          ->expected(1)
          ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
          ->allow_extra_args(false);
    }
  }
  // CLI11 would split `[a,b]` even after `--`.
  const auto end_of_options = std::ranges::find(line, "--");
  try {
    parser.parse(Names(std::make_reverse_iterator(end_of_options), line.rend()));
  } catch (const CLI::ParseError& error) {
    throw UsageError("{}", error.what());
  }
  auto words = parser.remaining();
  for (const auto& word : words) {
    if (word.size() > 1 && word.starts_with('-'))
      throw UsageError("there is no option {}; see overrun --help", word.substr(0, word.find('=')));
  }
  if (end_of_options != line.end()) words.insert(words.end(), end_of_options + 1, line.end());

  const auto found =
      std::ranges::find(commands(), words.empty() ? "" : words.front(), &Command::name);
  const auto* command = found == commands().end() ? nullptr : &*found;
  if (wants_help->count() > 0 || wants_version->count() > 0) {
    out << (wants_version->count() > 0 ? "overrun " OVERRUN_VERSION "\n"
                                       : help_text(command, options));
    return nullptr;
  }
  if (words.empty()) throw UsageError("a command is needed; see overrun --help");
  if (command == nullptr)
    throw UsageError("there is no command '{}'; see overrun --help", shortened(words.front(), 30));
  arguments.words.assign(words.begin() + 1, words.end());
  if (command->words.empty() && !arguments.words.empty())
    throw UsageError("{} takes only options, but got '{}'", command->name, arguments.words.front());

  for (const auto& option : options) {
    for (const auto& value : parser.get_option("--" + option.flag)->results()) {
      if (!has(flags_of(command), option.flag))
        throw UsageError("{0} has no option --{1}; see overrun {0} --help", command->name,
                         option.flag);
      try {
        option.take(value);
      } catch (const UsageError& error) {
        throw UsageError("--{} {}, not '{}'", option.flag, error.what(), value);
      }
    }
  }
  if (arguments.filter.to && arguments.filter.from > arguments.filter.to)
    throw UsageError("--from is after --to");
  return command;
}

}  // namespace overrun::cli
