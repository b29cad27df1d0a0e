#include "formats/runs_in.hpp"
#include "support/harness.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

std::string suite_with(const std::string& cases, const std::string& attributes = "") {
  return "<testsuite " + attributes + ">" + cases + "</testsuite>";
}

std::string case_with(const std::string& children, const std::string& attributes = "") {
  return "<testcase name='t' time='2' " + attributes + ">" + children + "</testcase>";
}

TEST(Junit, KnowsTheTimeoutsOfOtherWritersButNotTheMereWord) {
  for (const std::string failure :
       {"<failure message='Failed: Timeout (&gt;1.0s) from pytest-timeout.'/>",
        "<error type='execution timeout'/>", "<error message='exited with error code 142'/>",
        "<failure type='test timeout'/>", "<error message='solve() timed out after 5 seconds'/>",
        "<failure>Error: Timeout of 2000ms exceeded.\n at x</failure>",
        "<error>Test did not finish before configured timeout.</error>",
        "<failure message='Test case exceeded time limit of 0.5!'/>"})
    EXPECT_EQ(runs_in(suite_with(case_with(failure))), "t timeout 2;") << failure;
  for (const std::string failure :
       {"<failure message='Socket Timeout test failed'/>", "<failure message='timeout == 5'/>",
        "<error type='java.net.SocketTimeoutException' message='Read timed out'/>",
        "<failure message='wrong'>Timeout</failure>"})
    EXPECT_EQ(runs_in(suite_with(case_with(failure))), "t failed 2;") << failure;
}

TEST(Junit, TakesAVerdictFromAttributes) {
  for (const auto& [attributes, expected] : {std::pair{"status='FAILED'", "t failed 2;"},
                                             {"result='fail'", "t failed 2;"},
                                             {"errors='1'", "t failed 2;"},
                                             {"status='Timeout'", "t timeout 2;"},
                                             {"status='Ignored'", "t skipped -1;"},
                                             {"status='PASSED' failures='0'", "t passed 2;"}})
    EXPECT_EQ(runs_in(suite_with(case_with("", attributes))), expected) << attributes;
  EXPECT_EQ(runs_in(suite_with(case_with("<skipped message='tagged with !mayfail'/><failure/>"))),
            "t skipped -1;");
  EXPECT_EQ(runs_in(suite_with(case_with("<failure/><skipped/>"))), "t failed 2;");
}

TEST(Junit, TellsAttemptsFromNamesakes) {
  const auto twice = case_with("<failure/>") + case_with("");
  EXPECT_EQ(runs_in(suite_with(twice, "tests='1'")), "t failed 2 retried;t passed 2;");
  EXPECT_EQ(runs_in(suite_with(twice, "tests='2'")), "t failed 2;t passed 2;");
  EXPECT_EQ(runs_in(suite_with(case_with("") + case_with(""), "name='pytest'")),
            "t failed 2 retried;t passed 2;");
  EXPECT_EQ(runs_in(suite_with(case_with("<flakyFailure time='1'/>"))),
            "t failed 1 retried;t passed 2;");
}

TEST(Junit, IsFoundAmongPrintsAndInSeveralDocuments) {
  const auto report =
      "<?xml version='1.0'?>\n<testsuites>" + suite_with(case_with("")) + "</testsuites>\n";
  EXPECT_EQ(runs_in("opening <device 0>\n" + report + "a < b\n"), "t passed 2;");
  EXPECT_EQ(runs_in(report + "done <1>\n" + replace_all(report, "'t'", "'u'")),
            "t passed 2;u passed 2;");
  EXPECT_EQ(runs_in(replace_all(report, "<testsuites>", "<testsuitesinit a<b\n>")), "t passed 2;");
  EXPECT_EQ(runs_in(replace_all(report, "<testsuites>", "<testsuitesinit>")), "t passed 2;");
  EXPECT_THAT([&] { runs_in(report + report.substr(0, 70)); },
              ThrowsMessage<Error>(HasSubstr("cut off")));
}

TEST(Junit, IsFoundBehindAMentionOrAPrefix) {
  EXPECT_EQ(runs_in("writing <testsuite> now\n" + suite_with(case_with(""))), "t passed 2;");
  EXPECT_EQ(runs_in("[1s] <testsuite\n[1s]  tests='1'>\n[2s] <testcase name='t' time='2'/>\n[2s] "
                    "</testsuite>\n"),
            "t passed 2;");
}

TEST(Junit, KeepsNamesakesOfTwoSuitesApartAndATeardownWithItsCase) {
  EXPECT_EQ(runs_in("<testsuites>" + suite_with(case_with(""), "name='A'") +
                    suite_with(case_with("<failure/>"), "name='B'") + "</testsuites>"),
            "A/t passed 2;B/t failed 2;");
  EXPECT_EQ(runs_in(suite_with(
                case_with("<failure/>") + case_with("<error message='failed on teardown with x'/>"),
                "name='pytest'")),
            "t failed 2;");
  EXPECT_THAT(read_results(suite_with("", "errors='1'") + suite_with(case_with(""))).warnings,
              SizeIs(1));
}

TEST(Junit, ACrashKeepsItsWord) {
  const Sandbox box;
  box.ok(
      {"import",
       box.write("r.xml", suite_with(case_with(
                              "<failure message='SEGFAULT'/><system-out>before</system-out>")))});
  EXPECT_THAT(box.json({"runs"}).column("detail"), ElementsAre("SEGFAULT"));
  EXPECT_THAT(box.json({"failures"}).column("signature"), ElementsAre(HasSubstr("SIGSEGV")));
}

TEST(GtestFiles, AFailureOutsideAnyCaseIsARun) {
  EXPECT_EQ(runs_in("<testsuites name='AllTests'><testsuite name='S'><testcase name='' "
                    "status='run'><failure/></testcase></testsuite></testsuites>"),
            "S (outside any case) failed -1;");
  EXPECT_EQ(
      runs_in(
          R"({"testsuites":[{"name":"NonTestSuiteFailure","testsuite":[{"name":"","status":"RUN","failures":[{"failure":"x"}]}]}]})"),
      "(outside any case) failed -1;");
  EXPECT_EQ(runs_in("[ RUN      ] A.x\n[       OK ] A.x (1 ms)\n[==========] 1 test ran.\n[  "
                    "FAILED  ] 0 tests, listed below:\n"),
            "A.x passed 0.001;(outside any case) failed -1;");
}

TEST(Totals, ThatAreHigherThanWhatWasReadAreReported) {
  const auto warnings = [](const std::string& text) { return read_results(text).warnings; };
  EXPECT_THAT(warnings(suite_with(case_with(""), "tests='3'")),
              ElementsAre("counts 3 tests, but has results for 1"));
  EXPECT_THAT(warnings(suite_with(case_with(""), "errors='1'")),
              ElementsAre("counts 1 failure, but names 0"));
  EXPECT_THAT(warnings(suite_with(case_with(""), "tests='3' hostname='tbd'")), IsEmpty());
  EXPECT_THAT(warnings("<Site><Testing><TestList><Test/><Test/></TestList><Test "
                       "Status='passed'><Name>t</Name></Test></Testing></Site>"),
              SizeIs(1));
  EXPECT_THAT(warnings("[==========] Running 5 tests from 1 test suite.\n[ RUN      ] A.x\n[       "
                       "OK ] A.x (1 ms)\n"),
              SizeIs(1));
  const Sandbox box;
  EXPECT_THAT(box.run({"import", box.write("r.xml", suite_with(case_with(""), "tests='3'"))}).err,
              HasSubstr("r.xml counts 3 tests"));
}

}  // namespace
}  // namespace overrun::test
