#include "patch/ini/ini_style.hpp"

#include "patch/ini/build_section.hpp"
#include "patch/text_edit.hpp"
#include "patch/tribits/variables.hpp"

#include <algorithm>

namespace overrun {
namespace {

/// Without FORCE the first set wins; with it, the last.
const IniLine* winner_of(const std::vector<const IniLine*>& lines, const std::string& variable) {
  const IniLine* winner = nullptr;
  for (const auto* line : lines) {
    if (line->variable == variable && line->cached && (winner == nullptr || line->forced))
      winner = line;
  }
  return winner;
}

}  // namespace

void write_ini(const PatchItem& item, StyleContext& context) {
  const auto setting = tribits_setting(item, context);
  const std::string path(config_specs_file);
  auto text = context.checkout.read(path);
  if (!text) throw InDoubt("the checkout has no {}", path);
  const IniFile file(*text);
  const auto& section = section_of(context.builds.at(item.change.build), file, context.checkout);
  const auto lines = file.expand(section);
  if (const auto* off = winner_of(lines, item.change.test + "_DISABLE");
      off != nullptr && upper(off->value) == "ON") {
    if (item.change.as<DisableTest>() != nullptr) return;
    throw Inexpressible("[{}] already disables the whole test", section.name);
  }
  const auto* winner = winner_of(lines, setting.variable);
  const auto present = winner != nullptr ? winner->value : "";
  const auto value = setting.is_list ? changed_arguments(present, item) : setting.value;
  if (winner != nullptr && winner->value == value) return;

  const auto written = setting.is_list ? '"' + value + '"' : value;
  if (std::ranges::any_of(section.lines, [&](const IniLine& line) { return &line == winner; })) {
    text->replace(winner->value_begin, winner->value_end - winner->value_begin,
                  (winner->value_begin == winner->value_end ? " " : "") + written);
    insert_above(*text, winner->value_begin, context.comment);
  } else {
    insert_lines(*text, section.end,
                 fmt::format("{}opt-set-cmake-var {} {} FORCE : {}\n", context.comment,
                             setting.variable, setting.is_list ? "STRING" : "BOOL", written));
  }
  const auto users = file.users_of(section);
  if (!users.empty())
    context.warnings.push_back(
        fmt::format("[{}] also serves [{}]", section.name, join(users, "], [")));
  for (const auto& [name, build] : context.builds) {
    try {
      const auto& theirs = section_of(build, file, context.checkout).name;
      if (name != item.change.build && (theirs == section.name || has(users, theirs)))
        context.also_reached.push_back(name);
    } catch (const InDoubt&) {
      continue;  // that build's section is its own question
    }
  }
  context.checkout.write(path, std::move(*text));
}

}  // namespace overrun
