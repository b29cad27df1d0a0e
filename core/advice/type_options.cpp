#include "advice/type_options.hpp"

#include "advice/coverage.hpp"

namespace overrun {
namespace {

/// The least is offered first.
struct OptionRank {
  int tests_left_too_slow = 0;
  std::size_t families = 0;
  bool is_scalar = false;  // other index types and layouts run the same arithmetic
  double negated_saving = 0;
  auto operator<=>(const OptionRank&) const = default;
};

OptionRank rank_of_option(const OptionEffect& effect, const std::vector<Advice*>& at_risk) {
  OptionRank rank{.is_scalar = effect.types.front().kind == TypeKind::scalar,
                  .negated_saving = -effect.seconds_saved()};
  for (const auto* advice : at_risk) {
    const auto* on = effect.on(advice->risk.test);
    rank.tests_left_too_slow +=
        static_cast<int>(on == nullptr || on->after.high >= advice->ceiling);
  }
  for (const auto& on : effect.tests) rank.families += on.families.size();
  return rank;
}

CaseLosses losses_with_option(const TestEffect& on, const Advice& advice) {
  CaseLosses losses{.families = on.families, .types = lost_types(*advice.model, on.cases)};
  for (const auto& name : on.cases) {
    const auto builds = advice.passes_in->find(name);
    const auto is_another = [&](const std::string& build) { return build != advice.risk.build; };
    if (builds == advice.passes_in->end() || std::ranges::none_of(builds->second, is_another))
      losses.passing_nowhere.push_back(name);
  }
  return losses;
}

}  // namespace

bool may_gain_from_an_option(const Advice& advice, const Policy& policy) {
  if (advice.cause != Cause::slow_cases || advice.risk.level() < Level::act || !advice.model ||
      advice.keeps_all_cases || advice.has_room)
    return false;
  const auto acts_on_it = [&](const Library& library) {
    return any_glob_matches(library.tests, advice.risk.test);
  };
  if (std::ranges::none_of(policy.libraries, acts_on_it)) return false;
  const auto costs = type_costs({{advice.risk.test, *advice.model}}, policy);
  return std::ranges::any_of(costs, [](const TypeCost& cost) { return !cost.option.empty(); });
}

void offer_type_options(const std::vector<Advice*>& at_risk, const std::vector<TestCases>& tests,
                        const Policy& policy) {
  auto effects = removable_options(at_risk.front()->risk.build, tests, policy);
  std::ranges::stable_sort(
      effects, {}, [&](const OptionEffect& effect) { return rank_of_option(effect, at_risk); });
  for (auto& each : effects) {
    const auto effect = std::make_shared<const OptionEffect>(std::move(each));
    for (auto* advice : at_risk) {
      const auto* on = effect->on(advice->risk.test);
      const double least_saving = policy.least_saving_share * *advice->risk.limit.seconds;
      if (on == nullptr || on->before.seconds - on->after.seconds < least_saving) continue;
      // It is listed before the remedies of last resort.
      const auto last_resort = std::ranges::find_if(advice->offers, [](const Offer& offer) {
        return offer.change.as<RaiseLimit>() != nullptr ||
               offer.change.as<DisableTest>() != nullptr;
      });
      advice->offers.insert(last_resort, {.change = advice->change_to(
                                              DisableType{effect->option, on->cases}, on->after),
                                          .losses = losses_with_option(*on, *advice),
                                          .option_effect = effect});
    }
  }
}

}  // namespace overrun
