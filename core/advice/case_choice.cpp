#include "advice/case_choice.hpp"

#include "advice/choice.hpp"
#include "advice/coverage.hpp"
#include "advice/type_keeping.hpp"

namespace overrun {
namespace {

/// Whether one slow pass has raised the level although the next night should stay below that mark.
bool was_one_slow_pass(const Assessment& assessment, const Policy& policy) {
  const auto& advice = assessment.advice;
  return advice.risk.worst().timeouts == 0 && advice.unchanged &&
         advice.unchanged->high < policy.act_share * assessment.limit();
}

bool may_lose_cases(const Assessment& assessment, const Policy& policy) {
  return assessment.calls_for_action() && assessment.takes_filter() &&
         !assessment.advice.keeps_all_cases && !was_one_slow_pass(assessment, policy);
}

ChoiceProblem problem_of(const Assessment& assessment, const ChoiceRules& rules,
                         const Policy& policy) {
  const auto& model = *assessment.advice.model;
  ChoiceProblem problem{.model = &model,
                        .preferred = preferred_cases(model, policy),
                        .ceiling = assessment.advice.ceiling,
                        .target = policy.target_share * assessment.limit()};
  for (const auto& estimate : model.cases) {
    const bool saves_enough =
        estimate.time.seconds >= policy.least_saving_share * assessment.limit();
    problem.forced.push_back(estimate.can_be_filtered &&
                             any_glob_matches(assessment.rule.force, estimate.name));
    problem.droppable.push_back(saves_enough && estimate.can_be_filtered &&
                                !any_glob_matches(assessment.rule.protect, estimate.name));
  }
  if (rules.most_cases)
    problem.most_cases =
        *rules.most_cases + static_cast<int>(assessment.advice.forced_cases.size());
  const auto& invocation = assessment.advice.invocation;
  if (const auto most = invocation.framework->most_exclusions()) {
    const auto left =
        static_cast<int>(*most) - static_cast<int>(invocation.read_filter()->excluded().size());
    problem.most_cases = std::clamp(left, 0, problem.most_cases);
  }
  return problem;
}

/// What `build` goes on to do with a case of the build `of`.
Cover cover_kept(const Assessment& build, const Names& given_up, const std::string& name,
                 const std::string& of) {
  const auto& advice = build.advice;
  const auto own_name = advice.catalog->translate(name, of, advice.risk.build);
  if (!own_name || has(given_up, *own_name) || advice.change.drops(*own_name)) return Cover::none;
  return advice.cover_of(name, of);
}

/// The cases that pass only in builds which are being chosen for, spelt out.
CoverageConstraints constraints_of(const std::vector<Assessment>& builds,
                                   const std::map<std::size_t, std::size_t>& problem_of_build,
                                   const GivenUp& given_up) {
  CoverageConstraints constraints;
  Names safe;
  for (std::size_t i = 0; i < builds.size(); ++i) {
    for (const auto& [name, cover] : builds[i].advice.cover) {
      const auto& build = builds[i].advice.risk.build;
      if (cover_kept(builds[i], given_up[i], name, build) < Cover::inferred ||
          any_glob_matches(builds[i].rule.force, name))
        continue;
      auto spelling = builds[i].advice.catalog->spelt_out(build, name);
      if (problem_of_build.contains(i)) {
        constraints[spelling].push_back(problem_of_build.at(i));
      } else {
        safe.push_back(std::move(spelling));
      }
    }
  }
  for (const auto& name : safe) constraints.erase(name);
  return constraints;
}

/// The search tells cases by their names. Where a name differs between builds, the first build that
/// passes the case keeps it.
void keep_moving_cases(const Advice& advice, std::size_t position,
                       const CoverageConstraints& constraints, ChoiceProblem& problem) {
  if (!advice.catalog->positions_move()) return;
  for (std::size_t i = 0; i < advice.model->cases.size(); ++i) {
    const auto& name = advice.model->cases[i].name;
    if (advice.catalog->is_fixed(name)) continue;
    const auto builds = constraints.find(advice.catalog->spelt_out(advice.risk.build, name));
    if (builds != constraints.end() && builds->second.front() == position)
      problem.droppable[i] = false;
  }
}

/// The running cases that have a twin which the policy prefers.
Names less_preferred_twins(const ForecastModel& model, const std::vector<bool>& preferred) {
  std::set<std::size_t> families_with_preference;
  for (std::size_t i = 0; i < model.cases.size(); ++i) {
    if (preferred[i]) families_with_preference.insert(model.cases[i].family);
  }
  Names twins;
  for (std::size_t i = 0; i < model.cases.size(); ++i) {
    const auto& estimate = model.cases[i];
    if (!preferred[i] && !estimate.hidden && families_with_preference.contains(estimate.family))
      twins.push_back(estimate.name);
  }
  return twins;
}

}  // namespace

CaseSets choose_cases(const std::vector<Assessment>& builds, const ChoiceRules& rules,
                      const GivenUp& given_up, const Policy& policy) {
  std::map<std::size_t, std::size_t> problem_of_build;
  std::vector<ChoiceProblem> problems;
  for (std::size_t i = 0; i < builds.size(); ++i) {
    if (builds[i].advice.cause != rules.cause || !may_lose_cases(builds[i], policy)) continue;
    problem_of_build[i] = problems.size();
    problems.push_back(problem_of(builds[i], rules, policy));
  }
  if (problems.empty()) return {};
  CoverageConstraints constraints;
  if (rules.keeps_cover) constraints = constraints_of(builds, problem_of_build, given_up);
  for (const auto& [build, problem] : problem_of_build)
    keep_moving_cases(builds[build].advice, problem, constraints, problems[problem]);
  const auto choice = choose_keeping_types(std::move(problems), constraints, policy);
  CaseSets sets;
  for (const auto& [build, problem] : problem_of_build) {
    sets[build].capped = choice.capped;
    if (choice.solved[problem]) sets[build].dropped = choice.dropped[problem];
  }
  return sets;
}

CaseLosses losses_from(const Names& dropped, const Assessment& own,
                       const std::vector<Assessment>& builds, const GivenUp& given_up,
                       const Policy& policy) {
  const auto& model = *own.advice.model;
  CaseLosses losses{.families = lost_families(model, dropped), .types = lost_types(model, dropped)};
  for (const auto& name : dropped) {
    auto best = Cover::none;
    for (std::size_t i = 0; i < builds.size() && best != Cover::passes; ++i) {
      if (builds[i].advice.risk.build != own.advice.risk.build)
        best = std::max(best, cover_kept(builds[i], given_up[i], name, own.advice.risk.build));
    }
    if (best < Cover::inferred) losses.passing_nowhere.push_back(name);
    if (best == Cover::inferred) losses.cover_inferred.push_back(name);
  }
  const auto preferred = preferred_cases(model, policy);
  bool loses_more_than_twins = !losses.families.empty();
  for (std::size_t i = 0; i < model.cases.size(); ++i)
    loses_more_than_twins |= preferred[i] && has(dropped, model.cases[i].name);
  const auto twins = less_preferred_twins(model, preferred);
  const auto with_twins_only = model.forecast(model.with(twins, {}));
  if (loses_more_than_twins && !twins.empty() && with_twins_only.high >= own.advice.ceiling)
    losses.with_twins_only = with_twins_only;
  return losses;
}

}  // namespace overrun
