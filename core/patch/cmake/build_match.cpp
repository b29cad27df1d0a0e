#include "patch/cmake/build_match.hpp"

#include "base/pattern.hpp"
#include "patch/cmake/build_facts.hpp"

#include <fmt/core.h>

namespace overrun {
namespace {

/// CTest gives this name to every build that has none, so it selects none in particular.
bool is_default_name(const std::string& build) {
  static const Pattern system_and_compiler(
      R"(^(?:Linux|Darwin|FreeBSD)-(?:(?:c|g|clang|mpic)\+\+|mpicxx|nvcc_wrapper|hipcc|icpx|icpc|CC|unknown)(?:-\d+)?$)");
  return system_and_compiler.find(build);
}

/// Whether the checkout's CI files have a job or a stage of this name, or pass BUILDNAME to CMake.
bool ci_gives_name(const std::string& build, const Checkout& checkout) {
  const auto name = RE2::QuoteMeta(build);
  const Pattern gitlab_job(fmt::format(R"((?m)^["']?{}["']?:)", name).c_str());
  const Pattern github_job(fmt::format(R"((?m)^ {{2,4}}{}:\s*$)", name).c_str());
  const Pattern jenkins_stage(fmt::format(R"(stage\s*\(\s*["']{}["'])", name).c_str());
  static const Pattern passes_name(R"(-D\s*BUILDNAME\b)");
  const auto has_match = [&](Names files, const std::string& folder, const Pattern& job) {
    for (const auto& file : checkout.find_holding(folder, "*", "")) files.push_back(file);
    return std::ranges::any_of(files, [&](const std::string& file) {
      const auto text = checkout.read(file).value_or("");
      return job.find(text) || passes_name.find(text);
    });
  };
  return has_match({".gitlab-ci.yml"}, ".gitlab", gitlab_job) ||
         has_match({}, ".github/workflows", github_job) ||
         has_match({"Jenkinsfile", ".jenkins"}, ".jenkins", jenkins_stage);
}

/// Adds the facts that are stated or that rule out one of `alike`, and takes those out of it.
void narrow(const std::vector<BuildFact>& facts, Names& conditions,
            std::vector<const BuildRule*>& alike) {
  for (const auto& fact : facts) {
    const auto ruled_out =
        std::erase_if(alike, [&](const BuildRule* other) { return fact.rules_out(*other); });
    if (fact.is_stated || ruled_out > 0) conditions.push_back(fact.condition);
  }
}

BuildMatch match_by_policy(const BuildRule& build, const std::vector<const BuildRule*>& others) {
  BuildMatch match{.condition = build.cmake_condition, .is_from_policy = true};
  for (const auto* other : others) {
    if (other->cmake_condition == build.cmake_condition) match.alike.push_back(other->match);
  }
  return match;
}

}  // namespace

BuildMatch match_build(const std::string& build, const BuildInfos& builds,
                       const Checkout& checkout) {
  const auto& own = builds.at(build);
  std::vector<const BuildRule*> alike;
  for (const auto& [name, other] : builds) {
    if (name != build && other.project == own.project) alike.push_back(&other.rule);
  }
  if (!own.rule.cmake_condition.empty()) return match_by_policy(own.rule, alike);

  Names conditions;
  narrow(toolchain_facts(own.rule, checkout), conditions, alike);
  if (!alike.empty()) narrow(option_facts(own.rule, checkout), conditions, alike);

  BuildMatch match{.by_name = !is_default_name(build)};
  for (const auto* other : alike) match.alike.push_back(other->match);
  if (alike.empty()) match.condition = join(conditions, " AND ");
  if (match.condition.empty())
    match.name_is_given = own.named_by_jenkins || ci_gives_name(build, checkout);
  return match;
}

}  // namespace overrun
