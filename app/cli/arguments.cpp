#include "cli/help.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <ostream>

namespace overrun::cli {
namespace {

const Command* command_named(std::string_view name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  return found == commands().end() ? nullptr : &*found;
}

class HelpFormatter : public CLI::FormatterBase {
 public:
  explicit HelpFormatter(const std::vector<Option>& options) : options_(options) {}

  std::string make_help(const CLI::App* app, std::string /*name*/,
                        CLI::AppFormatMode /*mode*/) const override {
    const auto* command = command_named(app->get_name());
    return command == nullptr ? overview_help() : command_help(*command, options_);
  }

 private:
  const std::vector<Option>& options_;
};

CLI::Option* declare(CLI::App& app, const Option& option) {
  const auto name = "--" + option.flag;
  if (option.value_name.empty()) return app.add_flag(name)->each(option.value.store);
  const auto validate = [problem_with = option.value.problem](const std::string& value) {
    auto problem = problem_with(value);
    if (!problem.empty()) problem += ", not '" + value + "'";
    return problem;
  };
  return app
      .add_option(name)

      ->type_name(option.value_name)
      ->expected(1)
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->check(validate)
      ->each(option.value.store);
}

void refuse_unknown_options(const Names& words) {
  for (const auto& word : words) {
    if (word.size() > 1 && word.starts_with('-'))
      throw UsageError("there is no option {}; see overrun --help", word.substr(0, word.find('=')));
  }
}

[[noreturn]] void refuse_command(const std::string& word) {
  throw UsageError("there is no command '{}'; see overrun --help", shortened(word, 30));
}

void declare_commands(CLI::App& parser, const std::vector<Option>& options) {
  parser.formatter(std::make_shared<HelpFormatter>(options));

  parser.set_help_flag("-h,--help", "Print this help");
  parser.set_version_flag("--version", "overrun " OVERRUN_VERSION, "Print the version");
  parser.require_subcommand(0, 1)->fallthrough()->allow_extras();

  // Any option may stand before the command, so the top level takes them all. Plain words are not
  // declared as positionals, because CLI11 would split one such as `[a,b]`.
  for (const auto& option : options) declare(parser, option);
  for (const auto& command : commands()) {
    auto* app = parser.add_subcommand(std::string(command.name));
    for (const auto& flags : {own_flags(command), global_flags()}) {
      for (const auto& flag : flags)
        declare(*app, *std::ranges::find(options, flag, &Option::flag));
    }
    // The command must be the first plain word.
    app->preparse_callback([&parser](std::size_t) {
      const auto earlier_words = parser.remaining();
      refuse_unknown_options(earlier_words);
      if (!earlier_words.empty()) refuse_command(earlier_words.front());
    });
  }
}

/// False after printing the help or the version.
bool run_parser(CLI::App& parser, const Names& words, std::ostream& out) {
  try {
    parser.parse(Names(words.rbegin(), words.rend()));
  } catch (const CLI::Success& request) {
    parser.exit(request, out);
    return false;
  } catch (const CLI::ValidationError& error) {
    // CLI11 puts a colon after the flag, but our problems continue its sentence.
    std::string message = error.what();
    throw UsageError("{}", message.erase(message.find(':'), 1));
  } catch (const CLI::ParseError& error) {
    throw UsageError("{}", error.what());
  }
  return true;
}

void refuse_options_of_other_commands(const CLI::App& parser, const std::vector<Option>& options,
                                      const Command& command) {
  for (const auto& option : options) {
    if (parser.count("--" + option.flag) > 0 && !has(global_flags(), option.flag) &&
        !has(own_flags(command), option.flag))
      throw UsageError("{0} has no option --{1}; see overrun {0} --help", command.name,
                       option.flag);
  }
}

}  // namespace

const Command* parse(const Names& line, Arguments& arguments, std::ostream& out) {
  const auto options = options_of(arguments);
  CLI::App parser("", "overrun");
  declare_commands(parser, options);

  // What follows `--` is passed on untouched, so CLI11 never sees it.
  const auto end_of_options = std::ranges::find(line, "--");
  if (!run_parser(parser, {line.begin(), end_of_options}, out)) return nullptr;
  auto words = parser.remaining(true);
  refuse_unknown_options(words);
  if (end_of_options != line.end()) words.insert(words.end(), end_of_options + 1, line.end());

  // The command itself may follow `--`.
  if (const auto chosen = parser.get_subcommands(); !chosen.empty())
    words.insert(words.begin(), chosen.front()->get_name());
  if (words.empty())
    throw UsageError(
        "a command is needed; see overrun --help, or begin with overrun --sample advise");
  const auto* command = command_named(words.front());
  if (command == nullptr) refuse_command(words.front());

  arguments.words.assign(words.begin() + 1, words.end());
  if (command->words.empty() && !arguments.words.empty())
    throw UsageError("{} takes only options, but got '{}'", command->name, arguments.words.front());
  refuse_options_of_other_commands(parser, options, *command);
  if (arguments.filter.to && arguments.filter.from > arguments.filter.to)
    throw UsageError("--from is after --to");
  return command;
}

}  // namespace overrun::cli
