#include "workspace/patching.hpp"
#include <algorithm>
#include "base/error.hpp"
#include "cache/records.hpp"
#include "patch/apply.hpp"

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

PatchRequest patch_request(const Findings& findings, std::string style, std::optional<Path> source,
                           std::optional<Action> remedy) {
  PatchRequest request{std::move(style), std::move(source), {}, findings.builds};
  for (const auto* advice : findings.advice) {
    if (const auto* change = remedy ? advice->remedy(*remedy) : &advice->change)
      request.items.push_back({*change, advice});
  }
  return request;
}

std::vector<PatchItem> items_for_cases(const Findings& findings, const Names& disable,
                                       const Names& enable) {
  std::vector<PatchItem> items;
  for (const auto* advice : findings.advice) {
    if (!advice->model) continue;
    Names off;
    Names on;
    for (const auto& estimate : advice->model->cases) {
      if (any_glob_matches(estimate.hidden ? enable : disable, estimate.name))
        (estimate.hidden ? on : off).push_back(estimate.name);
    }
    if (!off.empty() || !on.empty()) items.push_back({advice->change_with(off, on), advice});
  }
  if (items.empty())
    throw Error("no case of the selected tests at risk matches {}",
                join(disable.empty() ? enable : disable, " or "));
  return items;
}

Advice supported_by(const PatchRequest& request, const Advice& advice) {
  auto supported = advice;
  if (!request.source) return supported;
  std::erase_if(supported.alternatives, [&](const Remedy& remedy) {
    return !make_patch({request.style, request.source, {{remedy.change, &advice}}, request.builds})
                .left_out.empty();
  });
  return supported;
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
  store_changes(workspace.cache(), patch.changes);
}

}  // namespace overrun
