#include "advice/advice.hpp"

#include "frameworks/frameworks.hpp"
#include "timing/parameters.hpp"

namespace overrun {
namespace {

/// Lower is cheaper. Empty for a remedy that is never advised.
std::optional<std::size_t> cost_rank(Merit merit) {
  // The first four never meet any of the others.
  constexpr std::array cheapest_first{
      Merit::erratic,
      Merit::shows_case_times,
      Merit::put_back,
      Merit::forced,
      Merit::twins,
      Merit::split,
      Merit::few_cases,
      Merit::twin_test_passes,
      Merit::only_passes_elsewhere,
      Merit::raise_limit,
      Merit::many_cases,
      Merit::forced_but_too_slow,
  };
  const auto* found = std::ranges::find(cheapest_first, merit);
  if (found == cheapest_first.end()) return std::nullopt;
  return static_cast<std::size_t>(found - cheapest_first.begin());
}

}  // namespace

std::string_view explanation_of(Doubt doubt) {
  switch (doubt) {
    case Doubt::forecast: return "no complete run backs all of the forecast";
    case Doubt::picked_rows: return "its runs were picked by status or time";
    case Doubt::limit: return "its limit is not certain, which --limit or the policy can settle";
    case Doubt::after_gap: return "it leaves out the runs that came after a long gap";
    case Doubt::rounds: return "its cases are repeated, and no run shows how often";
    case Doubt::hang: return "no output shows where its timeouts stood, so they may be hangs";
    case Doubt::short_nights:
      return "the last nights lacked it and many other tests, so they were cut short or those "
             "tests are gone";
    case Doubt::other_filter:
      return "its last runs had another filter, and if that is meant to stay it may need nothing";
    case Doubt::one_pull_request:
      return "only one pull request has run it, which may be what made it slow";
    case Doubt::sections:
      return "its console prints sections like cases, and no run shows for sure which are which";
    case Doubt::cover: break;
  }
  return "a case that it drops is not known to pass elsewhere";
}

std::unique_ptr<CaseFilter> Invocation::read_filter() const {
  return overrun::read_filter(framework != nullptr ? framework->id() : Framework::none, command,
                              filter);
}

Cover Advice::cover_of(const std::string& name, const std::string& in_build) const {
  const auto own_name = catalog->translate(name, in_build, risk.build);
  const auto found = own_name ? cover.find(*own_name) : cover.end();
  return found == cover.end() ? Cover::none : found->second;
}

std::set<Doubt> Advice::doubts() const {
  auto all = doubts_of_evidence;
  if (const auto* taken = taken_offer()) {
    const auto is_forced = [&](const std::string& name) { return has(forced_cases, name); };
    if (!std::ranges::all_of(taken->losses.passing_nowhere, is_forced)) all.insert(Doubt::cover);
  }
  return all;
}

std::optional<Day> Advice::site_quiet_since() const {
  const auto reported = risk.worst().series->runs.back().day();
  if (day_of(change.newest_run) - reported <= Days(parameters::evidence::quiet_site_days))
    return std::nullopt;
  return reported;
}

std::optional<double> Advice::timeout_chance_after(const Change& made) const {
  using namespace parameters::chances;
  if (!risk.limit.seconds || made.as<DisableTest>() != nullptr) return std::nullopt;
  const auto* raised = made.as<RaiseLimit>();
  const double limit = raised != nullptr ? raised->new_limit : *risk.limit.seconds;
  auto chance = timeout_rate.as_it_is();
  if (chance && made.as<RunAlone>() != nullptr) {
    *chance *= 1 - cured_by_running_alone;
  } else if (chance && made.is_edit() && made.forecast && unchanged) {
    chance =
        timeout_rate.after(made.forecast->seconds / unchanged->seconds, made.lost_cases(), limit);
  }
  if (made.forecast) chance = std::max(chance.value_or(0), chance_to_exceed(*made.forecast, limit));
  if (!chance) return std::nullopt;
  return std::clamp(*chance, least_chance, most_chance);
}

Outlook Advice::outlook_after(const Change& made) const {
  const auto chance = timeout_chance_after(made);
  if (!chance) return Outlook::possible;
  if (*chance >= parameters::evidence::likely_chance) return Outlook::likely;
  return *chance >= parameters::evidence::possible_chance ? Outlook::possible : Outlook::unlikely;
}

const Offer* Advice::taken_offer() const {
  for (const auto& candidate : offers) {
    if (candidate.change.remedy == change.remedy) return &candidate;
  }
  return nullptr;
}

std::vector<const Offer*> Advice::alternatives() const {
  std::vector<const Offer*> others;
  for (const auto& candidate : offers) {
    if (candidate.change.remedy != change.remedy && !candidate.obstacle)
      others.push_back(&candidate);
  }
  return others;
}

const Offer* Advice::offer(Action action) const {
  for (const auto& candidate : offers) {
    if (candidate.change.action() == action) return &candidate;
  }
  return nullptr;
}

const Offer* Advice::offer_of_option(const std::string& option) const {
  for (const auto& candidate : offers) {
    if (candidate.option_effect && candidate.option_effect->option == option) return &candidate;
  }
  return nullptr;
}

std::vector<Offer*> Advice::ranked_offers() {
  std::vector<Offer*> ranked;
  for (auto& candidate : offers) {
    if (cost_rank(candidate.merit)) ranked.push_back(&candidate);
  }
  std::ranges::stable_sort(ranked, {},
                           [](const Offer* candidate) { return cost_rank(candidate->merit); });
  return ranked;
}

Change Advice::change_to(Remedy remedy, std::optional<Forecast> forecast) const {
  return {risk.project, risk.build, risk.test, change.newest_run, std::move(remedy), forecast};
}

Change Advice::change_with(Names disable, Names enable) const {
  std::optional<Forecast> forecast;
  if (model) forecast = model->forecast(model->with(disable, enable));
  if (disable.empty() && enable.empty()) return change_to(NoEdit{}, forecast);
  return change_to(ChangeCases{std::move(disable), std::move(enable)}, forecast);
}

Change Advice::renew(const Change& chosen) const {
  if (const auto* type = chosen.as<DisableType>()) {
    const auto* present = offer_of_option(type->option);
    return present != nullptr ? present->change : change;
  }
  if (chosen.scope() == Scope::test) {
    const auto* present = offer(chosen.action());
    return present != nullptr ? present->change : change;
  }
  auto cases = chosen.cases();
  std::erase_if(cases.disable, [&](const std::string& name) { return has(protected_cases, name); });
  return change_with(cases.disable, cases.enable);
}

Advice Advice::with_choice(const Change& chosen) const {
  auto result = *this;
  if (chosen.remedy != change.remedy) result.picked_by = PickedBy::user;
  result.change = chosen;
  return result;
}

}  // namespace overrun
