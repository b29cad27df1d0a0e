#include "report/advice_text.hpp"
#include "support/story.hpp"
#include "workspace/failures.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

/// Two weeks of timeouts, and then something that must not hide them.
class BesideTheNightlies : public Test, protected Story {
 protected:
  BesideTheNightlies() { add_nights("gnu-debug", 0, 14, {cases_taking(700)}); }

  void expect_timeouts_to_stand() {
    EXPECT_EQ(risk().level(), Level::timeout);
    EXPECT_GE(risk().worst().timeouts, 11);
    EXPECT_GT(risk().timeout_chance, 0.9);
    EXPECT_EQ(box().run({"report", "--output", box() / "r.md", "--fail-on", "timeout"}).code, 3);
  }
  FailureState failure_state() {
    return find_failures(workspace(), {}, {}).groups.at(0).lead().state;
  }
};

TEST_F(BesideTheNightlies, ExperimentalPasses) {
  const auto before = failure_state();
  for (int night = 14; night < 17; ++night)
    add("gnu-debug", night, {cases_taking(100)}).group = "Experimental";
  expect_timeouts_to_stand();
  EXPECT_THAT(reason_text(advice()),
              HasSubstr("Not counted: 3 runs of a pull request or in the group Experimental."));
  EXPECT_EQ(failure_state(), before);
}

TEST_F(BesideTheNightlies, PartialSubmissionsWithTheTestOrWithout) {
  for (int night = 14; night < 17; ++night) {
    auto& partial = add("gnu-debug", night, {cases_taking(450)});
    partial.group = "Continuous";
    partial.runs.resize(3);
    if (night > 14) partial.runs.erase(partial.runs.begin());
  }
  expect_timeouts_to_stand();
}

TEST_F(BesideTheNightlies, ARunOfSelectedCases) {
  add("gnu-debug", 14, {.cases = cases_taking(700), .filter = "S.sort*"});
  expect_timeouts_to_stand();
}

TEST_F(BesideTheNightlies, AFilterThatIsTakenBack) {
  add("gnu-debug", 14, {.cases = cases_taking(700), .filter = "-S.gs*"});
  add("gnu-debug", 15, {cases_taking(700)});
  expect_timeouts_to_stand();
}

TEST_F(BesideTheNightlies, PassesPickedByStatus) {
  add("gnu-debug", 14, {cases_taking(450)}).extent = Extent::by_outcome;
  expect_timeouts_to_stand();
}

TEST_F(BesideTheNightlies, ADateInTheFuture) {
  add("gnu-debug", 50'000, {cases_taking(100)});
  expect_timeouts_to_stand();
  EXPECT_THAT(ask().notes, Contains(HasSubstr("dated in the future")));
  EXPECT_EQ(box().json({"nights"}).at(0)["last"].text(), "ok");
}

TEST_F(BesideTheNightlies, ADateLongAfterTheOthersUntilMoreNightsFollow) {
  add_nights("gnu-debug", 400, 402, {cases_taking(100)});
  expect_timeouts_to_stand();
  EXPECT_THAT(advice().doubts(), Contains(Doubt::after_gap));
  EXPECT_LT(advice().unchanged->low, 105);  // for the dates may be true
  EXPECT_GT(advice().unchanged->seconds, 650);
  EXPECT_EQ(ask({.from = day("2021-04-05")}).risks.front()->level(), Level::ok);
  add("gnu-debug", 402, {cases_taking(100)});
  EXPECT_EQ(risk().level(), Level::ok);
}

TEST_F(BesideTheNightlies, AnExperimentalBuildIsNoCoverUntilItKeepsComing) {
  add("try-debug", 13, {cases_taking(200)}).group = "Experimental";
  EXPECT_EQ(advice().change.action(), Action::split);
  for (const int night : {11, 12})
    add("try-debug", night, {cases_taking(200)}).group = "Experimental";
  EXPECT_EQ(advice().change.action(), Action::disable);
}

TEST_F(BesideTheNightlies, ASilentBuildIsNoCoverButAWeeklyOneIs) {
  add_nights("dead-debug", 0, 9, {cases_taking(200)});
  EXPECT_EQ(advice().change.action(), Action::split);
  for (const int night : {-13, -6, 1, 8}) add("weekly-debug", night, {cases_taking(200)});
  EXPECT_EQ(advice().change.action(), Action::disable);
  EXPECT_EQ(risk("weekly-debug").worst().runs, 4);
}

TEST_F(BesideTheNightlies, NightsThatLackManyTests) {
  for (int night = 14; night < 18; ++night) {
    auto& runs = add("gnu-debug", night, {cases_taking(700)}).runs;
    runs.erase(runs.begin(), runs.begin() + 4);
  }
  EXPECT_EQ(risk().level(), Level::timeout);
  EXPECT_THAT(advice().doubts(), Contains(Doubt::short_nights));
}

TEST_F(BesideTheNightlies, WeeksOfExperimentalPassesAlone) {
  for (int night = 14; night < 30; ++night)
    add("try-debug", night, {cases_taking(100)}).group = "Experimental";
  EXPECT_EQ(risk().level(), Level::timeout);
}

TEST_F(BesideTheNightlies, ARunUnderAnotherFilterIsNoRemovedTest) {
  add("gnu-debug", 14, {.cases = cases_taking(700), .filter = "S.sort*"});
  EXPECT_THAT(advice().doubts(), Contains(Doubt::other_filter));
  EXPECT_THAT(reason_text(advice()), Not(HasSubstr("renamed or removed")));
}

TEST_F(BesideTheNightlies, ABuildThatNowCrashesIsNoCover) {
  add_nights("intel-debug", 0, 12, {cases_taking(200)});
  EXPECT_EQ(advice().change.action(), Action::disable);
  for (const int night : {12, 13}) {
    add("intel-debug", night, {cases_taking(200)}).runs[0] = {
        .test = "t", .status = Status::failed, .seconds = 0.1, .output = "cannot load library\n"};
  }
  EXPECT_EQ(advice().change.action(), Action::split);
}

TEST(RareRuns, AWeeklyTestOfANightlyBuildIsNotGone) {
  Story story;
  for (int night = 0; night < 27; ++night) {
    auto& runs = story.add("gnu-debug", night, {cases_taking(700)}).runs;
    if (night % 7 != 0) runs.erase(runs.begin());
  }
  EXPECT_EQ(story.risk().level(), Level::timeout);
}

TEST(RareRuns, AMonthlyBuildCountsUntilItHasMissedTwoTurns) {
  Story story;
  for (const int night : {-30, 0}) story.add("monthly-debug", night, {cases_taking(700)});
  story.add_nights("gnu-debug", 0, 20, {cases_taking(100)});
  EXPECT_EQ(story.risk("monthly-debug").level(), Level::timeout);
  story.add_nights("gnu-debug", 20, 65, {cases_taking(100)});
  EXPECT_THROW(story.risk("monthly-debug"), Error);
}

TEST(SideRuns, AreTheNightlyOnesWhereThereAreNoOthers) {
  Story story;
  for (int night = 0; night < 10; ++night)
    story.add("gnu-debug", night, {cases_taking(night < 5 ? 700 : 100)}).group = "Experimental";
  EXPECT_EQ(story.risk().level(), Level::ok);
}

TEST(SideRuns, OneExperimentalTimeoutCutsNoCase) {
  Story story;
  story.add_nights("gnu-debug", 0, 14, {cases_taking(200)});
  story.add("gnu-debug", 14, {.cases = cases_taking(200), .limit = 60}).group = "Experimental";
  EXPECT_EQ(story.risk().level(), Level::ok);
  EXPECT_EQ(story.risk().limit.source, LimitSource::ctest_default);
}

}  // namespace
}  // namespace overrun::test
