#include "cli/cli.hpp"
#include "support/local_project.hpp"

#include <gmock/gmock.h>

#include <sstream>

namespace overrun::test {
namespace {

using namespace testing;

class Measure : public Test {
 protected:
  /// A zombie has ended too.
  bool still_runs(const Path& file_with_id) const {
    const auto id = std::string(trim(read(file_with_id)));
    return box.shell(fmt::format("for i in 1 2 3 4 5 6 7 8 9 10; do grep -qs . /proc/{}/cmdline || "
                                 "exit 1; sleep 0.3; done",
                                 id))
               .code == 0;
  }

  Sandbox box;
  LocalProject project{box};
};

TEST_F(Measure, ACrashOrAHangCostsOnlyItsCase) {
  project.configure({"hang", "crash", "fail", "skip", "DISABLED_off", "sleep_20"}, "",
                    "--gtest_brief=1 --gtest_output=xml:results.xml");
  const auto before = project.files();
  const auto result = box.run(project.command("measure", {"--budget", "1.5", "--format", "json"}));
  const JsonRows rows(result.out);
  EXPECT_EQ(result.code, 0) << result.err;
  EXPECT_THAT(rows.column("case"),
              ElementsAre("X.hang", "X.crash", "X.fail", "X.skip", "X.sleep_20"));
  EXPECT_THAT(rows.column("status"),
              ElementsAre("timeout", "crashed", "failed", "skipped", "passed"));
  EXPECT_GE(rows.at(0)["seconds"].number(), 1.5);
  EXPECT_GE(rows.at(4)["seconds"].number(), 0.2);
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("Segmentation fault"), HasSubstr("budget for one case: X.hang")));
  EXPECT_EQ(project.files(), before);
}

TEST_F(Measure, StartsWithWhatNeverFinishedAndCorrectsTheForecastButIsNoNight) {
  project.configure({"a_sleep_20", "b_sleep_30", "c_sleep_40", "d_sleep_60"});
  project.import_timeouts(
      {{"a_sleep_20", 20}, {"b_sleep_30", 30}, {"c_sleep_40", 40}, {"d_sleep_60", 60}}, 70);
  const auto runs =
      box.ok({"runs"}) + box.ok({"cases"}) + box.ok({"nights"}) + box.ok({"backtest"});
  const auto before = box.json({"advise"});
  EXPECT_TRUE(before.at(0)["unverified"].flag());

  const auto result = box.run(project.command("measure"));
  EXPECT_THAT(project.cases_started(),
              ElementsAre("c_sleep_40", "d_sleep_60", "b_sleep_30", "a_sleep_20"));
  EXPECT_THAT(result.err, HasSubstr("In gcc-debug, unit is now forecast at"));
  const auto after = box.json({"advise"});
  const auto forecast = after.at(0)["forecast_unchanged"];
  EXPECT_EQ(after.at(0)["cases_from_folder"].integer(), 2);
  EXPECT_THAT(forecast["seconds"].number(), Optional(DoubleNear(150, 25)));
  EXPECT_THAT(forecast["low"].number(), Optional(AllOf(Gt(100), Lt(150))));
  EXPECT_THAT(forecast["high"].number(), Optional(AllOf(Gt(150), Lt(220))));
  EXPECT_EQ(after.at(0)["forecast_before_measuring"]["seconds"].number(),
            before.at(0)["forecast_unchanged"]["seconds"].number());
  EXPECT_EQ(box.ok({"runs"}) + box.ok({"cases"}) + box.ok({"nights"}) + box.ok({"backtest"}), runs);

  box.ok({"measurements", "forget"});
  EXPECT_EQ(box.json({"advise"}).at(0)["reason"].text(), before.at(0)["reason"].text());
}

TEST_F(Measure, WhatOnlyTheFirstCasePaysIsCountedOnce) {
  project.configure({"a_warm", "b_warm", "c_warm", "d_warm_sleep_20"});
  const auto result = box.run(project.command("measure", {"--format", "json"}));
  const JsonRows rows(result.out);
  EXPECT_GE(rows.at(0)["seconds"].number(), 0.5);
  EXPECT_LT(rows.at(2)["seconds"].number(), 0.4);
  EXPECT_THAT(rows.at(3)["seconds"].number(), Optional(AllOf(Ge(0.2), Lt(0.65))));
  EXPECT_THAT(result.err, HasSubstr("that the others share"));
}

TEST_F(Measure, TheSetUpOfASuiteThatWasNeverReachedEntersTheForecast) {
  project.configure({"a_sleep_20", "b_sleep_40\\nXCostly.c"});
  project.import_timeouts({{"a_sleep_20", 20}, {"b_sleep_40", 40}, {"c", 0}}, 50);
  EXPECT_THAT(box.run(project.command("measure")).err, HasSubstr("The suite XCostly takes 0."));
  EXPECT_THAT(box.json({"advise"}).at(0)["forecast_unchanged"]["seconds"].number(),
              Optional(DoubleNear(120, 25)));
}

TEST_F(Measure, ACaseThatIsStoppedHereIsALowerBoundAndMayHang) {
  project.configure({"a_sleep_20", "b_double_hang"});
  project.import_timeouts({{"a_sleep_20", 20}, {"b_double_hang", 900}}, 30);
  box.ok(project.command("measure", {"--budget", "1.5"}));
  box.ok(
      project.command("measure", {"--budget", "0.01"}));  // which tells less, and replaces nothing
  const auto advice = box.json({"advise"});
  EXPECT_GT(advice.at(0)["forecast_unchanged"]["low"].number(), 80);
  EXPECT_TRUE(advice.at(0)["unverified"].flag());
  EXPECT_THAT(advice.at(0)["reason"].text(), HasSubstr("X.b_double_hang did not finish either"));
}

TEST_F(Measure, TheTestsOwnLimitBeatsAGuess) {
  project.configure({"sleep_150"}, "set_property(TEST unit PROPERTY TIMEOUT 0.3)");
  box.ok({"import",
          box.write("pass.log", "    Start 1: unit\n1/1 Test #1: unit ....   Passed    0.10 sec\n"),
          "--build", "gcc-debug", "--date", "2025-03-01"});
  EXPECT_THAT(box.json(project.command("measure")).column("status"), ElementsAre("timeout"));
}

TEST_F(Measure, SeesAShardAndAMissingProgramBehindEnv) {
  project.cmake().write(
      R"(add_test(unit ${CMAKE_COMMAND} -E env GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=1 ${PROGRAM})
add_test(unbuilt env A=1 ${CMAKE_BINARY_DIR}/absent))");
  project.cmake().configure("build");
  const auto result =
      box.run({"measure", "--build-dir", box / "build", "--test", "un*", "--format", "json"});
  EXPECT_THAT(JsonRows(result.out).column("status"), ElementsAre("passed", "passed"));
  EXPECT_THAT(result.err, HasSubstr("not built in"));
}

TEST_F(Measure, LaterCasesJoinEarlierOnesUntilTheProgramIsBuiltAgain) {
  std::filesystem::copy_file(program("gtest-program"), box / "own-program");
  project.cmake().write(fmt::format("add_test(unit {})", (box / "own-program").string()));
  project.cmake().configure("build");
  box.ok(project.command("measure", {"--case", "S.a_*_int"}));
  box.ok(project.command("measure", {"--case", "S.b_*"}));
  EXPECT_THAT(box.json({"measurements"}), SizeIs(3));
  box.shell("touch -d tomorrow own-program");
  box.ok(project.command("measure", {"--case", "S.b_*_t"}));
  EXPECT_THAT(box.json({"measurements"}).column("case"), ElementsAre("S.b_double_int_size_t"));
}

TEST_F(Measure, AFolderOfAnotherModeCorrectsNoForecastUnlessItIsNamed) {
  project.configure({"a_sleep_10", "b_sleep_30"});
  project.cmake().configure("build", "-DCMAKE_BUILD_TYPE=Release");
  project.import_timeouts({{"a_sleep_10", 30}, {"b_sleep_30", 90}}, 70);
  EXPECT_THAT(box.run(project.command("measure")).err, HasSubstr("No forecast uses"));
  EXPECT_EQ(box.json({"advise"}).at(0)["cases_from_folder"].integer(), 0);
  box.ok(project.command("measure", {"--build", "gcc-debug"}));
  EXPECT_EQ(box.json({"advise"}).at(0)["cases_from_folder"].integer(), 1);
}

TEST_F(Measure, CancellingLeavesNoProcessAndKeepsWhatFinished) {
  project.configure({"quick", "detach_and_hang", "never"});
  std::ostringstream out;
  std::ostringstream err;
  const auto detached = box / "build/tests/detached";
  const auto is_cancelled = [&] {
    return std::filesystem::exists(detached) && !read(detached).empty();
  };
  EXPECT_EQ(cli::run(project.command("measure", {"--cache", box.cache()}),
                     {out, err, true, is_cancelled}),
            1);
  EXPECT_THAT(err.str(),
              AllOf(HasSubstr("Timing X.detach_and_hang: 1 of 3, about"), HasSubstr("cancelled")));
  EXPECT_FALSE(still_runs(detached));
  EXPECT_THAT(box.json({"measurements"}).column("case"), ElementsAre("X.quick"));
}

TEST_F(Measure, SetsFixturesUpInOrderAndCleansThemUp) {
  project.configure({"one", "two"}, R"(
add_test(fill sh -c "echo fill >> case.log")
add_test(serve sh -c "echo serve >> case.log; sleep 100 >/dev/null 2>&1 & echo \\$! > server")
add_test(stop sh -c "kill -0 \\$(cat server) && echo stop >> case.log")
add_test(unrelated sh -c "echo unrelated >> case.log")
set_tests_properties(serve fill PROPERTIES FIXTURES_SETUP db)
set_tests_properties(fill PROPERTIES DEPENDS serve)
set_tests_properties(stop PROPERTIES FIXTURES_CLEANUP db)
set_tests_properties(unit PROPERTIES FIXTURES_REQUIRED db))");
  box.ok(project.command("measure"));
  EXPECT_THAT(project.cases_started(), ElementsAre("serve", "fill", "one", "two", "stop"));
  EXPECT_FALSE(still_runs(box / "build/tests/server"));
}

TEST_F(Measure, AFailedFixtureIsNamedAndStillCleanedUp) {
  project.configure({"one"}, R"(
add_test(fetch sh -c "echo no network; exit 3")
add_test(stop sh -c "echo stop >> case.log")
set_tests_properties(fetch PROPERTIES FIXTURES_SETUP data)
set_tests_properties(stop PROPERTIES FIXTURES_CLEANUP data)
set_tests_properties(unit PROPERTIES FIXTURES_REQUIRED data))");
  const auto result = box.run(project.command("measure"));
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.err, HasSubstr("its fixture fetch failed: it exited with code 3: no network"));
  EXPECT_THAT(project.cases_started(), ElementsAre("stop"));
}

TEST_F(Measure, ALauncherGetsTheFolderAndTheVariablesAndItsQueueIsFree) {
  project.configure(
      {"sleep_10"},
      "set_property(TEST unit PROPERTY ENVIRONMENT_MODIFICATION CASE_LOG=string_append:.2)");
  const auto ssh = box.write(
      "ssh", "#!/bin/sh\nshift; sleep 1.5; cd /; exec env -i PATH=\"$PATH\" sh -c \"$*\"\n");
  box.shell("chmod +x ssh");
  const auto rows = box.json(
      project.command("measure", {"--budget", "1.2", "--launcher", ssh.string() + " node"}));
  EXPECT_THAT(rows.column("status"), ElementsAre("passed"));
  EXPECT_EQ(read(box / "build/tests/case.log.2"), "sleep_10\n");
  EXPECT_THAT(box.run(project.command("measure", {"--launcher", "true"})).err,
              HasSubstr("without starting the test"));
}

TEST_F(Measure, ListsWithOneRankAndRunsWithAll) {
  const auto mpiexec = box.write(
      "mpiexec",
      "#!/bin/sh\necho $2 >> ranks; n=$2; shift 2; for i in $(seq $n); do \"$@\"; done\n");
  box.shell("chmod +x mpiexec");
  project.cmake().write(
      fmt::format("add_test(unit {} -n 2 ${{PROGRAM}} --gtest_filter=S.a*int)\n"
                  "set_property(TEST unit PROPERTY ENVIRONMENT MICROSECONDS=10000)",
                  mpiexec.string()));
  project.cmake().configure("build");
  EXPECT_THAT(box.json(project.command("measure")).at(0)["seconds"].number(),
              Optional(AllOf(Ge(0.48), Lt(0.9))));
  EXPECT_EQ(read(box / "build/tests/ranks"), "1\n2\n");
}

TEST_F(Measure, TakesOnlyTheCasesOfAShard) {
  project.configure({"a", "b", "c", "d"},
                    "set_property(TEST unit APPEND PROPERTY ENVIRONMENT GTEST_TOTAL_SHARDS=2 "
                    "GTEST_SHARD_INDEX=1)");
  EXPECT_THAT(box.json(project.command("measure")).column("case"),
              ElementsAreArray(project.cmake().run("build").at("unit")));
}

TEST_F(Measure, ReachesIntoScriptsAsFarAsTheyLet) {
  const auto call = fmt::format("EXTRA_CASES='X.a\nX.hang\nX.b' exec {} '--gtest_filter=X.*'",
                                program("gtest-program").string());
  box.write("passes.sh", fmt::format("#!/bin/sh\n{} \"$@\"\n", call));
  box.write("swallows.sh", fmt::format("#!/bin/sh\n{}\n", replace_all(call, "hang", "crash")));
  box.shell("chmod +x *.sh");
  project.cmake().write(fmt::format(
      "add_test(passes {0}passes.sh)\nadd_test(swallows {0}swallows.sh)\nadd_test(plain sleep 0.1)",
      (box / "").string()));
  project.cmake().configure("build");
  const auto result = box.run({"measure", "--build-dir", box / "build", "--test", "*", "--budget",
                               "1.5", "--format", "json"});
  const JsonRows rows(result.out);
  EXPECT_THAT(rows.column("case"), ElementsAre("X.a", "X.hang", "X.b", "X.a", "X.crash", ""));
  EXPECT_THAT(rows.column("status"),
              ElementsAre("passed", "timeout", "passed", "passed", "crashed", "passed"));
  EXPECT_THAT(result.err, HasSubstr("swallows runs inside a script"));
}

TEST_F(Measure, SaysWhatIsWrongWithAFolder) {
  const auto error_for = [&](const Path& folder, const std::string& test,
                             const std::string& name = "*") {
    const auto result = box.run({"measure", "--build-dir", folder, "--test", test, "--case", name});
    EXPECT_EQ(result.code, 1);
    return result.err;
  };
  project.configure({"a"},
                    "add_test(unbuilt ${CMAKE_BINARY_DIR}/absent)\nadd_test(off "
                    "true)\nset_property(TEST off PROPERTY DISABLED ON)");
  EXPECT_THAT(error_for(box / "nowhere", "unit"), HasSubstr("there is no build folder"));
  EXPECT_THAT(error_for(box / "src", "unit"), HasSubstr("CMake has not configured it"));
  EXPECT_THAT(error_for(box / "build", "other"), HasSubstr("has no test other; it has unit"));
  EXPECT_THAT(error_for(box / "build", "unbuilt"), HasSubstr("not built in"));
  EXPECT_THAT(error_for(box / "build", "off"), HasSubstr("disabled in this folder: off"));
  EXPECT_THAT(error_for(box / "build", "unit", "Y.*"), HasSubstr("no case of unit matches Y.*"));
  EXPECT_EQ(box.run({"measure", "--test", "unit"}).code, 2);
}

TEST_F(Measure, TakesAFolderWithAnOddNameOrSeveralConfigurations) {
  project.cmake().write(
      "add_test(NAME unit COMMAND ${PROGRAM} "
      "--gtest_filter=$<IF:$<CONFIG:Release>,S.b*_t,S.a*_t>)");
  box.shell(fmt::format("cmake -G 'Ninja Multi-Config' -S src -B 'my [build] $x' -DPROGRAM={}",
                        program("gtest-program").string()));
  EXPECT_THAT(box.json({"measure", "--build-dir", box / "my [build] $x", "--test", "unit",
                        "--config", "Release"})
                  .column("case"),
              ElementsAre("S.b_double_int_size_t"));
}

}  // namespace
}  // namespace overrun::test
