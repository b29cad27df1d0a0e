#pragma once

#include "advice/advice.hpp"
#include "base/files.hpp"
#include "patch/builds.hpp"

namespace overrun {

/// Where a patch goes.
struct PatchTarget {
  std::string style;  // empty for whatever fits the checkout
  std::optional<Path> source;
};

/// One test in one build of one project.
struct TestInBuild {
  std::string project;
  std::string test;
  std::string build;

  static TestInBuild of(const Risk& risk) { return {risk.project, risk.test, risk.build}; }
  auto operator<=>(const TestInBuild&) const = default;
};

/// Where the user wants something other than the advice.
struct PatchChoices {
  /// This remedy wherever it is on offer, and nothing elsewhere.
  std::optional<Action> remedy;
  /// Likewise this instantiation option. It overrides `remedy`.
  std::string option;
  /// Globs of cases, in each test that has any, and nothing elsewhere. They override `remedy`.
  Names disable;
  Names enable;
  /// Single changes, which may have been chosen on earlier results.
  std::map<TestInBuild, Change> changes;
  bool keep_output = false;  // also lift CTest's cap on the output of passing tests

  /// The change for one advice: the user's, or else the advised one. Empty if the choices leave
  /// this test out.
  std::optional<Change> change_for(const Advice& advice) const;
};

struct PatchItem {
  Change change;
  const Advice* advice = nullptr;  // the facts behind it; its own change may be another
};

/// What a patch is to do. Both front ends show and write patches from this.
struct PatchPlan {
  PatchTarget target;
  std::vector<PatchItem> items;  // not all of them are edits
  BuildInfos builds;
  bool keep_output = false;
};

/// Throws if the choices name cases and none matches.
PatchPlan plan_patch(const std::vector<const Advice*>& advice, const BuildInfos& builds,
                     const PatchTarget& target, const PatchChoices& choices);

/// Makes each advice the cheapest remedy that the target can express. Without a checkout or a
/// style, that is any. If it can express none, the advice stays, and a patch says why it leaves
/// that out.
void fit_to_target(const std::vector<Advice*>& advice, const BuildInfos& builds,
                   const PatchTarget& target);

/// Notes the obstacle of every offer that the checkout cannot express.
void note_obstacles(const std::vector<Advice*>& advice, const BuildInfos& builds,
                    const PatchTarget& target);

}  // namespace overrun
