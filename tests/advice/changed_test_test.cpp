#include "report/advice_text.hpp"
#include "support/story.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

/// `t` times out in `gnu-debug` and passes in `intel-debug`, until its cases change.
class ChangedTest : public Test, protected Story {
 protected:
  void add_both(int first, int end, const Cases& cases) {
    add_nights("gnu-debug", first, end, {cases});
    add_nights("intel-debug", first, end, {.cases = cases, .site = "quick", .machine = 0.35});
  }
  static Cases with_quick_first_family(double seconds) {
    auto cases = cases_taking(seconds);
    cases[0].seconds = cases[1].seconds = 5;
    return cases;
  }
};

TEST_F(ChangedTest, AFixIsDoubtedForANightAndThenBelieved) {
  add_both(0, 12, cases_taking(700));
  add_both(12, 13, with_quick_first_family(700));
  EXPECT_FALSE(advice().change.is_edit());
  EXPECT_THAT(reason_text(advice()), HasSubstr("a fix or one odd run"));
  add_both(13, 14, with_quick_first_family(700));
  EXPECT_FALSE(advice().change.is_edit());
  EXPECT_NEAR(advice().unchanged->seconds, 475, 10);
}

TEST_F(ChangedTest, ACaseThatIsNowQuickIsNotCut) {
  add_both(0, 12, cases_taking(1000));
  add_both(12, 14, with_quick_first_family(1000));
  EXPECT_THAT(advice().change.cases().disable, AllOf(Not(IsEmpty()), Each(Not(HasSubstr(".gs_")))));
  EXPECT_NEAR(advice().unchanged->seconds, 674, 15);
}

TEST_F(ChangedTest, RemovedCasesAreGoneAtOnce) {
  const auto cases = cases_taking(700);
  add_both(0, 13, cases);
  add_both(13, 14, {cases.begin() + 2, cases.end()});
  EXPECT_EQ(risk().level(), Level::watch);
  EXPECT_NEAR(advice().unchanged->seconds, 465, 5);
}

TEST_F(ChangedTest, NewCasesAreCounted) {
  auto cases = cases_taking(450);
  add_both(0, 12, cases);
  for (const auto& added : twins({{"fresh", 130}})) cases.push_back(added);
  add_both(12, 14, cases);
  EXPECT_NEAR(advice().unchanged->seconds, 717, 15);
  EXPECT_TRUE(advice().change.is_edit());
}

TEST_F(ChangedTest, RenamedCasesAreCutByTheirNewNames) {
  auto cases = cases_taking(900);
  add_both(0, 12, cases);
  for (auto& planned : cases) planned.name = replace_all(planned.name, "S.", "Sparse.");
  add_both(12, 14, cases);
  EXPECT_THAT(advice().offer(Action::disable)->change.cases().disable, Each(StartsWith("Sparse.")));
  EXPECT_NEAR(advice().unchanged->seconds, 909, 20);
}

TEST_F(ChangedTest, OneQuickPassGivesNoTimeToTheCasesThatNeverFinish) {
  auto cases = cases_taking(500);
  for (const auto& added : twins({{"last", 250}})) cases.push_back(added);
  add_nights("intel-debug", 0, 14, {.cases = cases, .site = "quick", .machine = 0.3});
  add_nights("gnu-debug", 0, 6, {cases});
  add_nights("gnu-debug", 7, 14, {cases});
  for (auto& planned : cases) planned.seconds = 0.1;
  add("gnu-debug", 6, {cases});
  EXPECT_NEAR(advice().unchanged->seconds, 1010, 50);
}

TEST_F(ChangedTest, TimeoutsEveryNightAreNoLongerErratic) {
  for (int night = 0; night < 14; ++night) {
    const bool is_good = night < 7 && night % 2 == 0;
    add("gnu-debug", night, {cases_taking(is_good ? 180 : 900)}).runs[0].output.reset();
  }
  EXPECT_NE(advice().cause, Cause::erratic);
  EXPECT_LE(advice().unchanged.value_or(Forecast{}).seconds, 1.5 * 601);
}

TEST_F(ChangedTest, ShuffledCasesAreNoChange) {
  auto cases = cases_taking(700);
  for (int night = 0; night < 14; ++night) {
    std::ranges::rotate(cases, cases.begin() + 5);
    std::swap(cases[1], cases[4]);
    add_both(night, night + 1, cases);
  }
  EXPECT_EQ(risk().worst().timeouts, 14);
}

TEST_F(ChangedTest, ARenamedTestGetsNoEditUnderItsOldName) {
  add_both(0, 13, cases_taking(700));
  add("gnu-debug", 13, {cases_taking(700)}).runs[0].test = "u";
  EXPECT_FALSE(advice().change.is_edit());
  EXPECT_THAT(reason_text(advice()), HasSubstr("renamed or removed"));
}

TEST_F(ChangedTest, RoundsThatATimeoutNeverReachedAreCounted) {
  const auto add_repeating = [&](const std::string& build, int night, const char* command) {
    const auto cases = cases_taking(330);
    auto& run = add(build, night, {cases}).runs[0];
    const auto second = simulate_gtest("t", cases, "", 0, 600 - *run.seconds);
    run = {.test = "t",
           .status = Status::timeout,
           .seconds = 600.1,
           .command = command,
           .output = *run.output + *second.output};
  };
  for (int night = 0; night < 6; ++night) {
    add_repeating("gnu-debug", night, "program --gtest_repeat=3");
    add_repeating("intel-debug", night, "wrapper");
  }
  EXPECT_NEAR(advice().unchanged->seconds, 995, 15);
  EXPECT_THAT(advice().doubts(), Not(Contains(Doubt::rounds)));
  EXPECT_THAT(advice("intel-debug").doubts(), Contains(Doubt::rounds));
}

TEST_F(ChangedTest, ALateHangIsNotBlamedOnAnotherCase) {
  auto cases = cases_taking(560);
  add_both(0, 9, cases);
  add_nights("intel-debug", 9, 14, {.cases = cases, .site = "quick", .machine = 0.35});
  cases[7].seconds = 1e5;
  add_nights("gnu-debug", 9, 14, {cases});
  EXPECT_EQ(advice().cause, Cause::hang);
  EXPECT_THAT(reason_text(advice()), HasSubstr(cases[7].name + " normally takes"));
  EXPECT_GT(risk().timeout_chance, 0.6);
}

TEST_F(ChangedTest, ACaseThatEndsNowhereIsNotDisabledEverywhere) {
  auto cases = cases_taking(100);
  cases.insert(cases.begin() + 4, {"S.deadlock", 1e5});
  add_both(0, 14, cases);
  EXPECT_EQ(advice().change.action(), Action::investigate);
  EXPECT_EQ(advice("intel-debug").change.action(), Action::investigate);
}

TEST_F(ChangedTest, ADeadlockInALongCaseThatNeverFinishedHereIsNotCut) {
  auto cases = cases_taking(250);
  add_nights("intel-debug", 0, 14, {.cases = cases, .site = "quick"});
  for (auto& planned : cases) planned.seconds *= 1.1;
  cases[5].seconds = 1e5;
  add_nights("gnu-debug", 0, 14, {.cases = cases, .limit = 300});
  EXPECT_EQ(advice().change.action(), Action::investigate);
  EXPECT_THAT(reason_text(advice()), HasSubstr(cases[5].name + " has never finished here"));
}

TEST_F(ChangedTest, ANewCaseThatNeverFinishesGetsNoUsualTime) {
  auto cases = cases_taking(100);
  add_nights("gnu-debug", 0, 10, {cases});
  cases.insert(cases.begin() + 4, {"S.fresh", 1e5});
  add_nights("gnu-debug", 10, 14, {cases});
  EXPECT_EQ(advice().change.action(), Action::investigate);
  EXPECT_THAT(reason_text(advice()),
              AllOf(HasSubstr("no run is known to have finished it"), Not(HasSubstr("normally"))));
}

TEST_F(ChangedTest, TimeoutsWithoutOutputAmongQuickPassesMayBeHangs) {
  for (int night = 0; night < 14; ++night) {
    auto& run = add("gnu-debug", night, {cases_taking(night % 3 == 1 ? 900 : 200)}).runs[0];
    if (run.status == Status::timeout) run.output.reset();
  }
  EXPECT_THAT(advice().doubts(), Contains(Doubt::hang));
}

TEST_F(ChangedTest, ATestThatSwingsWithItsMachineIsNotRunAlone) {
  for (int night = 0; night < 14; ++night)
    add("gnu-debug", night, {.cases = cases_taking(240), .machine = night % 2 == 0 ? 2.3 : 1});
  EXPECT_NE(advice().cause, Cause::erratic);
}

TEST_F(ChangedTest, CasesInANewOrderEachNightAreNoChange) {
  auto cases = cases_taking(1100);
  for (int night = 0; night < 14; ++night) {
    std::ranges::rotate(cases, cases.begin() + 5);
    add_nights("gnu-debug", night, night + 1, {cases});
  }
  EXPECT_EQ(risk().worst().timeouts, 14);
}

TEST_F(ChangedTest, SlowNodesThatKeepComingBackGetARemedy) {
  for (int night = 0; night < 14; ++night)
    add("gnu-debug", night, {.cases = cases_taking(420), .machine = night % 3 == 1 ? 1.6 : 1});
  const auto& found = advice();
  EXPECT_THAT(found.risk.timeout_chance, Optional(AllOf(Gt(0.3), Lt(0.6))));
  EXPECT_TRUE(found.change.is_edit());
  EXPECT_LT(found.timeout_chance_after(found.change), 0.05);
}

TEST_F(ChangedTest, TheReasonCountsTheTimeoutsAtOtherSites) {
  add_nights("gnu-debug", 0, 3, {cases_taking(900)});
  add_nights("gnu-debug", 3, 4, {.cases = cases_taking(700), .site = "other"});
  EXPECT_THAT(reason_text(advice()),
              AllOf(HasSubstr("3 of 3 runs on node"), HasSubstr("1 of 1 run at other sites")));
}

TEST_F(ChangedTest, OutputIsAskedForOnlyIfThereIsNone) {
  for (int night = 0; night < 4; ++night) {
    add("gnu-debug", night, {cases_taking(700)}).runs[0].output = "solving\n";
    add("intel-debug", night, {cases_taking(700)}).runs[0].output.reset();
  }
  EXPECT_THAT(reason_text(advice()), AllOf(HasSubstr("names no cases"), Not(HasSubstr("Fetch"))));
  EXPECT_THAT(reason_text(advice("intel-debug")), HasSubstr("Fetch its output"));
}

}  // namespace
}  // namespace overrun::test
