#include "patch/tribits/atdm_style.hpp"

#include "base/input_limits.hpp"
#include "base/pattern.hpp"
#include "frameworks/frameworks.hpp"
#include "patch/cmake_script.hpp"
#include "patch/text_edit.hpp"
#include "patch/tribits/atdm_files.hpp"
#include "patch/tribits/variables.hpp"

#include <algorithm>

namespace overrun {
namespace {

/// How a call fares against others that set the same variable.
enum class Strength {
  first_wins,  // a cache entry without FORCE
  forced,
  plain,  // a normal variable, which hides the cache
};

struct Setter {
  std::string file;
  CmakeCommand command;
  Strength strength = Strength::first_wins;
  bool conditional = false;
  /// Where the build's own file reaches it, by itself or by an include. Empty for files read later.
  std::optional<std::size_t> reached_at;
  std::size_t value_count = 1;  // `set` may spread a list over several arguments

  std::string value() const {
    Names parts;
    for (std::size_t i = 1; i <= value_count; ++i) parts.emplace_back(command.argument(i));
    return join(parts, ";");
  }
};

std::optional<Setter> as_setter(const CmakeCommand& command) {
  if (command.arguments.size() < 2) return std::nullopt;
  Setter setter{.command = command};
  if (command.name == "atdm_set_cache_force") {
    setter.strength = Strength::forced;
  } else if (command.name == "set") {
    const auto cache = std::ranges::find(command.arguments, "CACHE", &CmakeArgument::value);
    setter.value_count =
        std::max<std::size_t>(static_cast<std::size_t>(cache - command.arguments.begin()), 2) - 1;
    if (cache == command.arguments.end()) setter.strength = Strength::plain;
    if (command.arguments.back().value == "FORCE") setter.strength = Strength::forced;
  } else if (command.name != "atdm_set_cache" && command.name != "atdm_set_enable") {
    return std::nullopt;
  }
  return setter;
}

/// Follows a build's files in the order in which CMake reads them.
class SetterSearch {
 public:
  SetterSearch(StyleContext& context, const std::string& own_file, const std::string& variable)
      : context_(context), variable_(variable) {
    read(own_file, true, false, std::nullopt);
    read((Path(own_file).parent_path() / "Tweaks.cmake").generic_string(), false, false,
         std::nullopt);
    read(std::string(atdm_folder) + "/ATDMDisables.cmake", false, false, std::nullopt);
  }

  std::vector<Setter> setters;
  std::optional<std::size_t> first_include;  // in the build's own file
  Names includes;

 private:
  void read(const std::string& file, bool is_own, bool conditional,
            std::optional<std::size_t> reached_at) {
    const auto text = has(visited_, file) ? std::nullopt : context_.checkout.read(file);
    if (!text) return;
    visited_.push_back(file);
    for (const auto& command : parse_cmake(*text, file)) {
      const auto at =
          is_own ? std::optional(command.block_begin.value_or(command.begin)) : reached_at;
      const bool maybe = conditional || command.block_begin;
      if (command.name == "include") {
        if (is_own && !first_include) first_include = at;
        follow_include(file, command, maybe, at);
        continue;
      }
      auto setter = as_setter(command);
      if (!setter || command.argument(0) != variable_) continue;
      setter->file = file;
      setter->conditional = maybe;
      setter->reached_at = at;
      setters.push_back(std::move(*setter));
    }
  }

  void follow_include(const std::string& file, const CmakeCommand& command, bool conditional,
                      std::optional<std::size_t> reached_at) {
    const auto folder = Path(file).parent_path().generic_string();
    const auto path = replace_all(command.argument(0), "${CMAKE_CURRENT_LIST_DIR}",
                                  folder.empty() ? "." : folder);
    if (path == command.argument(0) || contains(path, "${")) {
      if (reached_at)
        context_.warnings.push_back(
            fmt::format("{} includes {}, which was not followed", file, command.argument(0)));
      return;
    }
    const auto included = Path(path).lexically_normal().generic_string();
    includes.push_back(included);
    if (++depth_ > input_limits::nesting)
      throw PastLimit("{} nests includes deeper than the limit of {} levels", file,
                      input_limits::nesting);
    read(included, false, conditional, reached_at);
    --depth_;
  }

  StyleContext& context_;
  const std::string& variable_;
  Names visited_;
  int depth_ = 0;
};

const Setter* winner_of(const std::vector<Setter>& setters) {
  const Setter* winner = nullptr;
  for (const auto& setter : setters) {
    if (winner == nullptr ||
        (setter.strength != Strength::first_wins && setter.strength >= winner->strength))
      winner = &setter;
  }
  return winner;
}

/// The arguments that a new call must repeat, because it hides those of `winner`.
std::string inherited_arguments(const Setter* winner, const PatchItem& item,
                                StyleContext& context) {
  if (winner == nullptr) return "";
  if (!winner->conditional) return winner->value();
  // What the test last ran with tells whether the condition holds.
  const auto arguments = split(winner->value(), ";");
  const auto& invocation = item.advice->invocation;
  const auto is_filter = [&](const std::string& argument) {
    return argument.starts_with(framework_of(item).filter_flag());
  };
  if (invocation.command.empty() && !std::ranges::all_of(arguments, is_filter)) {
    throw Inexpressible(
        "{} gives it arguments inside a condition, and no output shows whether that holds",
        winner->file);
  }
  context.warnings.push_back(fmt::format(
      "{} sets {} inside a condition; the new call hides that, and repeats what {} last ran with",
      winner->file, winner->command.argument(0), item.change.build));
  const auto was_used = [&](const std::string& argument) {
    return is_filter(argument) ? filter_in_command(argument) == invocation.filter
                               : contains(invocation.command, argument);
  };
  return std::ranges::all_of(arguments, was_used) ? winner->value() : "";
}

/// Cases are also disabled for being broken, which no timing shows.
void refuse_to_restore_broken(const Setter& setter, const Checkout& checkout) {
  static const Pattern trouble(
      R"((?i)\b(segfault|segv|crash|fail|hang|race|random|flaky|broken|abort|wrong)\w*)");
  const auto text = checkout.read(setter.file).value_or("");
  const auto begin = setter.command.comment_begin;
  if (std::string word; trouble.find(text.substr(begin, setter.command.begin - begin), &word)) {
    throw Inexpressible(
        "the comment in {} says '{}', so the cases may be off for more than their time",
        setter.file, word);
  }
}

std::string call_text(const TribitsSetting& setting, const std::string& value, Strength strength) {
  if (strength == Strength::plain) return fmt::format("SET({} \"{}\")\n", setting.variable, value);
  if (strength == Strength::first_wins && !setting.is_list)
    return fmt::format("ATDM_SET_ENABLE({} {})\n", setting.variable, value);
  return fmt::format("ATDM_SET_CACHE{}({}\n  \"{}\"\n  CACHE {} )\n",
                     strength == Strength::forced ? "_FORCE" : "", setting.variable, value,
                     setting.is_list ? "STRING" : "BOOL");
}

void warn_of_other_builds(const std::string& file, const std::string& build,
                          StyleContext& context) {
  Names others;
  StyleContext quiet{context.checkout, context.cmake, context.builds};
  for (const auto& [name, info] : context.builds) {
    try {
      const auto theirs = name == build ? "" : tweaks_file_of(info, context.checkout);
      if (!theirs.empty() &&
          (theirs == file || has(SetterSearch(quiet, theirs, "").includes, file)))
        others.push_back(name);
    } catch (const Error&) {
      continue;  // that build's file is its own question
    }
  }
  context.also_reached = others;
  if (!others.empty())
    context.warnings.push_back(fmt::format("{} also serves {}", file, join(others, ", ")));
}

bool is_on(const std::string& value) {
  return has({"ON", "TRUE", "YES", "Y", "1"}, upper(value));
}

}  // namespace

void write_atdm(const PatchItem& item, StyleContext& context) {
  const auto setting = tribits_setting(item, context);
  const auto file = tweaks_file_of(context.builds.at(item.change.build), context.checkout);
  if (item.change.as<RunAlone>() != nullptr && has_early_name(file) &&
      context.checkout.list("cmake/tribits/core").empty()) {
    throw Inexpressible("tweak files were named like {} before TriBITS read <test>_SET_RUN_SERIAL",
                        Path(file).filename().string());
  }
  const auto disabling = SetterSearch(context, file, item.change.test + "_DISABLE").setters;
  if (const auto* off = winner_of(disabling);
      off != nullptr && !off->conditional && is_on(off->value())) {
    if (item.change.as<DisableTest>() != nullptr) return;
    throw Inexpressible("{} already disables the whole test", off->file);
  }

  const SetterSearch search(context, file, setting.variable);
  const auto* winner = winner_of(search.setters);
  const auto value = setting.is_list
                         ? changed_arguments(inherited_arguments(winner, item, context), item)
                         : setting.value;
  if (winner != nullptr && !winner->conditional &&
      (setting.is_list ? winner->value() == value : is_on(winner->value()) == is_on(value)))
    return;
  if (winner != nullptr && setting.is_list && contains(winner->value(), "${")) {
    throw Inexpressible("{} builds {} from other variables; edit it by hand", winner->file,
                        setting.variable);
  }

  if (winner != nullptr && item.change.action() == Action::watch)
    refuse_to_restore_broken(*winner, context.checkout);

  const auto present = context.checkout.read(file);
  auto text = present.value_or("");
  if (winner != nullptr && winner->file == file && !winner->conditional) {
    const auto& arguments = winner->command.arguments;
    text.replace(arguments[1].begin, arguments[winner->value_count].end - arguments[1].begin,
                 setting.is_list ? '"' + value + '"' : value);
    insert_above(text, winner->command.begin, context.comment);
  } else if (winner != nullptr && winner->strength != Strength::first_wins) {
    if (!winner->reached_at)
      throw Inexpressible("{} forces {} after the build's own file is read", winner->file,
                          setting.variable);
    append_block(text, context.comment + call_text(setting, value, winner->strength));
  } else {
    // The first set wins, so the call must stand above any other and above the includes.
    const auto block = context.comment + call_text(setting, value, Strength::first_wins);
    const auto at =
        std::min(search.first_include.value_or(text.size()),
                 winner != nullptr ? winner->reached_at.value_or(text.size()) : text.size());
    const auto commands = parse_cmake(text, file);
    const auto next = std::ranges::find(commands, at, &CmakeCommand::begin);
    if (next == commands.end()) {
      append_block(text, block);
    } else {
      insert_lines(text, next->comment_begin, block + "\n");
    }
  }
  if (!present)
    context.warnings.push_back(fmt::format(
        "{} is new; check that the configure log lists it under ATDM_TWEAKS_FILES", file));
  context.warnings.emplace_back(
      "An existing build tree keeps its old values: configure from scratch");
  warn_of_other_builds(file, item.change.build, context);
  context.checkout.write(file, std::move(text));
}

}  // namespace overrun
