#include "patch/cmake/split_rules.hpp"

#include "frameworks/gtest/gtest_filter.hpp"
#include "patch/cmake/older_patches.hpp"

namespace overrun {
namespace {

class SplitWriter {
 public:
  explicit SplitWriter(RuleEdit& edit) : edit_(edit) {}

  void write(const Split& split) {
    if (framework_of(edit_.item).id() != Framework::gtest)
      throw Inexpressible("test-overrides can split only gtest programs");
    if (split.replaces_shards) return replace_shards(split);
    if (const auto owner = edit_.owner_of_split(edit_.test);
        owner && edit_.item.advice->risk.parts() > 1)
      return split_further(split, *owner);
    split_whole_test(split);
  }

 private:
  std::vector<TestOverride> rules_for(const Split& split, const std::string& owner) const {
    if (split.moved.empty())
      return {{RuleKind::shards, owner, edit_.test, {std::to_string(split.parts)}}};
    std::vector<TestOverride> rules;
    for (const auto& cases : split.moved) {
      auto& rule = rules.emplace_back(TestOverride{RuleKind::part, owner, edit_.test});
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
      for (const auto& estimate : edit_.item.advice->model->cases) {
        if (has(rule.values, gtest_pattern(estimate.name))) cases.push_back(estimate.name);
      }
    }
    return split;
  }

  /// A split loses nothing, so where the build cannot be recognised it may hold in all.
  std::string choose_owner() {
    const auto older = find_older_shards(edit_.test, edit_.build, edit_.context);
    const bool is_recognised = edit_.match.is_sure() || edit_.is_declared_by_hand();
    // Older shards in another build cannot be split again, and those for every build must not end.
    if (older.in_other_builds || (is_recognised && !older.in_every_build)) {
      edit_.declare_build();
      return edit_.build;
    }
    const auto why =
        is_recognised ? "so did the shards that it replaces" : edit_.why_not_recognised();
    const auto note = fmt::format(
        "The split of {} applies to every build, as {}. It loses no case in any.", edit_.test, why);
    edit_.context.warnings.push_back(note);
    edit_.context.comment += wrapped(note, "# ");
    return std::string(every_build);
  }

  void write_split(const Split& split, const std::string& owner) {
    remove_older_shards(edit_.test, edit_.build, edit_.context);
    edit_.rules.remove(edit_.split_rules(owner, edit_.test));
    edit_.rules.add(rules_for(split, owner), edit_.context.comment);
    edit_.context.warnings.push_back(
        fmt::format("{0} gains the tests {0}_part2 and so on; a ctest -R that names it exactly "
                    "must select those too",
                    edit_.test));
    edit_.warn_of_variables();
  }

  void split_whole_test(const Split& split) {
    const auto& advice = *edit_.item.advice;
    const auto suits = [&](const std::string& owner) {
      const auto present = edit_.split_rules(owner, edit_.test);
      if (present.empty()) return false;
      const double upper_end = split_of(present).forecast(*advice.model).high;
      return upper_end < advice.ceiling || upper_end <= split.forecast(*advice.model).high;
    };
    if (edit_.owner_of_split(edit_.test) == every_build && suits(std::string(every_build))) return;
    const auto owner = choose_owner();
    if (suits(owner)) return;
    const auto present = edit_.split_rules(owner, edit_.test);
    // Another build may need the present one. With more parts, this one is likely to suit both.
    if (owner == every_build && !present.empty() && split_of(present).parts >= split.parts) {
      edit_.declare_build();
      return write_split(split, edit_.build);
    }
    write_split(split, owner);
  }

  /// Moves cases from a part that has grown too slow into new parts.
  void split_further(const Split& split, const std::string& owner) {
    auto parts = edit_.rules.find(RuleKind::part, owner, edit_.test);
    const auto added = rules_for(split, owner);
    const auto is_written = [&](const TestOverride& rule) {
      return std::ranges::count(parts, rule.values, &TestOverride::values) > 0;
    };
    if (std::ranges::all_of(added, is_written)) return;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      auto part = edit_.rules.find(RuleKind::part, owner, edit_.test)[i];
      std::size_t moved = 0;
      for (const auto& rule : added)
        moved += std::erase_if(part.values,
                               [&](const std::string& name) { return has(rule.values, name); });
      if (moved > 0) edit_.rules.change(part, "");
    }
    edit_.rules.add(added, edit_.context.comment);
    if (owner == every_build)
      edit_.context.warnings.push_back(
          fmt::format("The split of {} applies to every build.", edit_.test));
  }

  void replace_shards(const Split& split) {
    const auto owner = edit_.owner_of_split(edit_.test);
    if (owner && edit_.rules.find(RuleKind::shards, *owner, edit_.test).empty())
      return;  // done already
    if (owner) return write_split(split, *owner);
    if (!find_older_shards(edit_.test, edit_.build, edit_.context).in_this_build)
      throw Inexpressible("the project makes its shards itself; add one where it does");
    write_split(split, choose_owner());
  }

  RuleEdit& edit_;
};

}  // namespace

void write_split_rules(const Split& split, RuleEdit& edit) {
  SplitWriter(edit).write(split);
}

}  // namespace overrun
