#include "workspace/policy_check.hpp"

#include "cache/known_names.hpp"
#include "cache/scans.hpp"
#include "formats/policy_file.hpp"

#include <fmt/core.h>

namespace overrun {
namespace {

/// Checks patterns against the names of one kind, which it reads only if there is any pattern.
class NameCheck {
 public:
  NameCheck(std::string_view noun, std::function<Names()> read, Names& warnings)
      : noun_(noun), read_(std::move(read)), warnings_(warnings) {}

  void operator()(std::string_view setting, const std::string& glob) {
    if (!names_) names_ = read_();
    if (std::ranges::any_of(*names_, [&](const auto& name) { return glob_matches(glob, name); }))
      return;
    auto warning = fmt::format("Warning: the policy's {} \"{}\" matches no known {}.", setting,
                               one_line(glob), noun_);
    if (!has(warnings_, warning)) warnings_.push_back(std::move(warning));
  }

 private:
  std::string_view noun_;
  std::function<Names()> read_;
  std::optional<Names> names_;
  Names& warnings_;
};

Names builds_and_configurations(Workspace& workspace) {
  auto names = list_build_names(workspace.cache());
  for (const auto& [name, build] : workspace.policy().known_builds) names.push_back(name);
  return names;
}

Names names_of_tests(Cache& cache) {
  Names names;
  for (const auto& [id, name] : list_test_names(cache)) names.push_back(name);
  return names;
}

}  // namespace

Names unmatched_rules(Workspace& workspace) {
  Names warnings;
  if (workspace.projects({}).empty()) return warnings;
  auto& cache = workspace.cache();
  NameCheck check_build(
      "build", [&] { return builds_and_configurations(workspace); }, warnings);
  NameCheck check_site(
      "site", [&] { return list_site_names(cache); }, warnings);
  NameCheck check_test(
      "test", [&] { return names_of_tests(cache); }, warnings);
  NameCheck check_case(
      "case", [&] { return list_case_names(cache); }, warnings);

  const auto& policy = workspace.policy();
  for (const auto& rule : policy.builds) check_build("[[build]] match", rule.match);
  for (const auto& rule : policy.sites) check_site("[[site]] match", rule.match);
  for (const auto& rule : policy.tests) {
    check_test("[[test]] match", rule.match);
    check_build("[[test]] build", rule.build);
    for (const auto& glob : rule.protect) check_case("[[test]] protect", glob);
    for (const auto& glob : rule.force) check_case("[[test]] force", glob);
  }
  const auto built_in = default_policy().libraries;
  for (const auto& library : policy.libraries) {
    const auto known = std::ranges::find(built_in, library.name, &Library::name);
    for (const auto& glob : library.tests) {
      if (known == built_in.end() || !has(known->tests, glob))
        check_test("[[library]] tests", glob);
    }
  }
  return warnings;
}

}  // namespace overrun
