#include "patch/trial_rules.hpp"

#include "base/error.hpp"
#include "patch/cmake/rules_file.hpp"
#include "patch/patch.hpp"

namespace overrun {
namespace {

// The last loop silences the rules that the folder was configured with: these include them.
constexpr std::string_view trial_code = R"cmake(
include("$ENV{OVERRUN_PRELUDE_FOLDER}/ctest-copy.cmake")
function(override_build)
endfunction()
set_property(GLOBAL PROPERTY "override build $ENV{OVERRUN_TRIAL_BUILD}" TRUE)
include("$ENV{OVERRUN_PRELUDE_FOLDER}/rules-copy.cmake")
foreach(rule skip part shards arguments properties framework timing)
  function(override_${rule})
  endfunction()
endforeach()
)cmake";

/// One of an earlier release, which only configuring reads.
bool holds_an_older_patch(const FileEdit& edit) {
  return edit.before && edit.path != rules_path && edit.path != "CMakeLists.txt" &&
         !contains(edit.path, "CTestCustom");
}

std::map<std::string, std::string> scripts_in(const Checkout& checkout) {
  std::map<std::string, std::string> files;
  for (const std::string name : {"ctest", "frameworks", "rules"}) {
    if (const auto text = checkout.read(fmt::format("{}/{}.cmake", overrides_folder, name)))
      files[name + "-copy.cmake"] = *text;
  }
  return files;
}

}  // namespace

TrialRules trial_rules(const PatchPlan& plan, const std::vector<PatchItem>& items) {
  const TemporaryFolder bare_checkout;
  write_file(bare_checkout.path() / "CMakeLists.txt", "");
  PatchPlan trial{{"cmake", plan.target.source.value_or(bare_checkout.path())}, items, plan.builds};
  for (const auto& item : items) {
    if (item.change.scope() == Scope::build)
      throw Error("switching an instantiation off takes a new build");
    // The user has said which build to play, so none needs recognising.
    trial.builds.at(item.change.build).rule.cmake_condition = "TRUE";
  }
  const auto patch = make_patch(trial);
  if (!patch.left_out.empty()) throw Error("{}", patch.left_out.front());

  Checkout patched(*trial.target.source);
  for (const auto& edit : patch.edits) {
    if (holds_an_older_patch(edit))
      throw Error("it changes {}; apply it and configure the folder first", edit.path);
    patched.write(edit.path, edit.after);
  }
  if (!patched.read(std::string(rules_path)))
    throw Error("{}", patch.questions.empty() ? "the checkout has it already, in an older form"
                                              : patch.questions.front());
  TrialRules rules{std::string(trial_code), scripts_in(patched)};
  const Checkout before(*trial.target.source);
  if (!patch.changes.empty() && before.read(std::string(rules_path)))
    rules.files_before = scripts_in(before);
  return rules;
}

}  // namespace overrun
