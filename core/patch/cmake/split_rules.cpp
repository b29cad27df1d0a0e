#include "patch/cmake/split_rules.hpp"

#include "patch/cmake/older_patches.hpp"

namespace overrun {
namespace {

/// A gtest case's name as a part lists it. The script needs it whole, to hold it against the test's
/// own filter, so only what would break a CMake list or a filter becomes `?`.
std::string gtest_listed_name(std::string name) {
  const auto is_unsafe = [](char c) {
    return !is_word_char(c) && std::string_view("./<>,() ").find(c) == std::string_view::npos;
  };
  std::ranges::replace_if(name, is_unsafe, '?');
  return name;
}

class SplitWriter {
 public:
  explicit SplitWriter(RuleEdit& edit) : edit_(edit) {}

  void write(const Split& split) {
    if (split.replaces_shards) return replace_shards(split);
    const auto& risk = edit_.item.advice->risk;
    if (risk.parts() == 1) return split_whole_test(split);
    const auto owner = edit_.owner_of_split(edit_.test);
    if (!owner)
      throw Inexpressible(
          "tests named like its parts exist, and no rule of this checkout made them");
    if (!edit_.rules.find(RuleKind::shards, *owner, edit_.test).empty())
      throw Inexpressible("its parts are shards, and no output shows how their cases are dealt");
    split_further(split, *owner);
  }

 private:
  bool is_gtest() const { return framework_of(edit_.item).id() == Framework::gtest; }

  std::string listed_name(const std::string& name) const {
    return is_gtest() ? gtest_listed_name(name) : edit_.pattern_for(name);
  }

  std::vector<TestOverride> rules_for(const Split& split, const std::string& owner) const {
    if (split.moved.empty())
      return {{RuleKind::shards, owner, edit_.test, {std::to_string(split.parts)}}};
    std::vector<TestOverride> rules;
    for (const auto& cases : split.moved) {
      auto& rule = rules.emplace_back(TestOverride{RuleKind::part, owner, edit_.test});
      for (const auto& name : cases) rule.values.push_back(listed_name(name));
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
        if (estimate.can_be_filtered && has(rule.values, listed_name(estimate.name)))
          cases.push_back(estimate.name);
      }
    }
    return split;
  }

  /// A split loses nothing, so where the build cannot be recognised it may hold in all.
  bool applies_to_every_build(const Split& split) const {
    // In the other frameworks, a part fails where none of its cases is built.
    if (!is_gtest() && !split.moved.empty()) return false;
    const auto older = find_older_shards(edit_.test, edit_.build, edit_.context);
    // Shards that are not replaced cannot be split again.
    if (older.in_other_builds) return false;
    if (older.in_every_build) return true;
    return !edit_.declarer.is_recognised() && !edit_.item.advice->is_sharded_elsewhere;
  }

  void write_for_this_build(const Split& split) {
    edit_.declarer.declare();
    write_split(split, edit_.build);
  }

  void write_for_every_build(const Split& split) {
    const auto why = edit_.declarer.is_recognised() ? "so did the shards that it replaces"
                                                    : edit_.declarer.why_not_recognised();
    const auto note = fmt::format(
        "The split of {} applies to every build, as {}. It loses no case in any.", edit_.test, why);
    edit_.context.warnings.push_back(note);
    edit_.context.comment += wrapped(note, "# ");
    write_split(split, std::string(every_build));
  }

  void write_split(const Split& split, const std::string& owner) {
    if (split.moved.empty()) {
      edit_.prepare_framework();
    } else {
      edit_.prepare_filter();
    }
    remove_older_shards(edit_.test, edit_.build, edit_.context);
    edit_.rules.remove(edit_.split_rules(owner, edit_.test));
    edit_.rules.add(rules_for(split, owner), edit_.context.comment);
    edit_.context.warnings.push_back(
        fmt::format("{0} gains the tests {0}_part2 and so on; a ctest -R that names it exactly "
                    "must select those too",
                    edit_.test));
    edit_.warn_of_variables();
  }

  /// Whether the rules in force for this build already split it as well as `split` would.
  bool is_split_well_enough(const Split& split, const std::string& owner) const {
    const auto& advice = *edit_.item.advice;
    if (!advice.model) return true;
    const double upper_end =
        split_of(edit_.split_rules(owner, edit_.test)).forecast(*advice.model).high;
    return upper_end < advice.ceiling || upper_end <= split.forecast(*advice.model).high;
  }

  void split_whole_test(const Split& split) {
    const auto owner = edit_.owner_of_split(edit_.test);
    if (owner && is_split_well_enough(split, *owner)) {
      // A question on the build stands until it is answered.
      if (*owner == edit_.build) edit_.declarer.declare();
      return;
    }
    if (owner == edit_.build || !applies_to_every_build(split)) return write_for_this_build(split);
    // Another build needs the present split. One with more parts is likely to suit both.
    if (owner && split_of(edit_.split_rules(*owner, edit_.test)).parts >= split.parts)
      return write_for_this_build(split);
    write_for_every_build(split);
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
    if (applies_to_every_build(split)) return write_for_every_build(split);
    write_for_this_build(split);
  }

  RuleEdit& edit_;
};

}  // namespace

void write_split_rules(const Split& split, RuleEdit& edit) {
  SplitWriter(edit).write(split);
}

}  // namespace overrun
