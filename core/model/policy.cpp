#include "model/policy.hpp"

#include <algorithm>

namespace overrun {

bool Policy::names_build(std::string_view glob, std::string_view build) const {
  if (glob_matches(glob, build)) return true;
  const auto known = known_builds.find(build);
  return known != known_builds.end() &&
         std::ranges::any_of(known->second.reported_names,
                             [&](const std::string& name) { return glob_matches(glob, name); });
}

BuildRule Policy::for_build(std::string_view build) const {
  auto rule = rules_of(build);
  const auto known = known_builds.find(build);
  if (known == known_builds.end() || known->second.compiler.empty()) return rule;
  auto& compiler = rule.facets["compiler"];
  if (compiler.empty() || known->second.compiler.starts_with(compiler + "-"))
    compiler = known->second.compiler;
  return rule;
}

BuildRule Policy::rules_of(std::string_view build) const {
  BuildRule merged{.match = std::string(build), .facets = facets_from_name(build)};
  for (const auto& rule : builds) {
    if (!names_build(rule.match, build)) continue;
    for (const auto& [name, value] : rule.facets) merged.facets[name] = value;
    if (rule.keep_all_cases) merged.keep_all_cases = rule.keep_all_cases;
    for (const auto text :
         {&BuildRule::tweaks_file, &BuildRule::ini_section, &BuildRule::cmake_condition}) {
      if (!(rule.*text).empty()) merged.*text = rule.*text;
    }
  }
  return merged;
}

Facets Policy::facets_of(std::string_view build, std::string_view site) const {
  auto facets = for_build(build).facets;
  for (auto rule = sites.rbegin(); rule != sites.rend(); ++rule) {
    if (glob_matches(rule->match, site)) facets.insert(rule->facets.begin(), rule->facets.end());
  }
  return facets;
}

TestRule Policy::for_test(std::string_view build, std::string_view test,
                          std::string_view whole_test) const {
  TestRule merged;
  for (const auto& rule : tests) {
    const bool names_test = glob_matches(rule.match, test) || glob_matches(rule.match, whole_test);
    if (!names_test || !names_build(rule.build, build)) continue;
    if (rule.limit) merged.limit = rule.limit;
    merged.protect.insert(merged.protect.end(), rule.protect.begin(), rule.protect.end());
    merged.force.insert(merged.force.end(), rule.force.begin(), rule.force.end());
  }
  return merged;
}

}  // namespace overrun
