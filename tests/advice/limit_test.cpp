#include "cache/records.hpp"
#include "report/advice_text.hpp"
#include "support/story.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

class LimitOverTime : public Test, protected Story {
 protected:
  /// Two weeks of timeouts, and then these nights without the advised cases.
  void patch_and_go_on_until(int end) {
    add_nights("gnu-debug", 0, 14, {cases_taking(700)});
    add_nights("intel-debug", 0, 14, {cases_taking(250)});
    filter = "-" + join(advice().change.cases().disable, ":");
    add_nights("gnu-debug", 14, end, {.cases = cases_taking(700), .filter = filter});
    add_nights("intel-debug", 14, end, {cases_taking(250)});
  }

  std::string filter;
};

TEST_F(LimitOverTime, OutlastsTheWindow) {
  patch_and_go_on_until(30);
  const auto& found = advice();
  EXPECT_EQ(found.risk.limit.seconds, 600);
  EXPECT_FALSE(found.is_unverified());
  EXPECT_FALSE(found.change.is_edit());
  EXPECT_THAT(reason_text(found), HasSubstr("timeouts, last on 2020-03-14"));
}

TEST_F(LimitOverTime, IsInDoubtOnceTheRunsSinceAreTooManyToRead) {
  patch_and_go_on_until(70);
  EXPECT_EQ(advice().risk.limit.seconds, 600);
  EXPECT_THAT(advice().doubts(), ElementsAre(Doubt::limit));
  EXPECT_FALSE(advice().change.is_edit());
}

TEST_F(LimitOverTime, CasesComeBackOnlyOnceTheTestHasBecomeQuicker) {
  patch_and_go_on_until(30);
  add_nights("gnu-debug", 30, 50, {.cases = cases_taking(300), .filter = filter});
  add_nights("intel-debug", 30, 50, {cases_taking(107)});
  EXPECT_EQ("-" + join(advice().change.cases().enable, ":"), filter);
}

TEST_F(LimitOverTime, ACaseThatWasNotOffForTimeStaysOff) {
  for (const auto* build : {"hung-debug", "quick-debug"}) {
    auto cases = cases_taking(100);
    add_nights(build, 0, 4, {cases});
    if (build == std::string("hung-debug")) cases[2].seconds = 1e5;
    add_nights(build, 4, 8, {cases});
    add_nights(build, 8, 70, {.cases = cases_taking(60), .filter = "-" + cases[2].name});
  }
  add_nights("never-seen-debug", 0, 70,
             {.cases = cases_taking(60), .filter = "-S.trsv_double_int_int"});
  add_nights("intel-debug", 56, 70, {cases_taking(60)});
  const auto& findings = ask({}, 600);
  const auto put_back_in = [&](const char* build) {
    return findings.advice_for("Demo", "t", build)->change.cases().enable;
  };
  EXPECT_THAT(put_back_in("hung-debug"), IsEmpty());
  EXPECT_THAT(put_back_in("quick-debug"), IsEmpty());
  EXPECT_THAT(put_back_in("never-seen-debug"), SizeIs(1));
}

TEST_F(LimitOverTime, ALogsStatementOutlastsTheWindow) {
  add("gnu-debug", 0, {cases_taking(100)}).runs[0].limit = 110;
  add_nights("gnu-debug", 1, 20, {cases_taking(100)});
  EXPECT_EQ(risk().limit.seconds, 110);
  EXPECT_EQ(risk().level(), Level::act);
}

TEST_F(LimitOverTime, ARunThatADeadlineCutSetsNone) {
  add_nights("gnu-debug", 0, 13, {cases_taking(100)});
  add("gnu-debug", 13, {.cases = cases_taking(100), .limit = 37});
  const auto& found = advice();
  EXPECT_EQ(found.risk.limit.source, LimitSource::ctest_default);
  EXPECT_EQ(found.change.action(), Action::investigate);
  EXPECT_THAT(reason_text(found), AllOf(HasSubstr("--stop-time"), HasSubstr("lowered")));
  EXPECT_NEAR(found.unchanged->seconds, 101, 2);
}

TEST_F(LimitOverTime, IsLoweredByASecondNight) {
  add_nights("gnu-debug", 0, 12, {cases_taking(400)});
  add("gnu-debug", 12, {.cases = cases_taking(400), .limit = 300});
  EXPECT_FALSE(advice().change.is_edit());
  add("gnu-debug", 13, {.cases = cases_taking(400), .limit = 300});
  EXPECT_EQ(advice().risk.limit.seconds, 300);
  EXPECT_TRUE(advice().change.is_edit());
  EXPECT_FALSE(advice().is_unverified());
}

TEST_F(LimitOverTime, IsRaisedByALongerPass) {
  add_nights("gnu-debug", 0, 12, {cases_taking(700)});
  const auto newest_run = advice().change.newest_run;
  add_nights("gnu-debug", 12, 14, {.cases = cases_taking(700), .limit = 1200});
  EXPECT_EQ(risk().level(), Level::ok);
  EXPECT_TRUE(risk().limit.is_doubtful);
  store_changes(workspace().cache(), {{.project = "Demo",
                                       .build = "gnu-debug",
                                       .test = "t",
                                       .action = Action::raise_limit,
                                       .old_limit = 600,
                                       .new_limit = 1200,
                                       .newest_run = newest_run}});
  EXPECT_EQ(risk().limit.seconds, 1200);
  EXPECT_EQ(risk().worst().timeouts, 0);
}

TEST_F(LimitOverTime, IsInDoubtWhileNoRunShowsWhetherAPatchRaisedIt) {
  add_nights("gnu-debug", 0, 12, {cases_taking(595)});
  store_changes(workspace().cache(), {{.project = "Demo",
                                       .build = "gnu-debug",
                                       .test = "t",
                                       .action = Action::raise_limit,
                                       .old_limit = 600,
                                       .new_limit = 1200,
                                       .newest_run = advice().change.newest_run}});
  EXPECT_FALSE(risk().limit.is_doubtful);
  add_nights("gnu-debug", 12, 14, {cases_taking(570)});
  EXPECT_EQ(risk().limit.seconds, 600);
  EXPECT_THAT(advice().doubts(), Contains(Doubt::limit));
  EXPECT_THAT(reason_text(advice()), HasSubstr("A saved patch raised it to"));
}

TEST_F(LimitOverTime, SurvivesOneLongPassAndOneLateKill) {
  add_nights("gnu-debug", 0, 12, {cases_taking(700)});
  add("gnu-debug", 12, {.cases = cases_taking(700), .limit = 1200});
  add("gnu-debug", 13, {cases_taking(700)});
  add("gnu-debug", 14, {cases_taking(700)}).runs[0].seconds = 683;
  EXPECT_EQ(risk().limit.seconds, 600);
  EXPECT_EQ(risk().worst().timeouts, 13);
}

TEST_F(LimitOverTime, EachSiteHasItsOwn) {
  add_nights("gnu-debug", 0, 14, {cases_taking(700)});
  add_nights("gnu-debug", 0, 14, {.cases = cases_taking(800), .limit = 1800, .site = "roomy"});
  EXPECT_EQ(advice().risk.limit.seconds, 600);
  EXPECT_NEAR(advice().unchanged->seconds, 707, 15);
}

TEST_F(LimitOverTime, TheBuildsOwnComesBeforeAnotherBuilds) {
  for (int night = 0; night < 14; ++night) {
    add("gnu-opt", night, {.cases = cases_taking(night == 5 ? 1000 : 10), .limit = 120});
    add("gnu-debug", night, {cases_taking(112)})
        .runs.push_back({.test = "big", .status = Status::timeout, .seconds = 1800});
    add("intel-debug", night, {cases_taking(112)});
  }
  EXPECT_EQ(risk().limit.seconds, 1800);
  EXPECT_THAT(advice("intel-debug").doubts(), Contains(Doubt::limit));
  EXPECT_THAT(reason_text(advice("intel-debug")), HasSubstr("this test in another build"));
}

TEST_F(LimitOverTime, OneQuickPassNeitherWidensTheIntervalNorSetsANewLimit) {
  for (int night = 0; night < 14; ++night) {
    for (const auto& [build, seconds] : {std::pair("gnu-debug", 400), {"intel-debug", 700}})
      add(build, night, {cases_taking(night == 11 ? 2 : seconds)}).runs[0].output.reset();
  }
  EXPECT_THAT(advice().unchanged->high, Lt(430));
  EXPECT_THAT(advice().unchanged->low, Gt(380));
  EXPECT_EQ(advice("intel-debug").offer(Action::raise_limit), nullptr);
}

}  // namespace
}  // namespace overrun::test
