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
    if (!estimate.hidden && estimate.can_be_filtered && any_glob_matches(disable, estimate.name))
      cases.disable.push_back(estimate.name);
    if (estimate.hidden && any_glob_matches(enable, estimate.name))
      cases.enable.push_back(estimate.name);
  }
  if (cases == ChangeCases{}) return std::nullopt;
  return advice.change_with(cases.disable, cases.enable);
}

/// Style `filter` prints one line for a test, so its only split is into shards that are dealt in
/// turn.
void offer_shards_in_place_of_parts(Advice& advice) {
  const bool is_whole = advice.risk.parts() == 1 && !advice.invocation.shard;
  for (auto& offer : advice.offers) {
    if (offer.change.as<Split>() == nullptr || !is_whole) continue;
    const auto shards = Split::propose_shards(advice);
    if (!shards) continue;
    const bool is_advised = offer.change.remedy == advice.change.remedy;
    offer.change = advice.change_to(shards->remedy, shards->forecast);
    if (is_advised) advice.change = offer.change;
  }
}

void fit_advice(Advice& advice, const ObstacleFinder& find_obstacle, bool only_prints_filters) {
  if (only_prints_filters) offer_shards_in_place_of_parts(advice);
  auto ranked = advice.ranked_offers();
  if (ranked.size() < 2) return;
  if (only_prints_filters) {
    // Scripts take a filter from these lines, so shards are for when no filter will do.
    std::ranges::stable_partition(ranked, [](const Offer* offer) {
      return offer->change.scope() == Scope::cases && offer->merit != Merit::forced_but_too_slow;
    });
  }
  for (auto* offer : ranked) {
    offer->obstacle = find_obstacle({offer->change, &advice});
    if (offer->obstacle) continue;
    advice.change = offer->change;
    return;
  }
}

}  // namespace

std::optional<Change> PatchChoices::change_for(const Advice& advice) const {
  if (const auto own = changes.find(TestInBuild::of(advice.risk)); own != changes.end())
    return advice.renew(own->second);
  // A split test is never advised to put cases back, so it is not listed for that.
  const bool is_asked_to_put_back = !enable.empty() && advice.risk.parts() > 1;
  if (!advice.is_listed() && !is_asked_to_put_back) return std::nullopt;
  if (!disable.empty() || !enable.empty()) return change_for_globs(advice, disable, enable);
  if (!remedy && option.empty()) return advice.change;
  const auto* offer = option.empty() ? advice.offer(*remedy) : advice.offer_of_option(option);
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
  if (plan.items.empty() && !choices.option.empty()) {
    throw Error(
        "{} is on offer for none of the selected tests at risk; `overrun types` lists the options",
        choices.option);
  }
  return plan;
}

void fit_to_target(const std::vector<Advice*>& advice, const BuildInfos& builds,
                   const PatchTarget& target) {
  if (target.style.empty() && !target.source) return;
  const auto find_obstacle = obstacle_finder(builds, target);
  const bool only_prints_filters = !target.style.empty() && !style_needs_source(target.style);
  for (auto* each : advice) fit_advice(*each, find_obstacle, only_prints_filters);
}

void note_obstacles(const std::vector<Advice*>& advice, const BuildInfos& builds,
                    const PatchTarget& target) {
  if (!target.source) return;
  const auto find_obstacle = obstacle_finder(builds, target);
  for (auto* each : advice) {
    for (auto& offer : each->offers) offer.obstacle = find_obstacle({offer.change, each});
  }
}

}  // namespace overrun
