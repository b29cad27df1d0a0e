#include "support/local_project.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

/// The dashboard's machine is 100 times slower than this one, and its limit 100 s.
class Try : public Test {
 protected:
  void prepare(Names more_cases = {}) {
    more_cases.insert(more_cases.begin(), {"a_sleep_40", "b_sleep_35", "c_sleep_30", "d_sleep_25"});
    project.configure(more_cases, "", "--gtest_output=xml:results.xml");
    project.import_timeouts(
        {{"a_sleep_40", 40}, {"b_sleep_35", 35}, {"c_sleep_30", 30}, {"d_sleep_25", 25}}, 100);
    box.ok(project.command("measure", {"--case", "*sleep*"}));
    std::filesystem::remove(box / "build/tests/case.log");
  }

  Sandbox box;
  LocalProject project{box};
};

TEST_F(Try, ASplitRunsEveryCaseOnceAndChangesNoFile) {
  prepare();
  const auto before = project.files();
  const auto result = box.run(project.command("try", {"--format", "json"}));
  const JsonRows rows(result.out);
  EXPECT_EQ(result.code, 0) << result.err;
  EXPECT_THAT(rows.column("test"), IsSupersetOf({"unit", "unit_part2"}));
  EXPECT_THAT(rows.column("status"), Each("passed"));
  EXPECT_THAT(project.cases_started(),
              UnorderedElementsAre("a_sleep_40", "b_sleep_35", "c_sleep_30", "d_sleep_25"));
  std::int64_t cases = 0;
  for (const auto& row : rows) {
    cases += row["cases_run"].integer().value_or(0);
    EXPECT_THAT(texts(row["cases_lost"]), IsEmpty());
    EXPECT_GT(row["scaled_seconds"].number(), 20);
  }
  EXPECT_EQ(cases, 4);
  EXPECT_THAT(result.err, HasSubstr("The forecast for the slowest part was"));
  EXPECT_EQ(project.files(), before);
}

TEST_F(Try, GivesTheSamePartsAsTheAppliedPatchAndWorksAfterItToo) {
  prepare();
  const auto tried = box.json(project.command("try")).column("test");
  const auto order = project.cases_started();
  box.ok({"patch", "--source", box / "src", "--apply"});
  EXPECT_EQ(box.json(project.command("try")).column("test"), tried);
  project.cmake().configure("build", "-DCMAKE_BUILD_TYPE=Debug -DBUILDNAME=gcc-debug");
  EXPECT_THAT(project.cmake().run("build"), SizeIs(tried.size()));
  EXPECT_EQ(project.cases_started(), order);
  EXPECT_EQ(box.json(project.command("try")).column("test"), tried);
}

TEST_F(Try, NamesACaseThatAPatternTakesAlong) {
  // A filter must spell the dash as a wildcard, which fits a case that the dashboard has not seen.
  project.configure({"a_sleep_10", "b-1_sleep_30", "b21_sleep_30"});
  project.import_timeouts({{"a_sleep_10", 30}, {"b-1_sleep_30", 90}}, 100);
  const auto result = box.run(project.command("try", {"--disable", "X.b-1*", "--format", "json"}));
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(texts(JsonRows(result.out).at(0)["cases_lost"]), ElementsAre("X.b21_sleep_30"))
      << result.err;
  EXPECT_EQ(JsonRows(result.out).at(0)["cases_run"].integer(), 1);
}

TEST_F(Try, ACaseThatNowSkipsItselfIsLostButNotOneThatAlwaysDid) {
  project.configure({"a_warm", "b_needs", "c_skip"});
  project.import_timeouts({{"a_warm", 50}, {"b_needs", 60}, {"c_skip", 1}}, 100);
  const auto result =
      box.run(project.command("try", {"--disable", "X.a_warm", "--format", "json"}));
  EXPECT_THAT(texts(JsonRows(result.out).at(0)["cases_lost"]), ElementsAre("X.b_needs"))
      << result.err;
}

TEST_F(Try, WhatAnEarlierPatchSkipsIsNoLossBeforeTheFolderIsConfiguredAgain) {
  prepare();
  box.ok({"patch", "--source", box / "src", "--disable", "X.a_*", "--apply"});
  EXPECT_THAT(box.json(project.command("try", {"--disable", "X.b_*"})).column("cases_run"),
              ElementsAre("2"));
}

TEST_F(Try, AFolderThatLacksTheSlowCasesShowsNothing) {
  prepare();
  project.configure({"a_sleep_40"});
  const auto result = box.run(project.command("try"));
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.err, HasSubstr("this folder lacks X.b_sleep_35"));
}

TEST_F(Try, NoticesAScriptThatOverrulesThePatch) {
  project.import_timeouts({{"a", 50}, {"b", 60}}, 100);
  box.write("run.sh",
            fmt::format("#!/bin/sh\nEXTRA_CASES='X.a\nX.b' exec {} '--gtest_filter=X*' \"$@\"\n",
                        program("gtest-program").string()));
  box.shell("chmod +x run.sh");
  project.cmake().write("add_test(unit " + (box / "run.sh").string() + ")");
  project.cmake().configure("build");
  const auto result = box.run(project.command("try", {"--disable", "X.a"}));
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.err, HasSubstr("The patch has no effect on X.a"));
}

TEST_F(Try, APartThatStillTimesOutLosesNoCase) {
  project.configure({"a", "b", "hang", "later"});
  project.import_timeouts({{"a", 0.5}, {"b", 0.3}, {"hang", 0.5}, {"later", 0.1}}, 1);
  const auto result = box.run(project.command("try", {"--disable", "X.a", "--format", "json"}));
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(JsonRows(result.out).column("status"), ElementsAre("timeout"));
  EXPECT_THAT(texts(JsonRows(result.out).at(0)["cases_lost"]), IsEmpty());
  EXPECT_THAT(result.err, HasSubstr("still times out"));
}

TEST_F(Try, WarnsWhereOnlyThisMachineIsQuickEnough) {
  prepare({"new_sleep_90"});
  EXPECT_THAT(box.run(project.command("try", {"--disable", "X.d_*"})).err,
              HasSubstr(", over the limit"));
}

TEST_F(Try, ARaisedLimitIsTheOneThatCounts) {
  prepare();
  const auto rows = box.json(project.command("try", {"--remedy", "raise_limit"}));
  EXPECT_GT(rows.at(0)["limit"].number(), 130);
  EXPECT_EQ(rows.at(0)["cases_run"].integer(), 4);
}

TEST_F(Try, SaysWhenTheFolderLacksTheTest) {
  prepare();
  project.cmake().write("add_test(other true)");
  project.cmake().configure("build");
  const auto result = box.run(project.command("try"));
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.err, HasSubstr("has no test unit"));
}

}  // namespace
}  // namespace overrun::test
