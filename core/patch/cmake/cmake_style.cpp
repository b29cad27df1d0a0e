#include "patch/cmake/cmake_style.hpp"

#include "base/pattern.hpp"
#include "frameworks/gtest/gtest_filter.hpp"
#include "patch/cmake/build_match.hpp"
#include "patch/cmake/older_patches.hpp"
#include "patch/cmake/rules_file.hpp"

namespace overrun {
namespace {

constexpr std::size_t most_builds_named = 5;

/// Writes one item. Its call operators take the remedies.
class RuleWriter {
 public:
  RuleWriter(const PatchItem& item, StyleContext& context)
      : item_(item),
        context_(context),
        build_(item.change.build),
        rules_(context.checkout),
        match_(match_build(build_, context.builds, context.checkout)),
        test_(test_in_rules()) {}

  void write() {
    std::visit(*this, item_.change.remedy);
    rules_.save(context_.checkout);
  }

  void operator()(const NoEdit& /*none*/) {}
  void operator()(const RunAlone& /*alone*/) { set_property("RUN_SERIAL", "TRUE"); }
  void operator()(const DisableTest& /*off*/) { set_property("DISABLED", "TRUE"); }
  void operator()(const RaiseLimit& raised) {
    set_property("TIMEOUT", fmt::format("{}", raised.new_limit));
  }

  void operator()(const ChangeCases& cases) {
    // The script merges gtest's filters. Any other framework gets its own argument.
    if (framework_of(item_).id() != Framework::gtest) return pass_filter_argument(cases);
    if (find_older_shards(test_, build_, context_).in_this_build)
      throw Inexpressible(
          "an older patch splits it into shards, where a filter would lose other cases");
    const auto left = take_over_cases(item_, cases, context_);
    put_back(left.enable);
    skip(left.disable);
  }

  void operator()(const Split& split) {
    if (framework_of(item_).id() != Framework::gtest)
      throw Inexpressible("test-overrides can split only gtest programs");
    if (split.replaces_shards) return replace_shards(split);
    if (const auto owner = owner_of_split(test_); owner && item_.advice->risk.parts() > 1)
      return split_further(split, *owner);
    split_whole_test(split);
  }

 private:
  /// The build whose rules split a test in this build: this one, or every build.
  std::optional<std::string> owner_of_split(const std::string& test) const {
    for (const auto& owner : {build_, std::string(every_build)}) {
      if (!split_rules(owner, test).empty()) return owner;
    }
    return std::nullopt;
  }

  std::vector<TestOverride> split_rules(const std::string& owner, const std::string& test) const {
    auto found = rules_.find(RuleKind::part, owner, test);
    for (auto& rule : rules_.find(RuleKind::shards, owner, test)) found.push_back(std::move(rule));
    return found;
  }

  /// A part takes the rules of the test that it was split off, unless the project itself made it.
  std::string test_in_rules() const {
    const auto& whole = item_.advice->risk.whole_test;
    if (whole == item_.advice->risk.test) return item_.change.test;
    const bool is_our_part =
        owner_of_split(whole) || find_older_shards(whole, build_, context_).in_this_build;
    return is_our_part ? whole : item_.change.test;
  }

  std::string why_not_recognised() const {
    if (match_.alike.empty())
      return fmt::format("the name {} says nothing that CMake could check", build_);
    return fmt::format("nothing that CMake knows tells {} from {}", build_,
                       some_of(match_.alike, most_builds_named));
  }

  /// Whether someone has said in rules.cmake how to recognise the build.
  bool is_declared_by_hand() const {
    const auto present = rules_.declaration(build_);
    return present && !present->by_name && !match_.is_from_policy;
  }

  /// Makes sure that rules for this build take effect in it and in no other known build.
  void declare_build() {
    if (is_declared_by_hand()) return;
    const auto how_to_settle = fmt::format(
        "Say in the policy how to recognise it: [[build]] match = \"{0}\", cmake_condition = "
        "'...', "
        "such as 'CMAKE_BUILD_TYPE STREQUAL \"Debug\"' or 'BUILDNAME STREQUAL \"{0}\"'",
        build_);
    const auto present = rules_.declaration(build_);
    if (match_.condition.empty() && (!match_.by_name || (present && !present->condition.empty())))
      throw InDoubt("{}. {}", why_not_recognised(), how_to_settle);
    if (!match_.is_sure()) {
      context_.questions.push_back(fmt::format(
          "{}, so the rule holds only where the CI job or BUILDNAME has that name. Does it? {}",
          why_not_recognised(), how_to_settle));
    }

    Names ways;
    if (match_.by_name) ways.emplace_back("the CI job or BUILDNAME has that name");
    if (!match_.condition.empty()) ways.push_back(match_.condition);
    auto warning = fmt::format("The rules for {} hold where {}", build_,
                               join(ways, ", and in any build with "));
    if (match_.is_from_policy) {
      warning += ", as the policy says";
    } else {
      warning += "; no other known build matches";
    }
    context_.warnings.push_back(warning);
    const auto comment = match_.is_from_policy ? "# From cmake_condition in Overrun's policy.\n"
                                               : "# No other known build matches.\n";
    rules_.declare(build_, {match_.by_name, match_.condition}, comment);
  }

  void set_property(const std::string& name, const std::string& value) {
    if (take_over_property(item_, name, value, context_)) return;
    declare_build();
    for (auto rule : rules_.find(RuleKind::properties, build_, test_)) {
      if (rule.values.size() != 2 || rule.values[0] != name) continue;
      // The parts of a test share one limit, which must suit the slowest.
      const bool is_enough = rule.values[1] == value ||
                             (name == "TIMEOUT" && parse_integer(rule.values[1]) >=
                                                       parse_integer(value).value_or(INT64_MAX));
      rule.values[1] = value;
      if (!is_enough) rules_.change(rule, context_.comment);
      return;
    }
    rules_.add({{RuleKind::properties, build_, test_, {name, value}}}, context_.comment);
  }

  void put_back(const Names& cases) {
    Names missing;
    for (const auto& name : cases) {
      const auto skips_it = [&](const TestOverride& rule) {
        return has(rule.values, gtest_pattern(name));
      };
      auto rules = rules_.find(RuleKind::skip, build_, test_);
      const auto rule = std::ranges::find_if(rules, skips_it);
      if (rule == rules.end()) {
        missing.push_back(name);
        continue;
      }
      std::erase(rule->values, gtest_pattern(name));
      if (rule->values.empty()) {
        rules_.remove({*rule});
      } else {
        rules_.change(*rule, "");
      }
    }
    if (missing.empty()) return;
    const auto why = fmt::format(
        "no rule of this checkout skips {}; if it is still off, the project or the CI job has a "
        "filter of its own",
        some_of(missing, 1));
    if (missing == item_.change.cases().enable && item_.change.cases().disable.empty())
      throw Inexpressible("{}", why);
    context_.warnings.push_back(why);
  }

  void skip(const Names& cases) {
    if (cases.empty()) return;
    declare_build();
    Names skipped;
    for (const auto& rule : rules_.find(RuleKind::skip, build_, test_))
      skipped.insert(skipped.end(), rule.values.begin(), rule.values.end());
    TestOverride added{RuleKind::skip, build_, test_};
    for (const auto& name : cases) {
      if (!has(skipped, gtest_pattern(name))) added.values.push_back(gtest_pattern(name));
    }
    if (added.values.empty()) return;
    rules_.add({added}, context_.comment);
    warn_of_variables();
  }

  void pass_filter_argument(const ChangeCases& cases) {
    static const Pattern cmake_script(R"(cmake(?:\.exe)?"? .*"?-P"? )");
    const auto& framework = framework_of(item_);
    const auto& invocation = item_.advice->invocation;
    if (cmake_script.find(invocation.command))
      throw Inexpressible("it runs inside a CMake script, which passes no argument on");
    auto present = rules_.find(RuleKind::arguments, build_, test_);
    std::erase_if(present, [&](const TestOverride& rule) {
      return rule.values.size() != 1 || !rule.values[0].starts_with(framework.filter_flag());
    });
    const auto before = present.empty()
                            ? filter_in_force(item_)
                            : present.back().values[0].substr(framework.filter_flag().size());
    const auto after = changed_filter(framework, before, cases);
    if (!cases.disable.empty()) declare_build();
    if (after == before) return;
    if (present.empty() && cases.disable.empty())
      throw Inexpressible("no rule of this checkout skips that case");
    rules_.remove(present);
    if (!after.empty())
      rules_.add(
          {{RuleKind::arguments, build_, test_, {std::string(framework.filter_flag()) + after}}},
          context_.comment);
  }

  std::vector<TestOverride> rules_for(const Split& split, const std::string& owner) const {
    if (split.moved.empty())
      return {{RuleKind::shards, owner, test_, {std::to_string(split.parts)}}};
    std::vector<TestOverride> rules;
    for (const auto& cases : split.moved) {
      auto& rule = rules.emplace_back(TestOverride{RuleKind::part, owner, test_});
      for (const auto& name : cases) rule.values.push_back(gtest_pattern(name));
    }
    return rules;
  }

  /// The split that some rules make, in the names of this build's cases.
  Split split_of(const std::vector<TestOverride>& rules) const {
    if (rules.front().kind == RuleKind::shards) {
      const auto count =
          parse_integer(rules.front().values.empty() ? "" : rules.front().values.front());
      return {static_cast<int>(std::clamp<std::int64_t>(count.value_or(1), 1, INT16_MAX))};
    }
    Split split{static_cast<int>(rules.size()) + 1};
    for (const auto& rule : rules) {
      auto& cases = split.moved.emplace_back();
      for (const auto& estimate : item_.advice->model->cases) {
        if (has(rule.values, gtest_pattern(estimate.name))) cases.push_back(estimate.name);
      }
    }
    return split;
  }

  /// A split loses nothing, so where the build cannot be recognised it may hold in all.
  std::string choose_owner() {
    const auto older = find_older_shards(test_, build_, context_);
    const bool is_recognised = match_.is_sure() || is_declared_by_hand();
    // Older shards in another build cannot be split again, and those for every build must not end.
    if (older.in_other_builds || (is_recognised && !older.in_every_build)) {
      declare_build();
      return build_;
    }
    const auto why = is_recognised ? "so did the shards that it replaces" : why_not_recognised();
    const auto note = fmt::format(
        "The split of {} applies to every build, as {}. It loses no case in any.", test_, why);
    context_.warnings.push_back(note);
    context_.comment += wrapped(note, "# ");
    return std::string(every_build);
  }

  void write_split(const Split& split, const std::string& owner) {
    remove_older_shards(test_, build_, context_);
    rules_.remove(split_rules(owner, test_));
    rules_.add(rules_for(split, owner), context_.comment);
    context_.warnings.push_back(
        fmt::format("{0} gains the tests {0}_part2 and so on; a ctest -R that names it exactly "
                    "must select those too",
                    test_));
    warn_of_variables();
  }

  void split_whole_test(const Split& split) {
    const auto& advice = *item_.advice;
    const auto suits = [&](const std::string& owner) {
      const auto present = split_rules(owner, test_);
      return !present.empty() && split_of(present).forecast(*advice.model).high < advice.ceiling;
    };
    if (owner_of_split(test_) == every_build && suits(std::string(every_build))) return;
    const auto owner = choose_owner();
    if (suits(owner)) return;
    const auto present = split_rules(owner, test_);
    // Another build may need the present one. With more parts, this one is likely to suit both.
    if (owner == every_build && !present.empty() && split_of(present).parts >= split.parts) {
      declare_build();
      return write_split(split, build_);
    }
    write_split(split, owner);
  }

  /// Moves cases from a part that has grown too slow into new parts.
  void split_further(const Split& split, const std::string& owner) {
    auto parts = rules_.find(RuleKind::part, owner, test_);
    const auto added = rules_for(split, owner);
    const auto is_written = [&](const TestOverride& rule) {
      return std::ranges::count(parts, rule.values, &TestOverride::values) > 0;
    };
    if (std::ranges::all_of(added, is_written)) return;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      auto part = rules_.find(RuleKind::part, owner, test_)[i];
      std::size_t moved = 0;
      for (const auto& rule : added)
        moved += std::erase_if(part.values,
                               [&](const std::string& name) { return has(rule.values, name); });
      if (moved > 0) rules_.change(part, "");
    }
    rules_.add(added, context_.comment);
    if (owner == every_build)
      context_.warnings.push_back(fmt::format("The split of {} applies to every build.", test_));
  }

  void replace_shards(const Split& split) {
    const auto owner = owner_of_split(test_);
    if (owner && rules_.find(RuleKind::shards, *owner, test_).empty()) return;  // done already
    if (owner) return write_split(split, *owner);
    if (!find_older_shards(test_, build_, context_).in_this_build)
      throw Inexpressible("the project makes its shards itself; add one where it does");
    write_split(split, choose_owner());
  }

  /// Unless the command has a filter to change, the script sets GTEST_FILTER.
  void warn_of_variables() {
    static const Pattern open_mpi(R"(\b(?:mpiexec|mpirun)\b)");
    const auto& command = item_.advice->invocation.command;
    if (contains(command, gtest_filter_flag) || !open_mpi.find(command)) return;
    context_.warnings.emplace_back(
        "The cases are chosen by the variable GTEST_FILTER, which Open MPI passes to ranks on "
        "other nodes only with -x GTEST_FILTER");
  }

  const PatchItem& item_;
  StyleContext& context_;
  const std::string& build_;
  RulesFile rules_;
  BuildMatch match_;
  std::string test_;
};

}  // namespace

void write_cmake(const PatchItem& item, StyleContext& context) {
  RuleWriter(item, context).write();
}

}  // namespace overrun
