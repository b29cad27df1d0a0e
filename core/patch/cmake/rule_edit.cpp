#include "patch/cmake/rule_edit.hpp"

#include "base/pattern.hpp"
#include "frameworks/gtest/gtest_filter.hpp"
#include "patch/cmake/older_patches.hpp"

namespace overrun {

RuleEdit::RuleEdit(const PatchItem& for_item, StyleContext& in_context)
    : item(for_item),
      context(in_context),
      build(item.change.build),
      rules(context.checkout),
      match(match_build(build, context.builds, context.checkout)),
      test(test_in_rules()) {}

std::optional<std::string> RuleEdit::owner_of_split(const std::string& name) const {
  for (const auto& owner : {build, std::string(every_build)}) {
    if (!split_rules(owner, name).empty()) return owner;
  }
  return std::nullopt;
}

std::vector<TestOverride> RuleEdit::split_rules(const std::string& owner,
                                                const std::string& name) const {
  auto found = rules.find(RuleKind::part, owner, name);
  for (auto& rule : rules.find(RuleKind::shards, owner, name)) found.push_back(std::move(rule));
  return found;
}

std::string RuleEdit::test_in_rules() const {
  const auto& whole = item.advice->risk.whole_test;
  if (whole == item.advice->risk.test) return item.change.test;
  const bool is_our_part =
      owner_of_split(whole) || find_older_shards(whole, build, context).in_this_build;
  return is_our_part ? whole : item.change.test;
}

std::string RuleEdit::why_not_recognised() const {
  constexpr std::size_t most_builds_named = 5;
  if (match.alike.empty())
    return fmt::format("the name {} says nothing that CMake could check", build);
  return fmt::format("nothing that CMake knows tells {} from {}", build,
                     some_of(match.alike, most_builds_named));
}

bool RuleEdit::is_declared_by_hand() const {
  const auto present = rules.declaration(build);
  return present && !present->by_name && !match.is_from_policy;
}

void RuleEdit::declare_build() {
  if (is_declared_by_hand()) return;
  const auto how_to_settle = fmt::format(
      "Say in the policy how to recognise it: [[build]] match = \"{0}\", cmake_condition = "
      "'...', "
      "such as 'CMAKE_BUILD_TYPE STREQUAL \"Debug\"' or 'BUILDNAME STREQUAL \"{0}\"'",
      build);
  const auto present = rules.declaration(build);
  if (match.condition.empty() && (!match.by_name || (present && !present->condition.empty())))
    throw InDoubt("{}. {}", why_not_recognised(), how_to_settle);
  if (!match.is_sure()) {
    context.questions.push_back(fmt::format(
        "{}, so the rule holds only where the CI job or BUILDNAME has that name. Does it? {}",
        why_not_recognised(), how_to_settle));
  }

  Names ways;
  if (match.by_name) ways.emplace_back("the CI job or BUILDNAME has that name");
  if (!match.condition.empty()) ways.push_back(match.condition);
  auto warning =
      fmt::format("The rules for {} hold where {}", build, join(ways, ", and in any build with "));
  if (match.is_from_policy) {
    warning += ", as the policy says";
  } else {
    warning += "; no other known build matches";
  }
  context.warnings.push_back(warning);
  const auto comment = match.is_from_policy ? "# From cmake_condition in Overrun's policy.\n"
                                            : "# No other known build matches.\n";
  rules.declare(build, {match.by_name, match.condition}, comment);
}

void RuleEdit::warn_of_variables() {
  static const Pattern open_mpi(R"(\b(?:mpiexec|mpirun)\b)");
  const auto& command = item.advice->invocation.command;
  if (contains(command, gtest_filter_flag) || !open_mpi.find(command)) return;
  context.warnings.emplace_back(
      "The cases are chosen by the variable GTEST_FILTER, which Open MPI passes to ranks on "
      "other nodes only with -x GTEST_FILTER");
}

}  // namespace overrun
