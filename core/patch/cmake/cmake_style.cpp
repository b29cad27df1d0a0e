#include "patch/cmake/cmake_style.hpp"

#include "frameworks/frameworks.hpp"
#include "patch/cmake_script.hpp"
#include "patch/text_edit.hpp"

#include <algorithm>

namespace overrun {
namespace {

const std::string top_file = "CMakeLists.txt";

std::string script_name(const std::string& build) {
  auto name = build;
  std::ranges::replace_if(
      name, [](char c) { return !is_word_char(c) && c != '-' && c != '.'; }, '_');
  // Two builds must never share a script.
  return (name == build && name.size() < 200
              ? name
              : name.substr(0, 100) + "-" + digest(build).substr(0, 8)) +
         ".cmake";
}

/// ctest reads a folder's scripts before that folder's tests, so only the last one reaches all.
void add_folder_last(Checkout& checkout) {
  auto text = checkout.read(top_file);
  if (!text) throw InDoubt("the checkout has no {} at its top", top_file);
  const CmakeCommand* ours = nullptr;
  const CmakeCommand* last = nullptr;
  const auto commands = parse_cmake(*text, top_file);
  for (const auto& command : commands) {
    if (command.name != "add_subdirectory") continue;
    last = &command;
    if (command.argument(0) == overrides_folder) ours = &command;
  }
  if (ours != nullptr && ours == last) return;
  if (ours != nullptr) text->erase(ours->begin, ours->end - ours->begin);
  append_block(*text, fmt::format("# Test settings for single builds. This must stay the last "
                                  "add_subdirectory.\nadd_subdirectory({})\n",
                                  overrides_folder));
  checkout.write(top_file, std::move(*text));
}

void hook_script(const std::string& build, StyleContext& context) {
  const auto path = fmt::format("{}/CMakeLists.txt", overrides_folder);
  auto text = context.checkout.read(path).value_or(
      "# ctest reads each script that is named here after all tests are defined.\n");
  const auto script = "${CMAKE_CURRENT_SOURCE_DIR}/" + script_name(build);
  for (const auto& command : parse_cmake(text, path)) {
    if (std::ranges::count(command.arguments, script, &CmakeArgument::value) > 0) return;
  }
  append_block(text, fmt::format("if({})\n  set_property(DIRECTORY APPEND PROPERTY "
                                 "TEST_INCLUDE_FILES\n    \"{}\")\nendif()\n",
                                 build_condition(build, context), script));
  context.checkout.write(path, std::move(text));
}

std::pair<std::string, std::string> property_for(const PatchItem& item,
                                                 std::optional<std::string_view> present) {
  constexpr std::string_view set_filter = "GTEST_FILTER=set:";
  switch (item.change.action()) {
    case Action::disable_test: return {"DISABLED", "TRUE"};
    case Action::run_serial: return {"RUN_SERIAL", "TRUE"};
    case Action::raise_limit:
      return {"TIMEOUT", fmt::format("{}", item.change.as<RaiseLimit>()->new_limit)};
    default: break;
  }
  const auto filter = present && present->starts_with(set_filter)
                          ? std::string(present->substr(set_filter.size()))
                          : filter_in_force(item);
  return {
      "ENVIRONMENT_MODIFICATION",
      std::string(set_filter) + changed_filter(framework_of(item), filter, item.change.cases())};
}

}  // namespace

std::string build_condition(const std::string& build, StyleContext& context) {
  if (const auto& stated = context.builds.at(build).rule.cmake_condition; !stated.empty())
    return stated;
  if (context.builds.size() == 1) {
    context.warnings.push_back(fmt::format(
        "{} is the only build known, so the patch applies to every build of this checkout; "
        "cmake_condition in the policy narrows that",
        build));
    return "TRUE";
  }
  context.warnings.push_back(fmt::format(
      "The patch takes effect where CMake's BUILDNAME is {}; configure with -DBUILDNAME, "
      "or give cmake_condition in the policy",
      build));
  return "BUILDNAME STREQUAL " + cmake_literal(build);
}

void write_cmake(const PatchItem& item, StyleContext& context) {
  const auto& change = item.change;
  if (change.action() == Action::split) return write_shards(item, context);
  if (change.scope() == Scope::cases) {
    if (framework_of(item).id() != Framework::gtest)
      throw Inexpressible("no test property passes an argument to a Teuchos test");
    if (filter_in_command(item.advice->invocation.command))
      return write_filter_argument(item, context);
    if (!item.advice->invocation.filter.empty() && item.advice->invocation.command.empty()) {
      throw Inexpressible(
          "it ran with a filter, and no output shows its command, where a filter would beat the "
          "patch; import a Test.xml or a ctest -V log");
    }
  }
  const auto path = fmt::format("{}/{}", overrides_folder, script_name(change.build));
  auto text = context.checkout.read(path).value_or("");
  const auto property = property_for(item, std::nullopt).first;
  const auto commands = parse_cmake(text, path);
  const auto present =
      std::find_if(commands.rbegin(), commands.rend(), [&](const CmakeCommand& command) {
        return command.name == "set_tests_properties" && command.arguments.size() == 4 &&
               command.argument(0) == change.test && command.argument(2) == property;
      });
  if (present == commands.rend()) {
    append_block(text, fmt::format("{}set_tests_properties({} PROPERTIES\n  {} \"{}\")\n",
                                   context.comment, cmake_literal(change.test), property,
                                   property_for(item, std::nullopt).second));
  } else if (const auto value = property_for(item, present->argument(3)).second;
             value != present->argument(3)) {
    const auto& argument = present->arguments[3];
    text.replace(argument.begin, argument.end - argument.begin, '"' + value + '"');
    insert_above(text, present->begin, context.comment);
  }
  if (change.scope() == Scope::cases)
    context.warnings.emplace_back(
        "ENVIRONMENT_MODIFICATION needs CTest 3.22 or later, run from the top of the build folder");
  add_folder_last(context.checkout);
  hook_script(change.build, context);
  context.checkout.write(path, std::move(text));
}

}  // namespace overrun
