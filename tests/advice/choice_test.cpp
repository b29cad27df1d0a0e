#include "advice/choice.hpp"
#include "support/harness.hpp"

#include <gmock/gmock.h>

#include <rapidcheck.h>

#include <deque>

namespace overrun::test {
namespace {

using namespace testing;

int draw(int least, int most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

ChoiceProblem draw_problem(ForecastModel& model, int cases) {
  model = {.night_above = 1 + draw(0, 2) * 0.05,
           .case_factor = 1 + draw(0, 1) * 0.1,
           .scale_factor = 1.2,
           .anchored = draw(0, 4) == 0};
  ChoiceProblem problem{.model = &model, .ceiling = 90, .target = 80};
  if (draw(0, 1) == 0) problem.most_cases = draw(0, cases - 1);
  for (int i = 0; i < cases; ++i) {
    const double seconds = draw(1, 8) * 40.0 / cases;  // coarse, so that ties are common
    const bool measured = draw(0, 2) > 0;
    model.cases.push_back(
        {.name = std::string(1, static_cast<char>('a' + (i * 5) % 11)),
         .family = static_cast<std::size_t>(draw(0, i)),
         .time = {seconds, seconds * (measured ? 1 : 0.7), seconds * (measured ? 1 : 1.5)},
         .basis = measured ? TimeBasis::measured : TimeBasis::other_build,
         .hidden = draw(0, 15) == 0});
    problem.droppable.push_back(draw(0, 9) > 0);
    problem.forced.push_back(false);
    problem.preferred.push_back(draw(0, 2) == 0);
  }
  return problem;
}

/// Tries every set in every build.
void brute_force(const std::vector<ChoiceProblem>& problems, const CoverageConstraints& constraints,
                 const Choice& so_far, std::optional<Choice>& best) {
  if (so_far.dropped.size() == problems.size()) {
    for (const auto& entry : constraints) {
      if (std::ranges::all_of(entry.second, [&](std::size_t build) {
            return has(so_far.dropped[build], entry.first);
          }))
        return;
    }
    if (!best || std::tie(so_far.cost, so_far.dropped) < std::tie(best->cost, best->dropped))
      best = so_far;
    return;
  }
  const auto& problem = problems[so_far.dropped.size()];
  const auto& cases = problem.model->cases;
  for (unsigned set = 0; set < 1U << cases.size(); ++set) {
    Names dropped;
    bool allowed = true;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      if ((set >> i & 1U) == 0) continue;
      dropped.push_back(cases[i].name);
      allowed &= problem.droppable[i] && !cases[i].hidden;
    }
    const auto cost = cost_of(problem, problem.model->with(dropped, {}));
    if (!allowed || (cost.unsolved > 0 && set != 0)) continue;
    auto next = so_far;
    next.cost += cost;
    std::ranges::sort(dropped);
    next.dropped.push_back(dropped);
    brute_force(problems, constraints, next, best);
  }
}

TEST(Choice, EqualsBruteForce) {
  setenv("RC_PARAMS", "seed=2827 max_success=400 noshrink=1", 0);
  EXPECT_TRUE(rc::check([] {
    const int builds = draw(1, 3);
    std::deque<ForecastModel> models;
    std::vector<ChoiceProblem> problems;
    CoverageConstraints constraints;
    for (int build = 0; build < builds; ++build) {
      const std::map<int, int> cases_by_builds{{1, 10}, {2, 5}, {3, 4}};
      problems.push_back(draw_problem(models.emplace_back(), cases_by_builds.at(builds)));
      for (const auto& estimate : models.back().cases) {
        if (!estimate.hidden && draw(0, 9) < (builds == 1 ? 1 : 6))
          constraints[estimate.name].push_back(problems.size() - 1);
      }
    }
    std::optional<Choice> best;
    brute_force(problems, constraints, {}, best);
    const auto found = choose(problems, constraints, 1'000'000);
    RC_ASSERT(!found.capped);
    RC_ASSERT(found.dropped == best->dropped);
    RC_ASSERT((found.cost == best->cost) == true);
  }));
}

TEST(Choice, SaysWhenItIsCappedAndStillFits) {
  ForecastModel model;
  for (std::size_t i = 0; i < 60; ++i) {
    const double seconds = 10 + 0.1 * static_cast<double>(i);
    model.cases.push_back(
        {.name = std::to_string(i), .family = i / 2, .time = {seconds, seconds, seconds}});
  }
  const auto choice = choose(
      {{&model, std::vector(60, true), std::vector(60, false), std::vector(60, false), 540, 480}},
      {}, 5);
  EXPECT_TRUE(choice.capped);
  EXPECT_LE(model.forecast(model.with(choice.dropped.at(0), {})).high, 480);
}

}  // namespace
}  // namespace overrun::test
