#include "advice/advice.hpp"

#include "advice/choice.hpp"
#include "advice/coverage.hpp"
#include "advice/reason.hpp"
#include "advice/remedies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace overrun {
namespace {

bool has_cases(const Assessment& assessment) {
  const auto& advice = assessment.advice;
  return advice.model && !advice.model->cases.empty() && advice.only_case.empty();
}

bool calls_for_action(const Assessment& assessment) {
  return assessment.advice.risk.level() >= Level::act && !assessment.diagnosis.unsettled;
}

/// Whether one slow pass has raised the level although the next night should stay below that mark.
bool has_room(const Assessment& assessment, const Policy& policy) {
  const auto& advice = assessment.advice;
  return advice.risk.worst().timeouts == 0 && advice.unchanged &&
         advice.unchanged->high < policy.act_share * assessment.limit();
}

Names forced_cases(const Assessment& assessment) {
  Names forced;
  if (!has_cases(assessment)) return forced;
  for (const auto& estimate : assessment.advice.model->cases) {
    if (!estimate.hidden && any_glob_matches(assessment.rule.force, estimate.name))
      forced.push_back(estimate.name);
  }
  return forced;
}

ChoiceProblem problem_of(const Assessment& assessment, const Policy& policy) {
  const auto& model = *assessment.advice.model;
  ChoiceProblem problem{.model = &model,
                        .preferred = preferred_cases(model, policy),
                        .ceiling = policy.ceiling_share * assessment.limit(),
                        .target = policy.target_share * assessment.limit()};
  for (const auto& estimate : model.cases) {
    problem.forced.push_back(any_glob_matches(assessment.rule.force, estimate.name));
    problem.droppable.push_back(estimate.time.seconds >=
                                    policy.least_saving_share * assessment.limit() &&
                                !any_glob_matches(assessment.rule.protect, estimate.name));
  }
  return problem;
}

struct Chosen {
  std::optional<Names> dropped;  // empty if no set will do
  bool capped = false;
};

/// Chooses for the builds with this cause. The others cover the cases that their own change keeps.
std::map<std::size_t, Chosen> choose_for(const std::vector<Assessment>& builds, Cause cause,
                                         const Policy& policy) {
  std::map<std::size_t, std::size_t> problem_of_build;
  std::vector<ChoiceProblem> problems;
  for (std::size_t i = 0; i < builds.size(); ++i) {
    const auto& build = builds[i];
    if (build.advice.cause != cause || !calls_for_action(build) || !has_cases(build) ||
        build.keeps_all_cases || has_room(build, policy))
      continue;
    problem_of_build[i] = problems.size();
    problems.push_back(problem_of(build, policy));
  }
  CoverageConstraints keepers;
  Names safe;
  for (std::size_t i = 0; i < builds.size() && !problems.empty(); ++i) {
    for (const auto& [name, cover] : builds[i].advice.cover) {
      if (cover < Cover::inferred || builds[i].advice.change.drops(name) ||
          any_glob_matches(builds[i].rule.force, name))
        continue;
      if (problem_of_build.contains(i)) {
        keepers[name].push_back(problem_of_build[i]);
      } else {
        safe.push_back(name);
      }
    }
  }
  for (const auto& name : safe) keepers.erase(name);
  const auto choice = choose(problems, keepers, policy.search_cap);
  std::map<std::size_t, Chosen> chosen;
  for (const auto& [build, problem] : problem_of_build) {
    // Teuchos's --not-unit-test takes one name.
    const bool expressible =
        builds[build].advice.framework == Framework::gtest || choice.dropped[problem].size() <= 1;
    chosen[build] = {choice.solved[problem] && expressible ? std::optional(choice.dropped[problem])
                                                           : std::nullopt,
                     choice.capped};
  }
  return chosen;
}

/// The hidden cases that fit again, those of families with nothing running first, then the
/// quickest.
Names cases_to_put_back(const Assessment& assessment, const std::vector<Assessment>& builds,
                        const Policy& policy) {
  const auto& advice = assessment.advice;
  const auto& site = advice.risk.worst();
  if (!has_cases(assessment) || site.timeouts > 0 || advice.risk.level() >= Level::act ||
      advice.unverified)
    return {};
  const auto& model = *advice.model;
  const GtestFilter filter(advice.filter);
  std::vector<std::tuple<bool, bool, double, std::string>> candidates;
  for (const auto& estimate : model.cases) {
    const auto passes_in = [&](const Assessment& other) {
      const auto cover = other.advice.cover.find(estimate.name);
      return cover != other.advice.cover.end() && cover->second == Cover::passes;
    };
    const auto fails_in = [&](const Assessment& other) {
      return has(other.seen_failing, estimate.name);
    };
    // A case too quick to matter was not disabled for its time.
    if (!filter.can_put_back(estimate.name) ||
        estimate.time.seconds < policy.least_saving_share * assessment.limit() ||
        any_glob_matches(assessment.rule.force, estimate.name) ||
        std::ranges::none_of(builds, passes_in) || std::ranges::any_of(builds, fails_in)) {
      continue;
    }
    std::vector<CaseName> twins{estimate.parts};
    bool family_runs = false;
    for (const auto& twin : model.cases) {
      if (twin.family != estimate.family) continue;
      twins.push_back(twin.parts);
      family_runs |= !twin.hidden;
    }
    candidates.emplace_back(family_runs, !preferred_twins(twins, policy.prefer_types)[0],
                            estimate.time.seconds, estimate.name);
  }
  std::ranges::sort(candidates);
  Names enable;
  for (const auto& candidate : candidates) {
    enable.push_back(std::get<3>(candidate));
    if (model.forecast(model.with({}, enable)).high > policy.put_back_share * assessment.limit())
      enable.pop_back();
  }
  std::ranges::sort(enable);
  return enable;
}

/// Why slow cases are not answered by disabling some.
std::string why_not_disable(const Assessment& assessment, const Policy& policy) {
  const auto& advice = assessment.advice;
  if (!advice.only_case.empty()) return "The test is a single case, so a filter cannot help.";
  if (assessment.keeps_all_cases) return "The policy keeps all cases in this build.";
  if (!has_cases(assessment)) return "No case times are known for it.";
  if (advice.framework == Framework::teuchos)
    return "Teuchos can exclude only one case, and that would not do.";
  return fmt::format(
      "No set of cases that may be dropped brings it under {:.0f}% of the limit; protected cases, "
      "and a case's last passing run, stay.",
      100 * policy.ceiling_share);
}

/// Makes `action` the advice if it is on offer.
bool adopt(Advice& advice, Action action) {
  const auto found = std::ranges::find(advice.alternatives, action,
                                       [](const Remedy& remedy) { return remedy.change.action; });
  if (found == advice.alternatives.end()) return false;
  advice.change = found->change;
  advice.reason += " " + found->summary;
  advice.alternatives.erase(found);
  return true;
}

void treat_slow_cases(Assessment& assessment, const std::vector<Assessment>& builds,
                      const Policy& policy) {
  auto& advice = assessment.advice;
  if (!advice.model) {
    advice.cause = Cause::unknown;
    advice.change.action = Action::investigate;
    advice.reason +=
        " With little but timeouts, and no case times, slow cases cannot be told from a hang. "
        "Fetch its output, or run it once with a higher limit.";
    return;
  }
  advice.reason += " " + why_not_disable(assessment, policy);
  if (adopt(advice, Action::split)) return;
  const bool passes_here = advice.risk.worst().timeouts < advice.risk.worst().runs;
  const bool passes_elsewhere = std::ranges::any_of(
      builds, [](const Assessment& other) { return other.advice.risk.is_healthy(); });
  const bool may_go = !assessment.keeps_all_cases && advice.protected_cases.empty();
  if (may_go && assessment.twin_test && (passes_elsewhere || !passes_here)) {
    advice.reason += fmt::format(" Its twin {} passes in this build and keeps the family covered.",
                                 *assessment.twin_test);
    adopt(advice, Action::disable_test);
  } else if (may_go && !passes_here && passes_elsewhere && has_cases(assessment) &&
             advice.framework == Framework::gtest) {
    adopt(advice, Action::disable_test);
  } else {
    adopt(advice, Action::raise_limit);
  }
}

void offer_remedies(Assessment& assessment, const Policy& policy) {
  if (assessment.advice.risk.level() < Level::act) return;
  auto& offers = assessment.advice.alternatives;
  const auto cause = assessment.advice.cause;
  const bool too_slow =
      cause == Cause::slow_cases || cause == Cause::regression || cause == Cause::erratic;
  if (too_slow) {
    for (auto remedy : {split_remedy(assessment, policy), run_alone_remedy(assessment),
                        raise_limit_remedy(assessment, policy)}) {
      if (remedy) offers.push_back(std::move(*remedy));
    }
  }
  if (cause != Cause::one_off && cause != Cause::slow_machine)
    offers.push_back(disable_test_remedy(assessment));
}

/// The policy's forced cases are all that may go, and the test would still be too slow.
void treat_beyond_forced_cases(Assessment& assessment, const std::vector<Assessment>& builds,
                               const Policy& policy) {
  auto& advice = assessment.advice;
  const auto forced = std::exchange(advice.change, advice.change_with({}, {}));
  const auto summary = fmt::format("The policy forces {} off, but that alone leaves {}.",
                                   join(forced.disable, ", "), forecast_text(*forced.forecast));
  advice.reason += " " + summary;
  treat_slow_cases(assessment, builds, policy);
  if (advice.change.is_edit()) return advice.alternatives.push_back({forced, summary});
  advice.change = forced;
}

void decide(Assessment& assessment, const std::vector<Assessment>& builds, const Chosen* chosen,
            const Policy& policy) {
  auto& advice = assessment.advice;
  advice.reason = reason::situation(assessment);
  offer_remedies(assessment, policy);
  const bool urgent = advice.risk.level() >= Level::act;
  if (!advice.change.disable.empty() && advice.cause == Cause::slow_cases &&
      calls_for_action(assessment) && (chosen == nullptr || !chosen->dropped) &&
      advice.change.forecast->high >= policy.ceiling_share * assessment.limit()) {
    treat_beyond_forced_cases(assessment, builds, policy);
  } else if (!advice.change.disable.empty()) {
    advice.reason += " " + reason::disabling(advice.change, assessment, builds, policy);
    if (const auto forced = forced_cases(assessment); !forced.empty())
      advice.reason += " The policy forces " + join(forced, ", ") + " off.";
  } else if (advice.cause == Cause::slow_cases && calls_for_action(assessment)) {
    if (advice.unchanged && advice.unchanged->high < policy.ceiling_share * assessment.limit() &&
        (chosen != nullptr || advice.risk.worst().timeouts == 0)) {
      advice.reason += fmt::format(" The next run should take {}, which leaves enough room.",
                                   forecast_text(*advice.unchanged));
    } else {
      treat_slow_cases(assessment, builds, policy);
    }
  } else if (advice.cause == Cause::erratic && adopt(advice, Action::run_serial)) {
    return;
  } else if (advice.cause == Cause::hang || advice.cause == Cause::slow_machine ||
             advice.cause == Cause::regression || (advice.cause == Cause::unknown && urgent)) {
    advice.change.action = Action::investigate;
  } else if (auto enable = cases_to_put_back(assessment, builds, policy); !enable.empty()) {
    advice.change = advice.change_with({}, std::move(enable));
    advice.reason +=
        " Some of its cases are off; if that was for their time, it is no longer needed.";
    advice.reason +=
        fmt::format(" There is room to put back {}: it then takes {}.",
                    join(advice.change.enable, ", "), forecast_text(*advice.change.forecast));
  }
}

}  // namespace

std::optional<double> Advice::timeout_chance_of(const std::optional<Forecast>& forecast) const {
  if (!forecast || !risk.limit.seconds) return std::nullopt;
  return timeout_chance(*forecast, *risk.limit.seconds);
}

std::optional<double> Advice::timeout_chance_after(const Change& made) const {
  return made.action == Action::raise_limit && made.forecast
             ? timeout_chance(*made.forecast, made.new_limit)
             : timeout_chance_of(made.forecast);
}

Change Advice::change_with(Names disable, Names enable) const {
  Change result{risk.project,       risk.build,
                risk.test,          disable.empty() ? Action::watch : Action::disable,
                std::move(disable), std::move(enable)};
  if (model) result.forecast = model->forecast(model->with(result.disable, result.enable));
  result.newest_run = change.newest_run;
  return result;
}

Advice Advice::what_if(const Change& chosen) const {
  auto result = *this;
  result.change = chosen;
  result.reason = fmt::format(
      "With your choice of cases it takes {}, against a limit of {}: a timeout has a chance of "
      "{:.0f}%.{}",
      forecast_text(chosen.forecast.value_or(Forecast{})),
      seconds_text(risk.limit.seconds.value_or(0)),
      100 * timeout_chance_of(chosen.forecast).value_or(0), reason::caveats(*this));
  return result;
}

const Change* Advice::remedy(Action action) const {
  if (change.action == action) return &change;
  const auto found = std::ranges::find(alternatives, action,
                                       [](const Remedy& offer) { return offer.change.action; });
  return found == alternatives.end() ? nullptr : &found->change;
}

std::vector<Advice> advise(const std::vector<Risk>& builds, const BuildTable& table,
                           const Policy& policy, const TwinFinder& find_twin) {
  auto assessments = assess(builds, table, policy);
  const auto chosen = choose_for(assessments, Cause::slow_cases, policy);
  const auto chosen_for = [&](std::size_t i) {
    return chosen.contains(i) ? &chosen.at(i) : nullptr;
  };
  for (std::size_t i = 0; i < assessments.size(); ++i) {
    auto& advice = assessments[i].advice;
    const auto* choice = chosen_for(i);
    advice.change = advice.change_with(
        choice != nullptr && choice->dropped ? *choice->dropped : forced_cases(assessments[i]), {});
    advice.search_capped = choice != nullptr && choice->capped;
    if (!advice.only_case.empty() && calls_for_action(assessments[i]))
      assessments[i].twin_test = find_twin(advice);
  }
  for (std::size_t i = 0; i < assessments.size(); ++i)
    decide(assessments[i], assessments, chosen_for(i), policy);

  if (std::ranges::any_of(
          assessments, [](const Assessment& a) { return a.advice.cause == Cause::regression; })) {
    for (const auto& [i, stopgap] : choose_for(assessments, Cause::regression, policy)) {
      auto& advice = assessments[i].advice;
      if (!stopgap.dropped || stopgap.dropped->empty()) continue;
      const auto change = advice.change_with(*stopgap.dropped, {});
      advice.alternatives.insert(
          advice.alternatives.begin(),
          {change,
           "As a stopgap: " + reason::disabling(change, assessments[i], assessments, policy)});
      advice.reason +=
          fmt::format(" As a stopgap, disabling {} would do.", join(change.disable, ", "));
    }
  }
  const auto passes_in = std::make_shared<std::map<std::string, Names>>();
  std::vector<Advice> result;
  for (auto& assessment : assessments) {
    for (const auto& [name, cover] : assessment.advice.cover) {
      if (cover >= Cover::inferred) (*passes_in)[name].push_back(assessment.advice.risk.build);
    }
    assessment.advice.passes_in = passes_in;
    assessment.advice.reason += reason::caveats(assessment.advice);
    result.push_back(std::move(assessment.advice));
  }
  return result;
}

}  // namespace overrun
