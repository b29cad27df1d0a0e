#include "patch/cmake/cmake_style.hpp"

#include "patch/cmake/older_patches.hpp"
#include "patch/cmake/option_rules.hpp"
#include "patch/cmake/output_size.hpp"
#include "patch/cmake/split_rules.hpp"

namespace overrun {
namespace {

/// Writes one item. Its call operators take the remedies.
class RuleWriter {
 public:
  RuleWriter(const PatchItem& item, StyleContext& context) : edit_(item, context) {}

  void write() {
    std::visit(*this, edit_.item.change.remedy);
    if (!edit_.rules.is_empty()) install_override_scripts(edit_.context.checkout);
  }

  void operator()(const NoEdit& /*none*/) {}
  void operator()(const RunAlone& /*alone*/) { set_property("RUN_SERIAL", "TRUE"); }
  void operator()(const DisableTest& /*off*/) { set_property("DISABLED", "TRUE"); }
  void operator()(const RaiseLimit& raised) {
    set_property("TIMEOUT", fmt::format("{}", raised.new_limit));
  }

  void operator()(const ChangeCases& cases) {
    // A framework that takes a single name has nothing for the script to merge.
    if (framework_of(edit_.item).most_exclusions()) return pass_filter_argument(cases);
    if (find_older_shards(edit_.test, edit_.build, edit_.context).in_this_build)
      throw Inexpressible(
          "an older patch splits it into shards, where a filter would lose other cases");
    const auto left = take_over_cases(edit_.item, cases, edit_.context);
    put_back(left.enable);
    skip(left.disable);
  }

  /// It loses nothing, and a build that passes shows the cases that a timeout never reaches.
  void operator()(const TimeCases& /*timing*/) {
    if (!edit_.rules.find(RuleKind::timing, every_build, edit_.test).empty()) return;
    edit_.prepare_framework();
    edit_.rules.add({{RuleKind::timing, std::string(every_build), edit_.test}},
                    edit_.context.comment);
    write_output_size(edit_.context.checkout);
    edit_.context.warnings.push_back(
        fmt::format("{} gets {} in every build, which changes what it prints; check any "
                    "PASS_REGULAR_EXPRESSION. CTest then keeps the whole output of passing tests",
                    edit_.test, framework_of(edit_.item).timing_setting()));
  }

  void operator()(const DisableType& type) { write_option_rule(type.option, edit_); }
  void operator()(const Split& split) { write_split_rules(split, edit_); }

 private:
  void set_property(const std::string& name, const std::string& value) {
    if (take_over_property(edit_.item, name, value, edit_.context)) return;
    edit_.declarer.declare();
    for (auto rule : edit_.rules.find(RuleKind::properties, edit_.build, edit_.test)) {
      if (rule.values.size() != 2 || rule.values[0] != name) continue;
      // The parts of a test share one limit, which must suit the slowest.
      const bool is_higher =
          name == "TIMEOUT" && parse_seconds(rule.values[1]) > parse_seconds(value);
      const bool is_enough = is_higher || rule.values[1] == value;
      rule.values[1] = value;
      if (!is_enough) edit_.rules.change(rule, edit_.context.comment);
      return;
    }
    edit_.rules.add({{RuleKind::properties, edit_.build, edit_.test, {name, value}}},
                    edit_.context.comment);
  }

  void put_back(const Names& cases) {
    Names missing;
    for (const auto& name : cases) {
      const auto skips_it = [&](const TestOverride& rule) {
        return has(rule.values, edit_.pattern_for(name));
      };
      auto rules = edit_.rules.find(RuleKind::skip, edit_.build, edit_.test);
      const auto rule = std::ranges::find_if(rules, skips_it);
      if (rule == rules.end()) {
        missing.push_back(name);
        continue;
      }
      std::erase(rule->values, edit_.pattern_for(name));
      if (rule->values.empty()) {
        edit_.rules.remove({*rule});
      } else {
        edit_.rules.change(*rule, "");
      }
    }
    if (missing.empty()) return;
    const auto why = fmt::format(
        "no rule of this checkout skips {}; if it is still off, the project or the CI job has a "
        "filter of its own",
        some_of(missing, 1));
    if (missing == edit_.item.change.cases().enable && edit_.item.change.cases().disable.empty())
      throw Inexpressible("{}", why);
    edit_.context.warnings.push_back(why);
  }

  void skip(const Names& cases) {
    if (cases.empty()) return;
    edit_.declarer.declare();
    Names skipped;
    for (const auto& rule : edit_.rules.find(RuleKind::skip, edit_.build, edit_.test))
      skipped.insert(skipped.end(), rule.values.begin(), rule.values.end());
    TestOverride added{RuleKind::skip, edit_.build, edit_.test};
    for (const auto& name : cases) {
      if (!has(skipped, edit_.pattern_for(name))) added.values.push_back(edit_.pattern_for(name));
    }
    if (added.values.empty()) return;
    edit_.prepare_filter();
    edit_.rules.add({added}, edit_.context.comment);
    edit_.warn_of_variables();
  }

  void pass_filter_argument(const ChangeCases& cases) {
    const auto& framework = framework_of(edit_.item);
    refuse_script(edit_.item.advice->invocation.command);
    auto present = edit_.rules.find(RuleKind::arguments, edit_.build, edit_.test);
    std::erase_if(present, [&](const TestOverride& rule) {
      return rule.values.size() != 1 || !rule.values[0].starts_with(framework.filter_flag());
    });
    const auto before = present.empty()
                            ? filter_in_force(edit_.item)
                            : present.back().values[0].substr(framework.filter_flag().size());
    const auto after = changed_filter(framework, before, cases);
    if (!cases.disable.empty()) edit_.declarer.declare();
    if (after == before) return;
    if (present.empty() && cases.disable.empty())
      throw Inexpressible("no rule of this checkout skips that case");
    edit_.rules.remove(present);
    if (!after.empty())
      edit_.rules.add({{RuleKind::arguments,
                        edit_.build,
                        edit_.test,
                        {std::string(framework.filter_flag()) + after}}},
                      edit_.context.comment);
  }

  RuleEdit edit_;
};

}  // namespace

void review_cmake_builds(StyleContext& context) {
  auto& rules = context.cmake.rules(context.checkout);
  for (const auto& [name, build] : context.builds) {
    if (rules.declaration(name)) BuildDeclarer(name, rules, context).review();
  }
}

void write_cmake(const PatchItem& item, StyleContext& context) {
  RuleWriter(item, context).write();
}

}  // namespace overrun
