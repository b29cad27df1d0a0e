#include "cli/help.hpp"

#include <algorithm>
#include <array>

namespace overrun::cli {
namespace {

/// For an option that means something else to this command than to most.
struct OwnMeaning {
  std::string_view command;
  std::string_view flag;
  std::string_view value_name;
  std::string_view help;
};

constexpr std::array own_meanings{
    OwnMeaning{"import", "build", "NAME", "The build, for files that do not say"},
    OwnMeaning{"import", "site", "NAME", "The site, for files that do not say"},
    OwnMeaning{"measure", "build", "NAME", "The dashboard's build that your folder resembles"},
    OwnMeaning{"measure", "case", "GLOB", "Only these cases"},
    OwnMeaning{"patch", "output", "FILE", "Save the patch there, and remember it for followup"},
    OwnMeaning{"replay", "budget", "SECONDS", "The time for each runner and size (15)"},
    OwnMeaning{"replay", "build", "NAME", "The build to file the result under"},
    OwnMeaning{"replay", "stall", "SECONDS", "Give up on a silent runner after this long (600)"},
    OwnMeaning{"replay", "test", "NAME", "The test to file the result under"},
    OwnMeaning{"runner", "name", "NAME", "The name of the runner that is built"},
    OwnMeaning{"trace", "budget", "SECONDS", "Stop the program after this long"}};

std::string option_line(const Command& command, const Option& option) {
  constexpr std::size_t help_column = 24;
  std::string_view value_name = option.value_name;
  std::string_view help = option.help;
  for (const auto& own : own_meanings) {
    if (own.command == command.name && own.flag == option.flag)
      std::tie(value_name, help) = std::tie(own.value_name, own.help);
  }
  return fmt::format("{:<{}} {}\n", fmt::format("  --{} {}", option.flag, value_name), help_column,
                     help);
}

std::string example_lines(std::string_view examples) {
  std::string lines;
  for (const auto& example : split(examples, "\n")) lines += "  $ overrun " + example + "\n";
  return lines;
}

}  // namespace

std::string overview_help() {
  std::string text =
      "Overrun finds the CTest tests that time out, and what to do about them.\n"
      "Usage: overrun COMMAND [OPTIONS]\n";
  std::string_view task;
  for (const auto& command : commands()) {
    if (command.task != task) {
      task = command.task;
      text += fmt::format("\n{}, as in: overrun {}\n", task, split(command.examples, "\n").back());
    }
    text += fmt::format("  {:<14}{}\n", command.name, command.summary);
  }
  return text +
         "\n`overrun COMMAND --help` has examples and options. To begin: overrun --sample advise\n"
         "  --sample      Work on the sample project\n"
         "  --cache FILE  Work on another cache\n"
         "  --version     Print the version\n";
}

std::string command_help(const Command& command, const std::vector<Option>& options) {
  auto text = fmt::format("{}.\nUsage: overrun {} [OPTIONS] {}", command.summary, command.name,
                          command.words);
  text = std::string(trim(text)) + "\n\n" + example_lines(command.examples);
  const auto unlisted = split(command.unlisted_flags, " ");
  for (const auto& flags : {own_flags(command), global_flags()}) {
    std::string lines;
    for (const auto& flag : flags) {
      if (!has(unlisted, flag))
        lines += option_line(command, *std::ranges::find(options, flag, &Option::flag));
    }
    if (!lines.empty()) text += "\n" + lines;
  }
  return text;
}

}  // namespace overrun::cli
