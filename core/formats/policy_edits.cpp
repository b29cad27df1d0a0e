#include "formats/policy_edits.hpp"

#include "base/text.hpp"
#include "formats/toml_editor.hpp"

#include <fmt/core.h>

namespace overrun {
namespace {

std::string_view key_of(CaseList list) {
  if (list == CaseList::protect) return "protect";
  return "force";
}

/// Globs have no escapes, so `?` is the narrowest match for a `*` in a name.
std::string glob_for(const std::string& name) {
  return replace_all(name, "*", "?");
}

/// Whether the rule has nothing but its subject and empty lists.
bool sets_nothing(const toml::table& rule) {
  for (const auto& [key, value] : rule) {
    const bool is_empty_list = value.is_array() && value.as_array()->empty();
    if (key.str() != "match" && key.str() != "build" && !is_empty_list) return false;
  }
  return true;
}

/// Removes one mention of the case, and its rule if that was all it did. False if there is none.
bool remove_case_once(TomlEditor& file, const CaseInBuild& subject, CaseList list) {
  const auto rules = file.tables("test");
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const auto& rule = *rules[i];
    const auto* cases = rule[key_of(list)].as_array();
    if (cases == nullptr || rule["match"].value<std::string>() != glob_for(subject.test) ||
        rule["build"].value<std::string>() != glob_for(subject.build))
      continue;
    for (const auto& item : *cases) {
      if (item.value<std::string>() != glob_for(subject.name)) continue;
      file.remove_array_item(item);
      const auto& changed_rule = *file.tables("test").at(i);
      if (sets_nothing(changed_rule)) file.remove_table(changed_rule);
      return true;
    }
  }
  return false;
}

}  // namespace

std::string with_case_on_list(std::string policy_text, const CaseInBuild& subject,
                              std::optional<CaseList> list) {
  TomlEditor file(std::move(policy_text));
  for (const auto old_list : {CaseList::protect, CaseList::force}) {
    bool found = true;
    while (found) found = remove_case_once(file, subject, old_list);
  }
  if (list) {
    file.append_table(
        "test", {"match = " + toml_string(glob_for(subject.test)),
                 "build = " + toml_string(glob_for(subject.build)),
                 fmt::format("{} = [{}]", key_of(*list), toml_string(glob_for(subject.name)))});
  }
  return file.text();
}

std::string with_ini_section(std::string policy_text, const std::string& build,
                             const std::string& section) {
  TomlEditor file(std::move(policy_text));
  if (const auto rules = file.tables("build"); !rules.empty()) {
    const auto& last = *rules.back();
    const auto* old_value = last["ini_section"].node();
    if (old_value != nullptr && last["match"].value<std::string>() == glob_for(build)) {
      file.replace_value(*old_value, toml_string(section));
      return file.text();
    }
  }
  file.append_table("build", {"match = " + toml_string(glob_for(build)),
                              "ini_section = " + toml_string(section)});
  return file.text();
}

std::string with_facet(std::string policy_text, const std::string& build_glob,
                       const std::string& name, const std::string& value) {
  TomlEditor file(std::move(policy_text));
  // Later rules override earlier ones, so only a change in the last is sure to take effect.
  const auto rules = file.tables("build");
  if (!rules.empty()) {
    const auto& last = *rules.back();
    const auto* old_value = last["facets"][name].node();
    if (old_value != nullptr && last["match"].value<std::string>() == build_glob) {
      file.replace_value(*old_value, toml_string(value));
      return file.text();
    }
  }
  file.append_table("build",
                    {"match = " + toml_string(build_glob),
                     fmt::format("facets = {{ {} = {} }}", toml_string(name), toml_string(value))});
  return file.text();
}

}  // namespace overrun
