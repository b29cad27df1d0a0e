#include "advice/coverage.hpp"
#include "formats/policy_file.hpp"
#include "report/advice_text.hpp"
#include "support/harness.hpp"
#include "support/simulation.hpp"

#include <gmock/gmock.h>

#include <list>

namespace overrun::test {
namespace {

using namespace testing;

const std::vector<std::pair<std::string, double>> families{
    {"a", 20}, {"b", 80}, {"c", 40}, {"d", 10}};  // 300 s in all

/// One test, `t`, in builds that each also run three steady tests.
class Advising : public Test {
 protected:
  /// A night for each factor. `machine` also slows the other tests.
  void add(const std::string& build, const std::vector<double>& factors,
           const std::vector<double>& machine = {}, const std::string& site = "node") {
    for (std::size_t night = 0; night < factors.size(); ++night) {
      auto& submission = nights.emplace_back(night_of(build, static_cast<int>(night), site));
      const double pace = (night < machine.size() ? machine[night] : 1) *
                          (1 + 0.01 * static_cast<double>(night % 3));
      submission.runs.push_back(gtest_run("t", twins(families, factors[night] * pace)));
      for (const auto* other : {"x", "y", "z"})
        submission.runs.push_back({.test = other, .seconds = 10 * pace});
    }
  }
  void steady(const std::string& build, double factor, const std::string& site = "node") {
    add(build, std::vector(8, factor), {}, site);
  }

  const Advice& advice(const std::string& build = "gnu-debug", const std::string& test = "t") {
    return *surveys.emplace_back(survey_of(nights, policy)).find_advice(test, build);
  }
  std::string verdict(const std::string& build = "gnu-debug") {
    const auto& found = advice(build);
    return fmt::format("{} {}", name_of(found.cause), name_of(found.change.action()));
  }

  std::vector<Submission> nights;
  Policy policy = default_policy();
  std::list<Survey> surveys;
};

TEST_F(Advising, DropsTheIntTwinThatHelpsNotTheCaseThatWasCut) {
  steady("gnu-debug", 2.05);
  steady("intel-debug", 1);
  const auto& found = advice();
  EXPECT_THAT(found.change.cases().disable, ElementsAre(twin("b", "int")));
  EXPECT_NEAR(found.change.forecast->seconds, 220 * 2.05 * 1.01, 5);
  EXPECT_GT(found.risk.timeout_chance, 0.8);
  EXPECT_FALSE(found.is_unverified());
}

TEST_F(Advising, SaysWhenTheTwinsAreNotEnough) {
  steady("gnu-debug", 4);
  steady("intel-debug", 1);
  const auto& found = advice();
  EXPECT_EQ(found.change.action(), Action::split);
  const auto& cases = *found.offer(Action::disable);
  EXPECT_THAT(cases.losses.families, SizeIs(1));
  EXPECT_THAT(offer_text(cases, found), HasSubstr("not enough"));
  const auto grid = coverage_grid(surveys.back().advice_for_all_parts(found.risk), {cases.change});
  EXPECT_EQ(grid.cells[1][0].before, 2);
  EXPECT_EQ(grid.cells[1][1].after, 2);
}

TEST_F(Advising, OneTimedOutRunAloneIsUnverified) {
  nights.push_back(night_of("gnu-debug", 0));
  nights[0].runs = {gtest_run("t", twins({{"a", 10}, {"b", 320}, {"c", 5}}))};
  EXPECT_THAT(advice().offer(Action::disable)->change.cases().disable, Contains(twin("b", "int")));
  EXPECT_TRUE(advice().is_unverified());
  EXPECT_GT(advice().model->unnamed.seconds, 0);
}

TEST_F(Advising, TheSlowestSiteDecides) {
  steady("gnu-debug", 1.2, "quick");
  steady("gnu-debug", 2.6, "slow");
  steady("gnu-opt", 0.1);
  EXPECT_EQ(advice().risk.worst().series->site(), "slow");
  EXPECT_NEAR(advice().unchanged->seconds, 300 * 2.6 * 1.01, 15);
}

TEST_F(Advising, CountsTimeOutsideAnyCase) {
  steady("gnu-debug", 1.3);
  steady("gnu-opt", 0.1);
  for (std::size_t i = 0; i < 8; ++i) *nights[i].runs[0].seconds += 160;
  EXPECT_NEAR(advice().change.forecast->seconds, 160 + 220 * 1.3 * 1.01, 3);
}

TEST_F(Advising, NeverDropsALastPassingRun) {
  steady("gnu-debug", 1.85);
  EXPECT_EQ(verdict(), "slow_cases split");
  steady("intel-debug", 1.85);
  for (const auto& name : advice().change.cases().disable)
    EXPECT_THAT(advice("intel-debug").change.cases().disable, Not(Contains(name)));
  EXPECT_EQ(verdict("intel-debug"), "slow_cases disable");
}

TEST_F(Advising, TruncatedPassesCoverAndAreForecast) {
  steady("gnu-debug", 1.85);
  steady("gnu-opt", 0.1);
  steady("intel-debug", 1.85);
  for (auto& night : nights) {
    auto& output = *night.runs[0].output;
    if (night.build != "intel-debug")
      output =
          output.substr(0, 200) + "...\nThe rest of the test output was removed since it exceeds";
  }
  EXPECT_THAT(advice().change.cases().disable, ElementsAre(twin("b", "int")));
  EXPECT_NEAR(advice().change.forecast->seconds, 220 * 1.85 * 1.01, 5);
  EXPECT_THAT(
      reason_text(advice()),
      AllOf(HasSubstr("inferred"), HasSubstr("CTEST_CUSTOM_MAXIMUM_PASSED_TEST_OUTPUT_SIZE")));
}

TEST_F(Advising, ProtectedBuildsKeepTheirCasesUntilTheyTimeOutRepeatedly) {
  for (const auto* build : {"gnu-opt", "cuda-9.0-debug", "cuda-8.0-debug"}) steady(build, 1.85);
  steady("intel-opt", 2.1);
  EXPECT_EQ(verdict("gnu-opt"), "slow_cases split");
  EXPECT_EQ(verdict("cuda-9.0-debug"), "slow_cases split");
  EXPECT_EQ(verdict("cuda-8.0-debug"), "slow_cases disable");
  EXPECT_EQ(verdict("intel-opt"), "slow_cases disable");
}

TEST_F(Advising, ThePolicyProtectsAndForces) {
  steady("gnu-debug", 1.85);
  steady("gnu-opt", 0.1);
  policy.tests = {
      {.match = "t", .build = "*debug", .protect = {"S.b_*"}, .force = {twin("d", "size_t")}}};
  EXPECT_THAT(advice().change.cases().disable,
              AllOf(Contains(twin("d", "size_t")), Contains(twin("c", "int")),
                    Not(Contains(StartsWith("S.b")))));
}

TEST_F(Advising, PutsBackWhatFitsAgain) {
  steady("gnu-opt", 0.1);
  steady("gnu-debug", 1);
  for (std::size_t i = 8; i < 16; ++i)
    nights[i].runs[0] =
        gtest_run("t", twins(families, 1.6), "-" + twin("b", "int") + ":" + twin("d", "size_t"));
  EXPECT_THAT(advice().change.cases().enable, ElementsAre(twin("d", "size_t")));
}

TEST_F(Advising, AHangStaysAHang) {
  steady("gnu-debug", 1);
  auto cases = twins(families);
  cases[6].seconds = 1e5;
  for (std::size_t night = 7; night >= 3; --night) {
    nights[night].runs[0] = gtest_run("t", cases);
    EXPECT_EQ(verdict(), "hang investigate");
  }
  EXPECT_THAT(reason_text(advice()), HasSubstr(twin("d", "int") + " normally takes"));
}

TEST_F(Advising, AHangNeedNotEatMostOfTheLimit) {
  steady("gnu-opt", 0.1);
  steady("gnu-debug", 1.65);
  const auto hang_in = [&](std::size_t position, std::initializer_list<std::size_t> on,
                           double factor) {
    auto cases = twins(families, factor);
    for (std::size_t night = 0; night < 8; ++night)
      nights[8 + night].runs[0] = gtest_run("t", cases);
    cases[position].seconds = 1e5;
    for (const auto night : on) nights[8 + night].runs[0] = gtest_run("t", cases);
  };
  hang_in(7, {5, 6, 7}, 1.65);
  EXPECT_EQ(verdict(), "hang investigate");
  hang_in(3, {2, 4, 7}, 1.3);  // a case of 104 s, now and then
  EXPECT_EQ(verdict(), "hang investigate");
  hang_in(0, {}, 1.3);
  for (std::size_t night = 12; night < 16; ++night)
    std::tie(nights[night].runs[0].status, nights[night].runs[0].seconds) =
        std::pair(Status::timeout, 600.1);
  EXPECT_THAT(reason_text(advice()), HasSubstr("after its last finished one"));
}

TEST_F(Advising, ABuildThatDroppedTheTestCoversNothing) {
  steady("gnu-opt", 0.1);
  for (std::size_t night = 3; night < 8; ++night)
    nights[night].runs.erase(nights[night].runs.begin());
  steady("gnu-debug", 1.85);
  EXPECT_EQ(verdict(), "slow_cases split");
}

TEST_F(Advising, AFilterAtOneSiteSaysNothingOfAnother) {
  steady("gnu-debug", 1, "quick");
  for (auto& night : nights) {
    night.runs[0] = gtest_run("t", twins(families), "-" + twin("b", "int"));
    night.started += Seconds(60);
  }
  steady("gnu-debug", 2.05, "slow");
  steady("intel-debug", 1);
  EXPECT_THAT(advice().change.cases().disable, ElementsAre(twin("b", "int")));
}

TEST_F(Advising, TwoSlowNightsDisableNothingEvenOnAWarmBaseline) {
  steady("gnu-opt", 0.1);
  add("gnu-debug", {1.55, 1.55, 1.55, 1.72, 1.55, 1.55, 1.55, 1.55}, {1, 1, 1, 1, 1, 1, 1.6, 1.6});
  EXPECT_EQ(verdict(), "slow_machine investigate");
}

TEST_F(Advising, ASlowMachineIsTheBaselineFromItsThirdNight) {
  steady("gnu-opt", 0.1);
  add("gnu-debug", std::vector(8, 1.0), {1, 1, 1, 1, 1, 1, 2.2, 2.2});
  add("intel-debug", std::vector(8, 1.0), {1, 1, 1, 1, 1, 2.2, 2.2, 2.2});
  EXPECT_EQ(verdict(), "slow_machine investigate");
  EXPECT_EQ(verdict("intel-debug"), "slow_cases disable");
  EXPECT_EQ(advice("intel-debug").risk.worst().trend.step->first->day(), day("2020-03-06"));
  EXPECT_NEAR(advice("intel-debug").unchanged->seconds, 667, 15);
}

TEST_F(Advising, ARegressionGetsAStopgapOnly) {
  add("gnu-debug", {1, 1, 1, 1, 2.2, 2.2, 2.2, 2.2});
  add("gnu-opt", {.1, .1, .1, .1, .22, .22, .22, .22});
  EXPECT_EQ(verdict(), "regression investigate");
  EXPECT_THAT(advice().change.cases().disable, IsEmpty());
  EXPECT_THAT(advice().offer(Action::disable)->change.cases().disable, Contains(twin("b", "int")));
}

TEST_F(Advising, PassingTroubleDisablesNothing) {
  steady("gnu-opt", 0.1);
  add("gnu-debug", {1, 1, 1, 1, 1, 1, 1, 2.5});
  add("intel-debug", {1, 1, 1, 1, 2.5, 2.5, 1, 1});
  add("clang-debug", {0.7, 2.5, 0.8, 1.7, 0.7, 2.5, 2.5, 0.9});
  EXPECT_EQ(verdict(), "one_off watch");
  EXPECT_EQ(verdict("intel-debug"), "unknown investigate");
  EXPECT_EQ(verdict("clang-debug"), "erratic run_serial");
}

TEST_F(Advising, GroupsTestsThatTimeOutTogether) {
  add("gnu-debug", {1, 1, 1, 2.5, 1, 1});
  nights[3].runs[1] = {.test = "x", .status = Status::timeout, .seconds = 600};
  EXPECT_THAT(advice().times_out_with, ElementsAre("x"));
}

TEST_F(Advising, DatesADrift) {
  add("gnu-debug", {1.0, 1.05, 1.1, 1.15, 1.2, 1.25, 1.3, 1.35, 1.4, 1.45});
  EXPECT_EQ(advice().risk.drift_reaches_limit(), day("2020-03-21"));
  EXPECT_NEAR(advice().unchanged->seconds, 455, 8);
}

TEST_F(Advising, RowsPickedByStatusAreNoRate) {
  add("gnu-debug", {1, 1, 2.5, 1, 1, 2.5, 1, 1});
  for (auto& night : nights) {
    night.extent = Extent::by_outcome;
    std::erase_if(night.runs, [](const overrun::Run& run) {
      return !run.output || run.status == Status::passed;
    });
  }
  EXPECT_EQ(verdict(), "unknown investigate");
}

TEST_F(Advising, WithoutCaseTimesItRaisesTheLimitOrAsks) {
  steady("gnu-debug", 1.85);
  steady("intel-debug", 3);
  for (auto& night : nights) night.runs[0].output.reset();
  EXPECT_EQ(verdict(), "slow_cases raise_limit");
  EXPECT_EQ(verdict("intel-debug"), "unknown investigate");
  EXPECT_EQ(advice("intel-debug").change.forecast.has_value(), false);
}

TEST_F(Advising, PairsTwinsAcrossTestsThatAreOneCaseEach) {
  for (int night = 0; night < 3; ++night) {
    auto& runs = nights.emplace_back(night_of("gnu-debug", night)).runs;
    for (const auto& planned :
         {PlannedCase{twin("a", "int"), 700}, {twin("a", "size_t"), 400}, {"S.alone", 700}}) {
      runs.push_back(gtest_run("prefix." + planned.name, {planned}, planned.name));
    }
  }
  EXPECT_EQ(advice("gnu-debug", "prefix." + twin("a", "int")).change.action(),
            Action::disable_test);
  EXPECT_EQ(advice("gnu-debug", "prefix.S.alone").change.action(), Action::raise_limit);
}

TEST(Limits, AreRoundedFromTimeouts) {
  for (const auto& [seconds, limit] : {std::pair{599.43, 600.0},
                                       {601.5, 600.0},
                                       {240.03, 240.0},
                                       {2.01, 2.0},
                                       {45.02, 45.0},
                                       {1500.3, 1500.0}}) {
    EXPECT_EQ(limit_behind_timeout(seconds), limit);
  }
}

TEST(Simulated, AdviceMeetsItsGoalsOnAFewSeeds) {
  SimulationScore score;
  for (unsigned seed = 1; seed <= 3; ++seed)
    score.add(Simulation(seed), default_policy(), Action::disable);
  EXPECT_GE(score.cured / score.timeouts, 0.99);
  EXPECT_LE(stats::median(score.errors), 0.045);
  EXPECT_THAT(score.interval_holds / score.patches, AllOf(Ge(0.86), Le(0.96)));
  EXPECT_GE(score.share_of_causes_right(), 0.95);
  EXPECT_EQ(score.disabled_for_passing_trouble, 0);
}

TEST(Stopgaps, CountOnNoCaseThatOtherAdviceDrops) {
  std::vector<Submission> nights;
  for (int night = 0; night < 12; ++night) {
    const double pace = 1 + 0.005 * (night % 3);
    const double stepped = pace * (night < 8 ? 1 : 2);
    for (const auto& [build, a, b] : {std::tuple{"xl-debug", 300 * pace, 260 * pace},
                                      {"intel-debug", 170 * stepped, 110 * stepped},
                                      {"clang-debug", 170 * stepped, 110 * stepped}})
      nights.emplace_back(night_of(build, night)).runs = {
          gtest_run("t", {{"S.a", a}, {"S.b", b}, {"S.c", 5}})};
  }
  const auto result = survey_of(nights, default_policy());
  std::map<std::string, int> drops;
  for (const auto& advice : result.advice.at("t")) {
    ASSERT_NE(advice.offer(Action::disable), nullptr);
    for (const auto& name : advice.offer(Action::disable)->change.cases().disable) ++drops[name];
  }
  EXPECT_THAT(drops, AllOf(Not(IsEmpty()), Each(Pair(_, Lt(3)))));
}

TEST_F(Advising, AForcedCaseThatIsNotEnoughHidesNoRemedy) {
  steady("gnu-debug", 2.5);
  steady("intel-debug", 1);
  policy.tests = {{.match = "t", .protect = {"*"}, .force = {twin("d", "int")}}};
  EXPECT_EQ(verdict(), "slow_cases split");
  EXPECT_THAT(reason_text(advice()), HasSubstr("that alone leaves"));
  EXPECT_THAT(advice().offer(Action::disable)->change.cases().disable,
              ElementsAre(twin("d", "int")));
}

TEST_F(Advising, ChangingAgentsAreOnePlace) {
  add("gnu-debug", {1, 1, 1, 1, 1, 2.5, 2.5, 1});
  for (std::size_t i = 0; i < nights.size(); ++i) nights[i].site = fmt::format("agent{}", i);
  EXPECT_THAT(reason_text(advice()), StartsWith("Timed out in 2 of 8 runs on changing agents"));
  EXPECT_EQ(advice().risk.worst().series->site(), "agent6");
  EXPECT_TRUE(advice().risk.worst().series->has_site(
      [](const std::string& site) { return site == "agent5"; }));
  for (int night = 8; night < 12; ++night) {
    auto& without =
        nights.emplace_back(night_of("gnu-debug", night, fmt::format("agent{}", night)));
    for (const auto* other : {"x", "y", "z"})
      without.runs.push_back({.test = other, .seconds = 10});
  }
  EXPECT_EQ(advice().risk.level(), Level::ok);
}

}  // namespace
}  // namespace overrun::test
