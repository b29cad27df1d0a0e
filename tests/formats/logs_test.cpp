#include "formats/runs_in.hpp"
#include "support/harness.hpp"

#include <gmock/gmock.h>

#include <algorithm>

namespace overrun::test {
namespace {

using namespace testing;

const std::string two_tests =
    "Test project /b\n"
    "    Start 1: quick\n"
    "1/2 Test #1: quick ....   Passed    1.50 sec\n"
    "    Start 2: slow\n"
    "2/2 Test #2: slow .....***Timeout  60.02 sec\n"
    "[ RUN      ] A.x\n"
    "\n"
    "50% tests passed, 1 tests failed out of 2\n";
const std::string two_outlined = "quick passed 1.5;slow timeout 60.02;";

/// `{0}` in the prefix counts the lines.
Names prefixed_lines(std::string_view log, const std::string& prefix) {
  Names lines;
  for (int number = 7; !log.empty(); ++number)
    lines.push_back(fmt::format(fmt::runtime(prefix), number) + std::string(take_line(log)) + "\n");
  return lines;
}

std::string prefixed(std::string_view log, const std::string& prefix) {
  return join(prefixed_lines(log, prefix), "");
}

std::string interleaved(const Names& a, const Names& b) {
  std::string log;
  for (std::size_t i = 0; i < a.size(); ++i) log += a[i] + b[i];
  return log;
}

TEST(LogPrefixes, AreLearntFromTheLog) {
  for (const std::string prefix : {"[STAGE-1] ",
                                   "3>",
                                   "20260304T1059{0:02} ",
                                   "I0304_1059{0:02} ",
                                   "[{0:5}s] ",
                                   "{0} ",
                                   "#12 {0}.{0}1 ",
                                   "tests-1  | ",
                                   "> ",
                                   "<{0}>",
                                   "0: ",
                                   "Jan  5 02:10:{0:02} node ctest[991]: ",
                                   "[02:10:{0:02}] :\t [Step 1/3] ",
                                   "{{job}} ",
                                   "build (gcc, 12)\tRun tests\t2026-01-05T02:10:{0:02}.1234567Z ",
                                   "[a{0:x}f] ",
                                   "ℹ️ ",
                                   "2026-01-05 02:10:{0:02},123 - ci.run - INFO - ",
                                   "\x1b[36mnode |\x1b[0m ",
                                   "17675790{0:02}.5 "}) {
    const auto log = "Started by timer\n" + prefixed(two_tests, prefix);
    for (const auto& text : {log, log.substr(log.find('\n') + 1)}) {
      EXPECT_EQ(runs_in(text), two_outlined) << prefix;
      EXPECT_EQ(read_results(text).submissions.at(0).runs.at(1).output, "[ RUN      ] A.x\n\n")
          << prefix;
    }
  }
}

TEST(LogPrefixes, GiveTheStart) {
  const auto log = prefixed(two_tests, "2026-01-05 02:10:{0:02}+01:00 ");
  EXPECT_EQ(instant_text(read_results(log).submissions.at(0).started), "2026-01-05T01:10:07Z");
}

TEST(LogPrefixes, AreTakenOffOtherLogsToo) {
  EXPECT_EQ(runs_in(prefixed("===== Test \"t\" ====\nhi\n---> test t had ERRORS\nTestTime:36\n",
                             "[{0}s] ")),
            "t failed 36;");
  const std::string gtest =
      "[==========] Running 1 test\n[ RUN      ] A.x\n[       OK ] A.x (7 ms)\n[==========] 1 test "
      "ran.\n";
  EXPECT_EQ(runs_in(interleaved(prefixed_lines(gtest, "[cuda] "), prefixed_lines(gtest, "[hip] "))),
            "cuda: A.x passed 0.007;hip: A.x passed 0.007;");
  EXPECT_EQ(runs_in(interleaved(prefixed_lines(gtest, "[0] "), prefixed_lines(gtest, "[1] "))),
            "A.x passed 0.007;");
}

TEST(LogPrefixes, LabelledStagesAreBuildsOfTheirOwn) {
  const auto other = replace_all(two_tests, "1.50", "2.50");
  const auto log = interleaved(prefixed_lines(two_tests, "02:10:{0:02} [CUDA 11.8] "),
                               prefixed_lines(other, "02:10:{0:02} [CUDA 12.4] "));
  const Sandbox box;
  box.ok({"import", box.write("log", log), "--build", "job"});
  const auto runs = box.json({"runs", "--test", "quick"});
  EXPECT_THAT(runs.column("build"), ElementsAre("job/CUDA 11.8", "job/CUDA 12.4"));
  EXPECT_THAT(runs.column("seconds"), ElementsAre("1.5", "2.5"));
}

TEST(LogPrefixes, TellStagesApartByAnyLabelAndInATail) {
  const auto other = replace_all(replace_all(two_tests, "quick", "q"), "slow", "s");
  for (const auto& [a, b] : {std::pair{"[gcc-12] ", "[gcc-13] "},
                             {"[Sun] ", "[Arm] "},
                             {"[limit-30s] ", "[limit-60s] "}})
    EXPECT_TRUE(read_results(prefixed(two_tests, a) + prefixed(other, b)).has_several_stages())
        << a;
  EXPECT_EQ(runs_in(prefixed(two_tests, "3.11\t") + prefixed(two_tests, "3.12\t")),
            "3.11: " + two_outlined + "3.12: " + two_outlined);
  EXPECT_EQ(runs_in("[gcc] Start 2: t\n[hip] Start 2: t\n[gcc] 2/2 Test #2: t ...   Passed 1.00 "
                    "sec\n[hip] 2/2 Test #2: t ...***Timeout 9.00 sec\n"),
            "gcc: t passed 1;hip: t timeout 9;");
}

TEST(LogPrefixes, AMarkOnLinesWithAnErrorIsNoLabel) {
  for (const auto& [usual, marked] :
       {std::pair{"   {0}  ", ">> {0}  "}, {"[ci] INFO ", "[ci] ERROR "}}) {
    auto lines = prefixed_lines(two_tests, usual);
    lines[4] = prefixed_lines(two_tests, marked)[4];
    EXPECT_EQ(runs_in(join(lines, "")), two_outlined) << marked;
  }
}

TEST(CtestLogs, AreReadWhateverTheyStartWith) {
  EXPECT_EQ(runs_in("{\"builds\": 2}\n" + two_tests), two_outlined);
  EXPECT_EQ(runs_in("<?xml version='1.0'?><a/>\n" + two_tests), two_outlined);
  EXPECT_EQ(runs_in("The following tests FAILED:\n\t  2 - slow (Timeout)\n"), "slow timeout -1;");
}

TEST(CtestLogs, CountOnceWithTheirJunitInEitherOrder) {
  const std::string junit =
      "<testsuite name='named' hostname='here'><testcase name='quick' classname='quick' "
      "status='run' time='1.5'/>"
      "<testcase name='slow' classname='slow' status='fail' time='60.02'/></testsuite>";
  for (const auto& order : {Names{"log", "junit.xml"}, Names{"junit.xml", "log"}}) {
    const Sandbox box;
    box.write("log", two_tests);
    box.write("junit.xml", junit);
    for (const auto& file : order) box.ok({"import", box / file});
    EXPECT_THAT(box.json({"runs"}).column("status"), ElementsAre("passed", "timeout")) << order[0];
  }
}

TEST(LogPrefixes, AProcessIdIsNoStageAndATestsNumberIsNoLabel) {
  const auto other = replace_all(replace_all(two_tests, "quick", "q"), "slow", "s");
  EXPECT_FALSE(read_results(prefixed(two_tests, "ctest[1101]: ") + prefixed(other, "ctest[1202]: "))
                   .has_several_stages());
  const auto nested =
      "Test project /a\n Start 4: outer\n4: Test command: ctest\n4: Test timeout computed to be: "
      "99\n" +
      prefixed(two_tests, "4: ") + "1/1 Test #4: outer ...   Passed 62.00 sec\n";
  EXPECT_EQ(runs_in(prefixed(nested, "[ci] ")), "outer passed 62;");
}

TEST(CtestLogs, GitlabsContinuedLinesJoinWithinTheirChannel) {
  EXPECT_EQ(runs_in("2026-01-05T02:11:04.1Z 01O 1/1 Test #2: t .......\n"
                    "2026-01-05T02:11:04.2Z 01E a warning\n"
                    "2026-01-05T02:11:04.3Z 01O+***Timeout 600.03 sec\n"),
            "t timeout 600.03;");
}

TEST(CtestLogs, RunsAtOnceAreNoRetriesAndShareNoOutput) {
  const auto lines = prefixed_lines(two_tests, "");
  const auto twice = read_results(interleaved(lines, lines));
  ASSERT_THAT(twice.submissions, SizeIs(2));
  EXPECT_THAT(runs_in(interleaved(lines, lines)), Not(HasSubstr("retried")));
  EXPECT_THAT(twice.warnings, ElementsAre(HasSubstr("several times at once")));

  const auto verbose = read_results(
      " Start 1: a\n1: Test command: a\n1: Test timeout computed to be: 5\n Start 1: b\n1: Test "
      "command: b\n"
      "1: Test timeout computed to be: 7\n1: [ RUN      ] Whose.x\n1/1 Test #1: a ...***Timeout "
      "5.00 sec\n"
      "1/1 Test #1: b ...   Passed 1.00 sec\n");
  const auto& runs = verbose.submissions.at(0).runs;
  EXPECT_THAT(runs, ElementsAre(Field(&Run::limit, 5), Field(&Run::limit, 7)));
  EXPECT_THAT(runs, Each(Field(&Run::output, std::nullopt)));
}

TEST(CtestLogs, ATailKeepsTheRunningCaseAndTheListedTimeouts) {
  const std::string tail =
      "2: [       OK ] A.y (5 ms)\n2: [ RUN      ] A.z\n3/3 Test #2: t ...***Timeout 9.00 sec\n"
      "33% tests passed, 2 tests failed out of 3\nThe following tests FAILED:\n"
      "\t  1 - early (one) (Timeout)    label\n\t  2 - t (Timeout)\n";
  EXPECT_EQ(runs_in(tail), "t timeout 9;early (one) timeout -1;");
  const auto results = read_results(tail);
  EXPECT_THAT(results.submissions.at(0).runs.at(0).output,
              Optional(AllOf(HasSubstr("truncated"), HasSubstr("A.z"))));
  EXPECT_THAT(results.warnings, ElementsAre("counts 3 tests, but has results for 2"));
  EXPECT_NE(results.submissions[0].extent, Extent::complete);
}

TEST(CtestLogs, ProgressGivesOnlyItsFailuresAndSaysSo) {
  const std::string log =
      "\r\x1b[K0/2 Test #1: a.b\r\x1b[K2/2 Test #2: c.D2/2 Test #2: c.D......***Failed 0.50 sec\n"
      "50% tests passed, 1 tests failed out of 2\n";
  EXPECT_EQ(runs_in(log), "c.D failed 0.5;");
  EXPECT_EQ(read_results(log).submissions.at(0).extent, Extent::by_outcome);
  EXPECT_THAT([] { runs_in("\r1/2 Test #2: b\n100% tests passed, 0 tests failed out of 2\n"); },
              ThrowsMessage<NotResults>(HasSubstr("counts 2 tests, but has results for 0")));
}

TEST(CtestLogs, OfARealRunCountOnceInAnyOrderAndShowTestsThatCannotStart) {
  const Sandbox box;
  box.write("b/CTestTestfile.cmake",
            "add_test(slow sleep 1.1)\nadd_test(absent ./absent)\nadd_test(needy true)\n"
            "set_tests_properties(needy PROPERTIES REQUIRED_FILES absent)\n");
  box.write("b/DartConfiguration.tcl", "Site: here\nBuildName: named\n");
  box.shell("ctest -T Test | grep -v 'Site:\\|Build name:' > ../log.txt", "b");
  box.ok({"import", box / "log.txt"});
  EXPECT_THAT(box.ok({"failures", "--format", "json"}),
              AllOf(HasSubstr("absent"), HasSubstr("needy")));
  box.ok({"import", box / "b"});
  box.ok({"import", box / "log.txt"});
  const auto runs = box.json({"runs"});
  EXPECT_THAT(runs.column("build"), ElementsAre("named", "named", "named"));
  EXPECT_THAT(runs.column("detail"),
              IsSupersetOf({"Unable to find executable", "Required Files Missing"}));
}

TEST(CtestLogs, OfAnotherNightAreNotTakenForTheReport) {
  const Sandbox box;
  box.ok({"import", box.write("log", "1/1 Test #1: t ...***Timeout 600.01 sec\n"), "--date",
          "2020-02-20"});
  box.ok(
      {"import",
       box.write(
           "Test.xml",
           R"(<Site Name="s" BuildName="b" BuildStamp="20200301-0400-Nightly"><Testing><Test Status="failed"><Name>t</Name><Results><NamedMeasurement name="Execution Time"><Value>600.01</Value></NamedMeasurement></Results></Test></Testing></Site>)")});
  EXPECT_THAT(box.json({"runs"}), SizeIs(2));
}

TEST(ReportedFiles, GiveTheirRows) {
  SKIP_WITHOUT_SHARED_DATA();
  const JsonRows files(read(shared_data("reported/expected.json")));
  for (const auto& file : files) {
    const Sandbox box;
    auto command = texts(file["import_args"]);
    command.insert(command.begin(), {"import", shared_data("reported") / file["file"].text()});
    box.ok(command);
    const auto listed = box.json({file["query"].text()});
    std::vector<Json> rows(listed.begin(), listed.end());
    EXPECT_EQ(file["rows"].integer().value_or(std::ssize(rows)), std::ssize(rows)) << command[1];
    for (const auto& expected : file["expect"].items()) {
      const auto found = std::ranges::find_if(rows, [&](const Json& row) {
        return std::ranges::all_of(Names{"test", "case", "status", "retried", "detail"},
                                   [&](const auto& key) {
                                     return !expected[key] ||
                                            expected[key].text() == row[key].text();
                                   }) &&
               (!expected["seconds"] || expected["seconds"].number() == row["seconds"].number());
      });
      ASSERT_NE(found, rows.end()) << command[1] << " " << expected["test"].text();
      rows.erase(found);
    }
  }
}

}  // namespace
}  // namespace overrun::test
