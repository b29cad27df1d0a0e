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

void RuleEdit::prepare_framework() {
  const auto& framework = framework_of(item);
  if (framework.name_in_rules().empty()) return;
  const auto& command = item.advice->invocation.command;
  const bool needs_arguments =
      item.change.as<TimeCases>() == nullptr || framework.timing_setting().starts_with('-');
  if (needs_arguments) refuse_script(command);
  if (needs_arguments && command.empty()) {
    context.warnings.push_back(
        fmt::format("No output shows the command of {}. If that is a script, the rule's arguments "
                    "will not reach the program; ctest warns where it can tell",
                    test));
  }
  install_script(context.checkout, frameworks_script);
  if (!rules.find(RuleKind::framework, every_build, test).empty()) return;
  rules.add({{RuleKind::framework,
              std::string(every_build),
              test,
              {std::string(framework.name_in_rules())}}},
            "");
}

void RuleEdit::prepare_filter() {
  const auto& framework = framework_of(item);
  const auto& invocation = item.advice->invocation;
  // The alternatives of a part are the rules' own.
  const auto obstacle = framework.obstacle_in(invocation.filter);
  if (obstacle && test == item.change.test) throw Inexpressible("{}", *obstacle);
  prepare_framework();
  const auto arguments = framework.arguments_for_first_filter();
  if (arguments.empty() || !invocation.filter.empty()) return;
  const auto present = rules.find(RuleKind::arguments, build, test);
  if (std::ranges::count(present, arguments, &TestOverride::values) > 0) return;
  rules.add({{RuleKind::arguments, build, test, arguments}},
            "# With any filter, it would otherwise run its hidden cases too.\n");
}

std::string RuleEdit::pattern_for(const std::string& name) const {
  const auto pattern = framework_of(item).pattern_for(name);
  if (!pattern) throw Inexpressible("no filter can spell the name {}", name);
  return *pattern;
}

void refuse_script(const std::string& command) {
  static const Pattern script(R"(cmake(?:\.exe)?"? .*"?-P"? |\b(?:ba)?sh"? "?-c"? )");
  if (script.find(command))
    throw Inexpressible("it runs inside a script, which passes no argument on");
}

void RuleEdit::warn_of_variables() {
  if (framework_of(item).id() != Framework::gtest) return;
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
