#include "patch/cmake/older_patches.hpp"

#include "frameworks/gtest/gtest_filter.hpp"
#include "patch/cmake/rules_file.hpp"
#include "patch/text_edit.hpp"

namespace overrun {
namespace {

constexpr std::string_view sets_filter = "GTEST_FILTER=set:";

/// A CMake file of the checkout, parsed.
struct Script {
  std::string path;
  std::string text;
  std::vector<CmakeCommand> commands;

  Script(const Checkout& checkout, std::string file)
      : path(std::move(file)),
        text(checkout.read(path).value_or("")),
        commands(parse_cmake(text, path)) {}

  /// What stands between the brackets of an `if`. Empty for another command.
  std::string condition_at(std::size_t index) const {
    const auto& command = commands[index];
    if (command.name != "if") return "";
    const auto open = text.find('(', command.begin) + 1;
    return std::string(trim(std::string_view(text).substr(open, command.end - 1 - open)));
  }
};

std::string older_script_name(const std::string& build) {
  constexpr std::size_t longest_name = 200;
  constexpr std::size_t kept_of_long_name = 100;
  constexpr std::size_t digest_digits = 8;
  auto name = build;
  std::ranges::replace_if(
      name, [](char c) { return !is_word_char(c) && c != '-' && c != '.'; }, '_');
  if (name == build && name.size() < longest_name) return name + ".cmake";
  return name.substr(0, kept_of_long_name) + "-" + digest(build).substr(0, digest_digits) +
         ".cmake";
}

std::string older_variable_name(std::string test) {
  std::ranges::replace_if(
      test, [](char c) { return !is_word_char(c); }, '_');
  return test + "_GTEST_FILTER";
}

/// How a condition of an older patch stands to a build.
enum class Reach { other_build, only_with_buildname, this_build, every_build };

Reach reach_of(const std::string& condition, const std::string& build,
               const StyleContext& context) {
  if (condition == "TRUE") return Reach::every_build;
  if (!condition.empty() && condition == context.builds.at(build).rule.cmake_condition)
    return Reach::this_build;
  if (condition == "BUILDNAME STREQUAL " + cmake_literal(build)) return Reach::only_with_buildname;
  return Reach::other_build;
}

/// Whether ctest reads the build's own script even where BUILDNAME is not set.
bool script_surely_holds(const std::string& build, const StyleContext& context) {
  const Script hooks(context.checkout, fmt::format("{}/CMakeLists.txt", overrides_folder));
  for (std::size_t i = 1; i < hooks.commands.size(); ++i) {
    if (!hooks.commands[i].arguments.empty() &&
        hooks.commands[i].arguments.back().value.ends_with("/" + older_script_name(build))) {
      const auto reach = reach_of(hooks.condition_at(i - 1), build, context);
      return reach == Reach::this_build || reach == Reach::every_build;
    }
  }
  return false;
}

Script script_of(const Change& change, const StyleContext& context) {
  return {context.checkout,
          fmt::format("{}/{}", overrides_folder, older_script_name(change.build))};
}

const CmakeCommand* find_property(const Script& script, const std::string& test,
                                  std::string_view name) {
  const CmakeCommand* last = nullptr;
  for (const auto& command : script.commands) {
    if (command.name == "set_tests_properties" && command.arguments.size() == 4 &&
        command.argument(0) == test && command.argument(2) == name)
      last = &command;
  }
  return last;
}

/// Moves what it must from an older filter to `left`, and returns what remains of the filter.
GtestFilter take_from_filter(std::string_view text, bool surely_holds, ChangeCases& left) {
  GtestFilter filter(text);
  if (surely_holds) {
    std::erase_if(left.disable, [&](const std::string& name) { return !filter.runs(name); });
  } else {
    for (const auto& name : left.disable) filter.put_back(name);
  }
  for (const auto& name : Names(left.enable)) {
    if (!filter.can_put_back(name)) continue;
    filter.put_back(name);
    std::erase(left.enable, name);
  }
  return filter;
}

void replace_argument(Script& script, const CmakeArgument& argument, const std::string& value) {
  script.text.replace(argument.begin, argument.end - argument.begin, '"' + value + '"');
}

void take_from_script(const Change& change, ChangeCases& left, StyleContext& context) {
  auto script = script_of(change, context);
  const auto* entry = find_property(script, change.test, "ENVIRONMENT_MODIFICATION");
  if (entry == nullptr || !entry->argument(3).starts_with(sets_filter)) return;
  const auto before = entry->argument(3).substr(sets_filter.size());
  const auto after = take_from_filter(before, script_surely_holds(change.build, context), left);
  if (after.text() == GtestFilter(before).text()) return;
  if (after.excluded().empty()) {
    erase_lines(script.text, entry->comment_begin, entry->end);
  } else {
    replace_argument(script, entry->arguments[3], std::string(sets_filter) + after.text());
  }
  context.checkout.write(script.path, script.text);
}

/// The entry is `if(...) set(<test>_GTEST_FILTER "...") endif()`.
void take_from_variable(const Change& change, ChangeCases& left, StyleContext& context) {
  const auto variable = older_variable_name(change.test);
  for (const auto& path : context.checkout.find_holding("", "CMakeLists.txt", "GTEST_")) {
    if (!contains(*context.checkout.read(path), variable)) continue;
    Script script(context.checkout, path);
    for (std::size_t i = 1; i + 1 < script.commands.size(); ++i) {
      const auto& command = script.commands[i];
      const auto reach = reach_of(script.condition_at(i - 1), change.build, context);
      if (command.name != "set" || command.argument(0) != variable ||
          command.arguments.size() != 2 || reach == Reach::other_build)
        continue;
      const auto after =
          take_from_filter(command.argument(1), reach != Reach::only_with_buildname, left);
      if (after.text() == GtestFilter(command.argument(1)).text()) break;
      // The variable's first value may exclude cases too, so the entry stays even when it is empty.
      replace_argument(script, command.arguments[1], after.text());
      context.checkout.write(path, script.text);
      break;
    }
  }
}

/// Calls `visit(script, index, reach)` for each `if((...) AND TEST <test>)` that starts older
/// shards. It stops looking at a script once `visit` returns true.
void visit_shard_blocks(const std::string& test, const std::string& build,
                        const StyleContext& context,
                        const std::function<bool(Script&, std::size_t, Reach)>& visit) {
  const auto ending = ") AND TEST " + cmake_literal(test);
  for (const auto& path : context.checkout.find_holding("", "CMakeLists.txt", "GTEST_")) {
    if (!contains(*context.checkout.read(path), ending)) continue;
    Script script(context.checkout, path);
    for (std::size_t i = 0; i < script.commands.size(); ++i) {
      const auto condition = script.condition_at(i);
      if (!condition.starts_with('(') || !condition.ends_with(ending) ||
          script.commands[i].block_begin)
        continue;
      const auto inner = condition.substr(1, condition.size() - ending.size() - 1);
      if (visit(script, i, reach_of(inner, build, context))) break;
    }
  }
}

}  // namespace

ChangeCases take_over_cases(const PatchItem& item, const ChangeCases& cases,
                            StyleContext& context) {
  auto left = cases;
  take_from_script(item.change, left, context);
  take_from_variable(item.change, left, context);
  return left;
}

bool take_over_property(const PatchItem& item, const std::string& name, const std::string& value,
                        StyleContext& context) {
  auto script = script_of(item.change, context);
  const auto* entry = find_property(script, item.change.test, name);
  if (entry == nullptr) return false;
  if (entry->argument(3) == value && script_surely_holds(item.change.build, context)) return true;
  erase_lines(script.text, entry->comment_begin, entry->end);
  context.checkout.write(script.path, script.text);
  return false;
}

OlderShards find_older_shards(const std::string& test, const std::string& build,
                              const StyleContext& context) {
  OlderShards found;
  visit_shard_blocks(test, build, context,
                     [&](Script& /*script*/, std::size_t /*index*/, Reach reach) {
                       found.in_this_build |= reach != Reach::other_build;
                       found.in_every_build |= reach == Reach::every_build;
                       found.in_other_builds |= reach == Reach::other_build;
                       return false;
                     });
  return found;
}

void remove_older_shards(const std::string& test, const std::string& build, StyleContext& context) {
  visit_shard_blocks(test, build, context, [&](Script& script, std::size_t index, Reach reach) {
    if (reach == Reach::other_build) return false;
    const auto& start = script.commands[index];
    auto last = index;
    while (last + 1 < script.commands.size() &&
           script.commands[last + 1].block_begin == start.begin)
      ++last;
    erase_lines(script.text, start.comment_begin, script.commands[last].end);
    context.checkout.write(script.path, script.text);
    return true;
  });
}

}  // namespace overrun
