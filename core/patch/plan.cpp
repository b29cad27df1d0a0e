#include "patch/plan.hpp"

#include "base/error.hpp"
#include "patch/patch.hpp"

namespace overrun {
namespace {

std::optional<Change> change_for_globs(const Advice& advice, const Names& disable,
                                       const Names& enable) {
  if (!advice.model) return std::nullopt;
  ChangeCases cases;
  for (const auto& estimate : advice.model->cases) {
    if (!estimate.hidden && any_glob_matches(disable, estimate.name))
      cases.disable.push_back(estimate.name);
    if (estimate.hidden && any_glob_matches(enable, estimate.name))
      cases.enable.push_back(estimate.name);
  }
  if (cases == ChangeCases{}) return std::nullopt;
  return advice.change_with(cases.disable, cases.enable);
}

std::optional<std::string> obstacle_to(const Offer& offer, const Advice& advice,
                                       const BuildInfos& builds, const PatchTarget& target) {
  return why_inexpressible({offer.change, &advice}, builds, target);
}

}  // namespace

std::optional<Change> PatchChoices::change_for(const Advice& advice) const {
  if (const auto own = changes.find(TestInBuild::of(advice.risk)); own != changes.end())
    return advice.renew(own->second);
  if (!advice.is_listed()) return std::nullopt;
  if (!disable.empty() || !enable.empty()) return change_for_globs(advice, disable, enable);
  if (!remedy) return advice.change;
  const auto* offer = advice.offer(*remedy);
  if (offer == nullptr) return std::nullopt;
  return offer->change;
}

PatchPlan plan_patch(const std::vector<const Advice*>& advice, const BuildInfos& builds,
                     const PatchTarget& target, const PatchChoices& choices) {
  PatchPlan plan{target, {}, builds, choices.keep_output};
  for (const auto* each : advice) {
    if (auto change = choices.change_for(*each)) plan.items.push_back({std::move(*change), each});
  }
  const auto& globs = choices.disable.empty() ? choices.enable : choices.disable;
  if (plan.items.empty() && !globs.empty())
    throw Error("no case of the selected tests at risk matches {}", join(globs, " or "));
  return plan;
}

void fit_to_target(Advice& advice, const BuildInfos& builds, const PatchTarget& target) {
  const auto ranked = advice.ranked_offers();
  if (ranked.size() < 2 || (target.style.empty() && !target.source)) return;
  for (auto* offer : ranked) {
    offer->obstacle = obstacle_to(*offer, advice, builds, target);
    if (offer->obstacle) continue;
    advice.change = offer->change;
    return;
  }
}

void note_obstacles(Advice& advice, const BuildInfos& builds, const PatchTarget& target) {
  if (!target.source) return;
  for (auto& offer : advice.offers) offer.obstacle = obstacle_to(offer, advice, builds, target);
}

}  // namespace overrun
