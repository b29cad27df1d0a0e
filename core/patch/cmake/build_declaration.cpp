#include "patch/cmake/build_declaration.hpp"

namespace overrun {
namespace {

constexpr std::size_t most_builds_named = 5;

/// `present`, with those terms of `computed` that it lacks.
std::string narrowed(const std::string& present, const std::string& computed) {
  if (present.empty()) return computed;
  Names missing;
  for (const auto& term : split(replace_all(computed, " AND ", "\n"), "\n")) {
    if (!contains(" AND " + present + " AND ", " AND " + term + " AND ")) missing.push_back(term);
  }
  if (missing.empty()) return present;
  const auto kept = contains(present, " OR ") ? "( " + present + " )" : present;
  return kept + " AND " + join(missing, " AND ");
}

}  // namespace

BuildDeclarer::BuildDeclarer(const std::string& build, RulesFile& rules, StyleContext& context)
    : build_(build),
      rules_(rules),
      context_(context),
      match_(context.cmake.match(build, context.builds, context.checkout)) {}

std::string BuildDeclarer::why_not_recognised() const {
  if (match_.alike.empty())
    return fmt::format("the name {} says nothing that CMake could check", build_);
  return fmt::format("nothing that CMake knows tells {} from {}", build_,
                     some_of(match_.alike, most_builds_named));
}

bool BuildDeclarer::is_declared_by_hand() const {
  const auto present = rules_.declaration(build_);
  return present && !present->by_name && !match_.is_from_policy;
}

std::string BuildDeclarer::how_to_settle() const {
  return fmt::format(
      "Give a condition that holds in it alone, in the policy: [[build]] match = \"{0}\", "
      "cmake_condition = '...', such as 'SOME_OPTION AND NOT ANOTHER' or 'BUILDNAME STREQUAL "
      "\"{0}\"'",
      build_);
}

BuildDeclaration BuildDeclarer::wanted() const {
  const auto present = rules_.declaration(build_);
  if (!present || match_.is_from_policy) return {match_.by_name, match_.condition};
  return {match_.by_name, narrowed(present->condition, match_.condition)};
}

void BuildDeclarer::declare() {
  if (is_declared_by_hand()) return;
  const auto declaration = wanted();
  if (match_.condition.empty() && (!match_.by_name || !declaration.condition.empty()))
    throw InDoubt("{}. {}", why_not_recognised(), how_to_settle());
  if (!match_.is_sure()) {
    // It can do no harm, but it may have no effect.
    context_.warnings.push_back(fmt::format(
        "Check that the CI job or BUILDNAME is named {}: {}, so the rule holds nowhere else. {}",
        build_, why_not_recognised(), how_to_settle()));
  }

  Names ways;
  if (declaration.by_name) ways.emplace_back("where the CI job or BUILDNAME has that name");
  if (!declaration.condition.empty()) ways.push_back("in any build with " + declaration.condition);
  std::string reach = "No other known build matches.";
  if (match_.is_from_policy) {
    reach = "The condition is from Overrun's policy.";
    if (!match_.alike.empty())
      reach += " It is also that of " + some_of(match_.alike, most_builds_named) + ".";
    context_.also_reached = match_.alike;
  }
  context_.warnings.push_back(
      fmt::format("The rules for {} hold {}. {}", build_, join(ways, ", and "), reach));
  rules_.declare(build_, declaration, wrapped(reach, "# "));
}

void BuildDeclarer::review() {
  const auto present = rules_.declaration(build_);
  if (!present || is_declared_by_hand()) return;
  // A name alone reaches no other build, whatever has appeared.
  if (!match_.is_from_policy && present->condition.empty()) return;
  if (!match_.condition.empty()) return declare();
  const auto can_lose_cases = [&](const TestOverride& rule) {
    return rule.build == build_ && rule.kind != RuleKind::part && rule.kind != RuleKind::shards;
  };
  if (match_.alike.empty() || std::ranges::none_of(rules_.all(), can_lose_cases)) return;
  context_.questions.push_back(fmt::format("the rules in {} may reach another build by now: {}. {}",
                                           rules_path, why_not_recognised(), how_to_settle()));
}

}  // namespace overrun
