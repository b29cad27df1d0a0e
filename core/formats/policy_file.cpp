#include "formats/policy_file.hpp"

#include "base/embedded.hpp"
#include "base/input_limits.hpp"
#include "formats/toml_table.hpp"

#include <algorithm>

namespace overrun {
namespace {

constexpr double shortest_limit = 0.001;

Facets read_facets(TomlTable& rule) {
  Facets facets;
  auto table = rule.table("facets");
  for (const auto& name : table.keys()) table.read(name, facets[name]);
  return facets;
}

BuildRule read_build_rule(TomlTable& table) {
  BuildRule rule{table.required_text("match"), read_facets(table)};
  bool keep = false;
  table.read("keep_all_cases", keep);
  if (table.has("keep_all_cases")) rule.keep_all_cases = keep;
  table.read("tweaks_file", rule.tweaks_file);
  table.read("ini_section", rule.ini_section);
  table.read("cmake_condition", rule.cmake_condition);
  table.refuse_other_keys();
  return rule;
}

TestRule read_test_rule(TomlTable& table) {
  TestRule rule{.match = table.required_text("match")};
  table.read("build", rule.build);
  double limit = 0;
  table.read("limit", limit, shortest_limit, input_limits::seconds);
  if (table.has("limit")) rule.limit = limit;
  table.read("protect", rule.protect);
  table.read("force", rule.force);
  table.refuse_other_keys();
  return rule;
}

TypeOption read_type_option(TomlTable& table) {
  TypeOption option{table.required_text("name")};
  if (option.name.empty() || !std::ranges::all_of(option.name, is_word_char))
    table.fail("name", "must be a CMake variable of letters, digits and _");
  const auto kind = type_kind_named(table.required_text("kind"));
  if (!kind) table.fail("kind", "must be scalar, ordinal, offset, layout or space");
  option.kind = *kind;
  table.read("types", option.types);
  if (option.types.empty()) table.fail("types", "must list at least one type");
  table.refuse_other_keys();
  return option;
}

/// Adds to the library of that name, if there is one. An option replaces its namesake.
void read_library(TomlTable& table, std::vector<Library>& libraries) {
  const auto name = table.required_text("name");
  auto library = std::ranges::find(libraries, name, &Library::name);
  if (library == libraries.end()) library = libraries.insert(library, {name});
  for (const auto& [key, globs] :
       {std::pair{"known_by", &library->known_by}, {"tests", &library->tests}}) {
    Names more;
    table.read(key, more);
    globs->insert(globs->end(), more.begin(), more.end());
  }
  for (auto& entry : table.tables("option")) {
    auto option = read_type_option(entry);
    std::erase_if(library->options, [&](const TypeOption& old) { return old.name == option.name; });
    library->options.push_back(std::move(option));
  }
  if (library->tests.empty()) table.fail("tests", "must list the tests that the options act on");
  table.refuse_other_keys();
}

void read_into(Policy& policy, TomlTable file) {
  file.read("window_days", policy.window_days, 1, input_limits::sync_days);
  file.read("default_limit", policy.default_limit, shortest_limit, input_limits::seconds);

  auto risk = file.table("risk");
  risk.read("act_share", policy.act_share, 0.01, 1);
  risk.read("watch_share", policy.watch_share, 0.01, 1);
  risk.read("act_timeouts", policy.act_timeouts, 1, 1000);
  risk.read("baseline_nights", policy.baseline_nights, 1, 1000);
  risk.refuse_other_keys();

  auto choice = file.table("choice");
  choice.read("ceiling_share", policy.ceiling_share, 0.01, 1);
  choice.read("target_share", policy.target_share, 0.01, 1);
  choice.read("least_saving_share", policy.least_saving_share, 0, 1);
  choice.read("put_back_share", policy.put_back_share, 0, 1);
  choice.read("most_cases", policy.most_cases, 0, 1'000'000);
  choice.read("search_cap", policy.search_cap, 1, 1'000'000'000);
  choice.read("prefer_types", policy.prefer_types);
  choice.refuse_other_keys();

  auto types = file.table("types");
  types.read("scalars", policy.types.scalars);
  types.read("integers", policy.types.integers);
  types.read("layouts", policy.types.layouts);
  types.read("spaces", policy.types.spaces);
  types.read("never", policy.types.never);
  types.refuse_other_keys();

  auto keep = file.table("keep");
  keep.read("modes", policy.keep_modes);
  keep.read("newest_cuda_debug", policy.keep_newest_cuda_debug);
  keep.read("until_timeouts", policy.keep_until_timeouts, 1, 1000);
  keep.refuse_other_keys();

  for (auto& table : file.tables("build")) policy.builds.push_back(read_build_rule(table));
  for (auto& table : file.tables("site")) {
    policy.sites.push_back({table.required_text("match"), read_facets(table)});
    table.refuse_other_keys();
  }
  for (auto& table : file.tables("test")) policy.tests.push_back(read_test_rule(table));
  for (auto& table : file.tables("library")) read_library(table, policy.libraries);
  file.refuse_other_keys();
}

}  // namespace

std::string_view default_policy_text() {
  return embedded_files().at("policy.toml");
}

Policy default_policy() {
  Policy policy;
  read_into(policy, TomlTable(default_policy_text(), "default policy"));
  read_into(policy, TomlTable(embedded_files().at("options.toml"), "default options"));
  return policy;
}

Policy read_policy(std::string_view text, const std::string& file_name) {
  auto policy = default_policy();
  read_into(policy, TomlTable(text, file_name));
  return policy;
}

}  // namespace overrun
