#include "patch/cmake/cmake_style.hpp"
#include "patch/cmake_script.hpp"
#include "patch/text_edit.hpp"

#include <algorithm>

namespace overrun {
namespace {

struct Definition {
  std::string path;
  std::string text;
  std::vector<CmakeCommand> commands;
  CmakeCommand add_test;
  std::size_t name_index = 0;
};

/// The one add_test call that spells the test's name out.
Definition find_definition(const Checkout& checkout, const std::string& test,
                           std::string_view why) {
  std::vector<Definition> found;
  for (const auto& path : checkout.find("", "CMakeLists.txt")) {
    const auto text = checkout.read(path).value_or("");
    if (!contains(text, test)) continue;
    const auto commands = parse_cmake(text, path);
    for (const auto& command : commands) {
      const std::size_t name_index = command.argument(0) == "NAME" ? 1 : 0;
      if (command.name == "add_test" && command.argument(name_index) == test)
        found.push_back({path, text, commands, command, name_index});
    }
  }
  if (found.size() != 1) {
    throw Inexpressible("{}, and {} add_test call in the checkout spells out its name", why,
                        found.empty() ? "no" : "more than one");
  }
  return std::move(found.front());
}

std::string variable_for(const std::string& test) {
  auto name = test;
  std::ranges::replace_if(
      name, [](char c) { return !is_word_char(c); }, '_');
  return name + "_GTEST_FILTER";
}

/// The command that directly follows `if(condition)` and satisfies `is_wanted`.
template <typename IsWanted>
const CmakeCommand* guarded_by(const Definition& definition, const std::string& condition,
                               IsWanted is_wanted) {
  for (std::size_t i = 1; i < definition.commands.size(); ++i) {
    const auto& guard = definition.commands[i - 1];
    const bool fits =
        definition.text.substr(guard.begin, guard.end - guard.begin) == "if(" + condition + ")";
    if (fits && is_wanted(definition.commands[i])) return &definition.commands[i];
  }
  return nullptr;
}

}  // namespace

// The flag's value becomes a variable, which each patched build overrides.
void write_filter_argument(const PatchItem& item, StyleContext& context) {
  constexpr std::string_view why = "its command has --gtest_filter, which beats any test property";
  auto definition = find_definition(context.checkout, item.change.test, why);
  auto& text = definition.text;
  const auto& arguments = definition.add_test.arguments;
  const auto flag = std::find_if(arguments.rbegin(), arguments.rend(), [](const CmakeArgument& a) {
    return a.value.starts_with(gtest_filter_flag);
  });
  if (flag == arguments.rend())
    throw Inexpressible("{}, and its add_test call does not spell that out", why);
  const auto variable = variable_for(item.change.test);
  const auto reference = "${" + variable + "}";
  const auto condition = build_condition(item.change.build, context);
  const auto* present = guarded_by(definition, condition, [&](const CmakeCommand& c) {
    return c.name == "set" && c.argument(0) == variable && c.arguments.size() == 2;
  });
  const auto value =
      changed_filter(framework_of(item),
                     present != nullptr ? std::string(present->argument(1)) : filter_in_force(item),
                     item.change.cases());
  if (present != nullptr) {
    if (present->argument(1) == value) return;
    text.replace(present->arguments[1].begin,
                 present->arguments[1].end - present->arguments[1].begin, '"' + value + '"');
    insert_above(text, present->begin, context.comment);
  } else {
    auto block = fmt::format("{}if({})\n  set({} \"{}\")\nendif()\n", context.comment, condition,
                             variable, value);
    if (auto original = flag->value.substr(gtest_filter_flag.size()); original != reference) {
      if (original.starts_with('"')) original = replace_all(original, "\"", "");
      block.insert(0, fmt::format("set({} \"{}\")\n", variable, original));
      text.replace(flag->begin, flag->end - flag->begin,
                   fmt::format("\"{}{}\"", gtest_filter_flag, reference));
    }
    insert_above(text, definition.add_test.begin, block);
  }
  context.checkout.write(definition.path, std::move(text));
}

// The copies go at the end of the file, where the test's properties are final.
void write_shards(const PatchItem& item, StyleContext& context) {
  const auto& change = item.change;
  auto definition =
      find_definition(context.checkout, change.test, "shards need a copy of its command");
  const auto& call = definition.add_test;
  const auto condition = fmt::format("({}) AND TEST {}", build_condition(change.build, context),
                                     cmake_literal(change.test));
  if (guarded_by(definition, condition, [](const CmakeCommand&) { return true; }) != nullptr) {
    if (contains(definition.text, fmt::format("GTEST_TOTAL_SHARDS={} ", change.as<Split>()->parts)))
      return;
    throw Inexpressible("it is already split in {}; raise the number of shards there",
                        definition.path);
  }
  const auto& name = call.arguments[definition.name_index];
  const auto rest = replace_all(
      std::string_view(definition.text).substr(name.end, call.end - name.end), "\r\n", "\n");
  const bool changes_later =
      std::ranges::any_of(definition.commands, [&](const CmakeCommand& later) {
        return later.begin > call.begin &&
               contains(rest, fmt::format("${{{}}}", later.argument(later.name == "list" ? 1 : 0)));
      });
  if (changes_later)
    throw Inexpressible("its command uses a variable that changes later in {}", definition.path);

  const auto test = cmake_literal(change.test);
  auto block = fmt::format("{}if({})\n", context.comment, condition);
  for (int shard = 1; shard < change.as<Split>()->parts; ++shard) {
    const auto copy = cmake_literal(fmt::format("{}_shard{}", change.test, shard + 1));
    block += fmt::format(
        "  add_test({0}{1}{2}\n"
        "  foreach(property TIMEOUT ENVIRONMENT ENVIRONMENT_MODIFICATION WORKING_DIRECTORY LABELS\n"
        "      PROCESSORS RUN_SERIAL RESOURCE_LOCK RESOURCE_GROUPS DEPENDS FIXTURES_REQUIRED\n"
        "      PASS_REGULAR_EXPRESSION FAIL_REGULAR_EXPRESSION SKIP_RETURN_CODE)\n"
        "    get_property(is_set TEST {3} PROPERTY ${{property}} SET)\n"
        "    get_property(value TEST {3} PROPERTY ${{property}})\n"
        "    if(is_set)\n"
        "      set_property(TEST {1} PROPERTY ${{property}} \"${{value}}\")\n"
        "    endif()\n"
        "  endforeach()\n"
        "  set_property(TEST {1} APPEND PROPERTY ENVIRONMENT\n"
        "    GTEST_TOTAL_SHARDS={4} GTEST_SHARD_INDEX={5})\n",
        definition.name_index == 1 ? "NAME " : "", copy, rest, test, change.as<Split>()->parts,
        shard);
  }
  block += fmt::format(
      "  set_property(TEST {} APPEND PROPERTY ENVIRONMENT\n    GTEST_TOTAL_SHARDS={} "
      "GTEST_SHARD_INDEX=0)\nendif()\n",
      test, change.as<Split>()->parts);
  append_block(definition.text, block);
  context.checkout.write(definition.path, std::move(definition.text));
}

}  // namespace overrun
