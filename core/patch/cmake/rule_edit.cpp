#include "patch/cmake/rule_edit.hpp"

#include "base/pattern.hpp"
#include "frameworks/gtest/gtest_filter.hpp"
#include "patch/cmake/older_patches.hpp"

namespace overrun {

RuleEdit::RuleEdit(const PatchItem& for_item, StyleContext& in_context)
    : item(for_item),
      context(in_context),
      build(item.change.build),
      rules(context.cmake.rules(context.checkout)),
      declarer(build, rules, context),
      test(test_in_rules()),
      had_rules_(rules.names_test(test)) {}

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

void RuleEdit::warn_of_variables() {
  static const Pattern open_mpi(R"(\b(?:mpiexec|mpirun)\b)");
  const auto& invocation = item.advice->invocation;
  if (contains(invocation.command, gtest_filter_flag) ||
      contains(invocation.command, "GTEST_FILTER="))
    return;
  if (!invocation.filter.empty() && !had_rules_) {
    context.warnings.push_back(
        fmt::format("{} ran with a filter that its command does not show. If a script sets that, "
                    "the rule cannot change it",
                    test));
  }
  if (!open_mpi.find(invocation.command)) return;
  context.warnings.emplace_back(
      "The cases are chosen by the variable GTEST_FILTER, which Open MPI passes to ranks on "
      "other nodes only with -x GTEST_FILTER");
}

}  // namespace overrun
