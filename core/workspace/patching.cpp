#include "workspace/patching.hpp"
#include <algorithm>
#include "base/error.hpp"
#include "cache/records.hpp"
#include "patch/apply.hpp"
#include "patch/ini/ini_file.hpp"
#include "report/patch_text.hpp"

namespace overrun {
namespace {

void remember_written(Workspace& workspace, const Patch& patch) {
  try {
    remember_patch(workspace, patch);
  } catch (const Error& error) {
    throw Error("the patch is written, but `followup` will not know of it: {}", error.what());
  }
}

}  // namespace

PatchPlan plan_patch(const Findings& findings, const PatchChoices& choices) {
  std::vector<const Advice*> selected;
  for (const auto* risk : findings.risks) {
    if (const auto* advice = findings.advice_for(*risk)) selected.push_back(advice);
  }
  return plan_patch(selected, findings.builds, findings.target, choices);
}

Patch worded_patch(const PatchPlan& plan) {
  return make_patch(plan, patch_wording());
}

std::vector<Advice> planned_advice(const PatchPlan& plan) {
  std::vector<Advice> planned;
  for (const auto& item : plan.items) planned.push_back(item.advice->with_choice(item.change));
  std::vector<Advice*> each;
  for (auto& advice : planned) each.push_back(&advice);
  note_obstacles(each, plan.builds, plan.target);
  return planned;
}

std::string remember_ini_section(Workspace& workspace, const PatchPlan& plan,
                                 const std::string& section) {
  if (!plan.target.source)
    throw UsageError("--ini-section needs the checkout: give it with --source");
  const auto text = Checkout(*plan.target.source).read(std::string(config_specs_file));
  if (IniFile(text.value_or("")).find(section) == nullptr)
    throw Error("the checkout's {} has no section [{}]", config_specs_file, section);
  Names builds;
  for (const auto& item : plan.items) {
    if (item.change.is_edit() && !has(builds, item.change.build))
      builds.push_back(item.change.build);
  }
  if (builds.size() != 1) {
    throw UsageError(
        "--ini-section is for one build, and the patch changes {}; choose with --build",
        counted(builds.size(), "build"));
  }
  workspace.set_ini_section(builds.front(), section);
  return builds.front();
}

void apply_patch(Workspace& workspace, const Patch& patch, const Path& source) {
  apply_edits(source, patch.edits);
  remember_written(workspace, patch);
}

void save_patch(Workspace& workspace, const Patch& patch, const Path& file) {
  write_file(file, patch.text);
  remember_written(workspace, patch);
}

void remember_patch(Workspace& workspace, const Patch& patch) {
  std::vector<SavedChange> saved;
  for (const auto& change : patch.changes) saved.push_back(change.saved());
  store_changes(workspace.cache(), saved);
}

}  // namespace overrun
