#include "advice/decision.hpp"

#include "advice/case_choice.hpp"
#include "advice/coverage.hpp"
#include "advice/put_back.hpp"

namespace overrun {
namespace {

/// Makes the offers for one test in all its builds, and says which may be advised.
class Decision {
 public:
  Decision(std::vector<Assessment>& builds, const Policy& policy, const Lookups& lookups)
      : builds_(builds), policy_(policy), lookups_(lookups), given_up_(builds.size()) {}

  void decide() {
    choose_case_sets();
    for (std::size_t i = 0; i < builds_.size(); ++i) {
      offer_whole_test_remedies(builds_[i]);
      give_merits(i);
      auto& advice = builds_[i].advice;
      if (const auto ranked = advice.ranked_offers(); !ranked.empty())
        advice.change = ranked.front()->change;
    }
    offer_stopgaps();
  }

 private:
  void choose_case_sets() {
    best_sets_ = choose_cases(builds_, {}, given_up_, policy_);
    const auto is_long = [&](const auto& entry) {
      return entry.second.dropped && !is_few(*entry.second.dropped, builds_[entry.first]);
    };
    const auto is_unsolved = [](const auto& entry) { return !entry.second.dropped; };
    short_sets_ = best_sets_;
    if (std::ranges::any_of(best_sets_, is_long))
      short_sets_ = choose_cases(builds_, {.most_cases = policy_.most_cases}, given_up_, policy_);
    if (std::ranges::any_of(best_sets_, is_unsolved))
      uncovered_sets_ = choose_cases(builds_, {.keeps_cover = false}, given_up_, policy_);
    for (std::size_t i = 0; i < builds_.size(); ++i) {
      given_up_[i] = dropped_in(short_sets_, i).value_or(builds_[i].advice.forced_cases);
      if (short_sets_.contains(i)) builds_[i].advice.search_capped = short_sets_[i].capped;
    }
  }

  static std::optional<Names> dropped_in(const CaseSets& sets, std::size_t build) {
    const auto found = sets.find(build);
    if (found == sets.end()) return std::nullopt;
    return found->second.dropped;
  }

  bool is_few(const Names& dropped, const Assessment& own) const {
    return std::ssize(dropped) - std::ssize(own.advice.forced_cases) <= policy_.most_cases;
  }

  /// The policy's forced cases go in any event, so what they cost does not count.
  bool are_covered_twins(const Names& dropped, const Assessment& own) const {
    const auto& forced = own.advice.forced_cases;
    const auto losses = losses_from(dropped, own, builds_, given_up_, policy_);
    const auto is_forced = [&](const std::string& name) { return has(forced, name); };
    return losses.families.size() == lost_families(*own.advice.model, forced).size() &&
           std::ranges::all_of(losses.passing_nowhere, is_forced);
  }

  /// Whether the offer would end the last passing run of a case.
  static bool takes_last_pass(const Offer& offer, const Advice& advice) {
    return std::ranges::any_of(offer.losses.passing_nowhere, [&](const std::string& name) {
      return advice.cover.at(name) >= Cover::inferred && !has(advice.forced_cases, name);
    });
  }

  /// The best set of cases, where it takes more than the policy advises.
  std::optional<Offer> long_set_offer(std::size_t build) {
    const auto best = dropped_in(best_sets_, build);
    const auto short_set = dropped_in(short_sets_, build);
    if (!best || best->empty() || best == short_set) return std::nullopt;
    auto offer = case_offer(builds_[build], *best, Merit::none);
    // It is the last resort of a build without a short set, so other builds must then not count on
    // its cases. And the two searches may have left a case to different builds.
    if (!short_set && !takes_last_pass(offer, builds_[build].advice)) {
      offer.merit = Merit::many_cases;
      given_up_[build] = *best;
    }
    return offer;
  }

  std::optional<Offer> short_set_offer(std::size_t build) const {
    const auto dropped = dropped_in(short_sets_, build);
    if (!dropped || dropped->empty()) return std::nullopt;
    const auto& own = builds_[build];
    return case_offer(own, *dropped,
                      are_covered_twins(*dropped, own) ? Merit::twins : Merit::few_cases);
  }

  /// Dropping twins is always shown, even where their last passing run stands against it.
  std::optional<Offer> uncovered_twins_offer(std::size_t build) const {
    const auto dropped = dropped_in(uncovered_sets_, build);
    if (!dropped || dropped_in(best_sets_, build)) return std::nullopt;
    auto offer = case_offer(builds_[build], *dropped, Merit::none);
    if (!offer.losses.families.empty()) return std::nullopt;
    return offer;
  }

  /// The policy's forced cases alone, where no short set holds them.
  std::optional<Offer> forced_cases_offer(std::size_t build) const {
    const auto& advice = builds_[build].advice;
    if (advice.forced_cases.empty() || dropped_in(short_sets_, build)) return std::nullopt;
    auto offer = case_offer(builds_[build], advice.forced_cases, Merit::forced);
    if (offer.change.forecast->high >= advice.ceiling) offer.merit = Merit::forced_but_too_slow;
    return offer;
  }

  /// They come before the other offers, the best set first.
  void offer_case_sets(std::size_t build) {
    auto& offers = builds_[build].advice.offers;
    auto at = offers.begin();
    for (const auto& offer : {long_set_offer(build), short_set_offer(build),
                              uncovered_twins_offer(build), forced_cases_offer(build)}) {
      if (offer) at = offers.insert(at, *offer) + 1;
    }
  }

  template <typename Kind>
  static void add_offer(Advice& advice, const std::optional<Proposal<Kind>>& proposal) {
    if (proposal) advice.offers.push_back({advice.change_to(proposal->remedy, proposal->forecast)});
  }

  /// Gives the offer of this kind, if there is one, a reason to be advised.
  static void give_merit(Advice& advice, Action action, Merit merit) {
    for (auto& offer : advice.offers) {
      if (offer.change.action() == action) offer.merit = merit;
    }
  }

  Offer case_offer(const Assessment& own, const Names& dropped, Merit merit) const {
    return {own.advice.change_with(dropped, {}), merit,
            losses_from(dropped, own, builds_, given_up_, policy_)};
  }

  static void offer_what_needs_no_times(Advice& advice) {
    advice.offers.push_back({advice.change_to(TimeCases{}, advice.unchanged)});
    if (advice.offer(Action::split) != nullptr) return;
    if (const auto shards = Split::propose_without_times(advice))
      advice.offers.push_back({advice.change_to(*shards, std::nullopt)});
  }

  void offer_whole_test_remedies(Assessment& own) const {
    auto& advice = own.advice;
    if (advice.risk.level() < Level::act) return;
    const auto cause = advice.cause;
    if (cause == Cause::slow_cases || cause == Cause::regression || cause == Cause::erratic) {
      add_offer(advice, Split::propose(own, builds_, policy_));
      add_offer(advice, RunAlone::propose(own));
      add_offer(advice, RaiseLimit::propose(own, policy_));
    }
    if (advice.missing_times == MissingTimes::not_asked) offer_what_needs_no_times(advice);
    // The parts of a split test share its settings, so all of them would go.
    if (cause != Cause::one_off && cause != Cause::slow_machine && advice.risk.parts() == 1)
      add_offer(advice, std::optional(DisableTest::propose()));
  }

  void give_merits(std::size_t build) {
    auto& own = builds_[build];
    auto& advice = own.advice;
    const auto cause = advice.cause;
    if (advice.risk.worst().absence.dropped_nights > 0) return;
    if (cause == Cause::slow_cases && own.calls_for_action())
      return give_merits_for_slow_cases(build);
    if (!advice.forced_cases.empty()) {
      advice.offers.push_back(case_offer(own, advice.forced_cases, Merit::forced));
    } else if (cause == Cause::erratic && advice.offer(Action::run_serial) != nullptr) {
      give_merit(advice, Action::run_serial, Merit::erratic);
    } else if (needs_a_look(advice)) {
      call_for_a_look(advice);
    } else if (const auto enable = cases_to_put_back(own, builds_, policy_, lookups_);
               !enable.empty()) {
      advice.offers.push_back({advice.change_with({}, enable), Merit::put_back});
    }
  }

  static void call_for_a_look(Advice& advice) {
    advice.change.remedy = NoEdit{.investigate = true};
    if (advice.cause != Cause::slow_machine)
      give_merit(advice, Action::investigate, Merit::shows_case_times);
  }

  static bool needs_a_look(const Advice& advice) {
    if (advice.cause == Cause::unknown) return advice.risk.level() >= Level::act;
    return advice.cause == Cause::hang || advice.cause == Cause::slow_machine ||
           advice.cause == Cause::regression;
  }

  void give_merits_for_slow_cases(std::size_t build) {
    auto& own = builds_[build];
    auto& advice = own.advice;
    if (!advice.model && merit_of_disabling_test(own) == Merit::twin_test_passes) {
      advice.no_case_set = NoCaseSet::single_case;
      advice.doubts_of_evidence.insert(Doubt::hang);
      return give_merit(advice, Action::disable_test, Merit::twin_test_passes);
    }
    if (!advice.model) {
      advice.cause = Cause::unknown;
      advice.may_be_a_hang = true;
      return call_for_a_look(advice);
    }
    offer_case_sets(build);
    const bool fits = advice.unchanged->high < advice.ceiling;
    if (fits && (best_sets_.contains(build) || advice.risk.worst().timeouts == 0))
      return advise_only_what_is_cheap(own);
    if (own.has_cases())
      advice.shrink = find_shrink(*advice.model, policy_.target_share * own.limit());
    advice.no_case_set = why_no_case_set(own);
    const auto* split = advice.offer(Action::split);
    if (split != nullptr && split->change.forecast && split->change.forecast->high < advice.ceiling)
      give_merit(advice, Action::split, Merit::split);
    give_merit(advice, Action::raise_limit, Merit::raise_limit);
    give_merit(advice, Action::disable_test, merit_of_disabling_test(own));
  }

  /// Only what costs next to nothing is worth doing for a test that should fit as it is.
  void advise_only_what_is_cheap(Assessment& own) const {
    auto& advice = own.advice;
    for (auto& offer : advice.offers) {
      if (offer.merit == Merit::few_cases || offer.merit == Merit::many_cases)
        offer.merit = Merit::none;
    }
    if (advice.ranked_offers().empty() && !advice.forced_cases.empty())
      advice.offers.push_back(case_offer(own, advice.forced_cases, Merit::forced));
    advice.has_room = advice.ranked_offers().empty();
  }

  static NoCaseSet why_no_case_set(const Assessment& own) {
    const auto& invocation = own.advice.invocation;
    if (!invocation.only_case.empty()) return NoCaseSet::single_case;
    if (invocation.shard) return NoCaseSet::shard;
    if (own.advice.keeps_all_cases) return NoCaseSet::policy_keeps_all;
    if (!own.has_cases()) return NoCaseSet::no_case_times;
    const auto* cases = own.advice.offer(Action::disable);
    if (cases != nullptr && cases->merit != Merit::forced_but_too_slow)
      return NoCaseSet::costs_more;
    if (invocation.framework->most_exclusions()) return NoCaseSet::too_many_for_framework;
    return NoCaseSet::none_fits;
  }

  Merit merit_of_disabling_test(const Assessment& own) const {
    const auto& advice = own.advice;
    if (own.advice.keeps_all_cases || !advice.protected_cases.empty()) return Merit::none;
    const bool passes_here = advice.risk.worst().timeouts < advice.risk.worst().runs;
    const bool passes_elsewhere = std::ranges::any_of(
        builds_, [](const Assessment& other) { return other.advice.risk.is_healthy(); });
    if (advice.twin_test && (passes_elsewhere || !passes_here)) return Merit::twin_test_passes;
    // Only where a filter could have done anything, and still did not help.
    const bool filter_was_free =
        own.takes_filter() && !advice.invocation.framework->most_exclusions();
    if (!passes_here && passes_elsewhere && filter_was_free) return Merit::only_passes_elsewhere;
    return Merit::none;
  }

  /// A regression wants a fix, but disabling cases can bridge the time until then.
  void offer_stopgaps() {
    for (const auto& [build, set] :
         choose_cases(builds_, {.cause = Cause::regression}, given_up_, policy_)) {
      if (!set.dropped || set.dropped->empty()) continue;
      auto& offers = builds_[build].advice.offers;
      offers.insert(offers.begin(), case_offer(builds_[build], *set.dropped, Merit::stopgap));
    }
  }

  std::vector<Assessment>& builds_;
  const Policy& policy_;
  const Lookups& lookups_;
  GivenUp given_up_;
  CaseSets best_sets_;
  CaseSets short_sets_;      // within the policy's number of cases
  CaseSets uncovered_sets_;  // whether or not their cases pass elsewhere
};

/// For each case, under the name that it has in `build`.
std::shared_ptr<const std::map<std::string, Names>> builds_that_pass(
    const std::vector<Assessment>& assessments, const std::string& build) {
  const auto builds = std::make_shared<std::map<std::string, Names>>();
  for (const auto& other : assessments) {
    const auto& advice = other.advice;
    for (const auto& [name, cover] : advice.cover) {
      const auto own_name = advice.catalog->translate(name, advice.risk.build, build);
      if (own_name && cover >= Cover::inferred) (*builds)[*own_name].push_back(advice.risk.build);
    }
  }
  return builds;
}

}  // namespace

std::vector<Advice> advise(std::vector<Assessment> assessments, const Policy& policy,
                           const Lookups& lookups) {
  for (auto& own : assessments) {
    if (!own.advice.invocation.only_case.empty() && own.calls_for_action())
      own.advice.twin_test = lookups.find_twin(own.advice);
  }
  Decision(assessments, policy, lookups).decide();

  Names sharded_builds;
  for (const auto& own : assessments) {
    if (own.advice.invocation.shard) sharded_builds.push_back(own.advice.risk.build);
  }
  std::shared_ptr<const std::map<std::string, Names>> passes_in;
  for (auto& own : assessments) {
    if (!passes_in || own.advice.catalog->positions_move())
      passes_in = builds_that_pass(assessments, own.advice.risk.build);
    own.advice.passes_in = passes_in;
  }
  std::vector<Advice> result;
  for (auto& own : assessments) {
    own.advice.is_sharded_elsewhere = std::ranges::any_of(
        sharded_builds, [&](const std::string& build) { return build != own.advice.risk.build; });
    result.push_back(std::move(own.advice));
  }
  return result;
}

}  // namespace overrun
