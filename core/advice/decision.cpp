#include "advice/decision.hpp"

#include "advice/case_choice.hpp"

namespace overrun {
namespace {

/// Makes the offers for one test in all its builds, and says which may be advised.
class Decision {
 public:
  Decision(std::vector<Assessment>& builds, const Policy& policy)
      : builds_(builds), policy_(policy), given_up_(builds.size()) {}

  void decide() {
    sets_ = choose_cases(builds_, Cause::slow_cases, given_up_, policy_);
    for (std::size_t i = 0; i < builds_.size(); ++i) {
      given_up_[i] = builds_[i].advice.forced_cases;
      if (!sets_.contains(i)) continue;
      if (sets_[i].dropped) given_up_[i] = *sets_[i].dropped;
      builds_[i].advice.search_capped = sets_[i].capped;
    }
    for (std::size_t i = 0; i < builds_.size(); ++i) {
      offer_whole_test_remedies(builds_[i]);
      weigh_offers(i);
      auto& advice = builds_[i].advice;
      if (const auto ranked = advice.ranked_offers(); !ranked.empty())
        advice.change = ranked.front()->change;
    }
    offer_stopgaps();
  }

 private:
  template <typename Kind>
  static void add_offer(Advice& advice, const std::optional<Proposal<Kind>>& proposal) {
    if (proposal) advice.offers.push_back({advice.change_to(proposal->remedy, proposal->forecast)});
  }

  /// Gives the offer of this kind, if there is one, a reason to be advised.
  static void commend(Advice& advice, Action action, Merit merit) {
    for (auto& offer : advice.offers) {
      if (offer.change.action() == action) offer.merit = merit;
    }
  }

  Offer case_offer(const Assessment& own, const Names& dropped, Merit merit) const {
    return {own.advice.change_with(dropped, {}), merit,
            losses_from(dropped, own, builds_, given_up_, policy_)};
  }

  void offer_whole_test_remedies(Assessment& own) const {
    auto& advice = own.advice;
    if (advice.risk.level() < Level::act) return;
    const auto cause = advice.cause;
    if (cause == Cause::slow_cases || cause == Cause::regression || cause == Cause::erratic) {
      add_offer(advice, Split::propose(own, policy_));
      add_offer(advice, RunAlone::propose(own));
      add_offer(advice, RaiseLimit::propose(own, policy_));
    }
    if (cause != Cause::one_off && cause != Cause::slow_machine)
      add_offer(advice, std::optional(DisableTest::propose()));
  }

  void weigh_offers(std::size_t build) {
    auto& own = builds_[build];
    auto& advice = own.advice;
    const auto cause = advice.cause;
    if (cause == Cause::slow_cases && own.calls_for_action()) return weigh_for_slow_cases(build);
    if (!advice.forced_cases.empty()) {
      advice.offers.push_back(case_offer(own, advice.forced_cases, Merit::cases));
    } else if (cause == Cause::erratic && advice.offer(Action::run_serial) != nullptr) {
      commend(advice, Action::run_serial, Merit::erratic);
    } else if (needs_a_look(advice)) {
      advice.change.remedy = NoEdit{.investigate = true};
    } else if (const auto enable = cases_to_put_back(own, builds_, policy_); !enable.empty()) {
      advice.offers.push_back({advice.change_with({}, enable), Merit::put_back});
    }
  }

  static bool needs_a_look(const Advice& advice) {
    if (advice.cause == Cause::unknown) return advice.risk.level() >= Level::act;
    return advice.cause == Cause::hang || advice.cause == Cause::slow_machine ||
           advice.cause == Cause::regression;
  }

  void weigh_for_slow_cases(std::size_t build) {
    auto& own = builds_[build];
    auto& advice = own.advice;
    if (!advice.model) {
      advice.cause = Cause::unknown;
      advice.may_be_a_hang = true;
      advice.change.remedy = NoEdit{.investigate = true};
      return;
    }
    if (!given_up_[build].empty()) {
      auto offer = case_offer(own, given_up_[build], Merit::cases);
      const bool is_enough = offer.change.forecast->high < advice.ceiling;
      if (!is_enough) offer.merit = Merit::forced_but_too_slow;
      advice.offers.push_back(std::move(offer));
      if (is_enough) return;
    } else if (advice.unchanged->high < advice.ceiling &&
               (sets_.contains(build) || advice.risk.worst().timeouts == 0)) {
      advice.has_room = true;
      return;
    }
    advice.no_case_set = why_no_case_set(own);
    commend(advice, Action::split, Merit::split);
    commend(advice, Action::raise_limit, Merit::raise_limit);
    commend(advice, Action::disable_test, merit_of_disabling_test(own));
  }

  static NoCaseSet why_no_case_set(const Assessment& own) {
    const auto& invocation = own.advice.invocation;
    if (!invocation.only_case.empty()) return NoCaseSet::single_case;
    if (own.keeps_all_cases) return NoCaseSet::policy_keeps_all;
    if (!own.has_cases()) return NoCaseSet::no_case_times;
    if (invocation.framework->most_exclusions()) return NoCaseSet::too_many_for_framework;
    return NoCaseSet::none_fits;
  }

  Merit merit_of_disabling_test(const Assessment& own) const {
    const auto& advice = own.advice;
    if (own.keeps_all_cases || !advice.protected_cases.empty()) return Merit::none;
    const bool passes_here = advice.risk.worst().timeouts < advice.risk.worst().runs;
    const bool passes_elsewhere = std::ranges::any_of(
        builds_, [](const Assessment& other) { return other.advice.risk.is_healthy(); });
    if (advice.twin_test && (passes_elsewhere || !passes_here)) return Merit::twin_test_passes;
    // Only where a filter could have done anything, and still did not help.
    const bool filter_was_free = own.has_cases() && !advice.invocation.framework->most_exclusions();
    if (!passes_here && passes_elsewhere && filter_was_free) return Merit::only_passes_elsewhere;
    return Merit::none;
  }

  /// A regression wants a fix, but disabling cases can bridge the time until then.
  void offer_stopgaps() {
    for (const auto& [build, set] : choose_cases(builds_, Cause::regression, given_up_, policy_)) {
      if (!set.dropped || set.dropped->empty()) continue;
      auto& offers = builds_[build].advice.offers;
      offers.insert(offers.begin(), case_offer(builds_[build], *set.dropped, Merit::stopgap));
    }
  }

  std::vector<Assessment>& builds_;
  const Policy& policy_;
  GivenUp given_up_;
  std::map<std::size_t, CaseSet> sets_;
};

}  // namespace

std::vector<Advice> advise(const std::vector<Risk>& builds, const BuildTable& table,
                           const Policy& policy, const TwinFinder& find_twin) {
  auto assessments = assess(builds, table, policy);
  for (auto& own : assessments) {
    if (!own.advice.invocation.only_case.empty() && own.calls_for_action())
      own.advice.twin_test = find_twin(own.advice);
  }
  Decision(assessments, policy).decide();

  const auto passes_in = std::make_shared<std::map<std::string, Names>>();
  std::vector<Advice> result;
  for (auto& own : assessments) {
    for (const auto& [name, cover] : own.advice.cover) {
      if (cover >= Cover::inferred) (*passes_in)[name].push_back(own.advice.risk.build);
    }
    own.advice.passes_in = passes_in;
    result.push_back(std::move(own.advice));
  }
  return result;
}

}  // namespace overrun
