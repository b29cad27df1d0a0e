// Made-up result files, each with an oddity that real tools produce.
#include "formats/runs_in.hpp"
#include "support/fake_jenkins.hpp"
#include "support/harness.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

TEST(AwkwardFiles, TestXmlMayCompressItsOutput) {
  const Sandbox box;
  // "[ RUN      ] Oven.Heats\n[       OK ] Oven.Heats (2500 ms)\n[ RUN      ] Oven.Cools\n",
  // packed with zlib, which CTest labels gzip.
  box.ok({"import", box.write("Test.xml", R"(<Site Name="s" BuildName="b"><Testing>
<Test Status="failed"><Name>oven</Name><Results>
<NamedMeasurement name="Exit Code"><Value>Timeout</Value></NamedMeasurement>
<NamedMeasurement name="Completion Status"><Value>Completed</Value></NamedMeasurement>
<Measurement><Value encoding="base64" compression="gzip">
eJyLVggK9VMAg1gF/7LUPD2P1MSSYq5oiJiCvzeKuIKGkamBgUJusSZQBbpO5/z8nGIuAGI3FV8=
</Value></Measurement></Results></Test>
<Test Status="notrun"><Name>stove</Name></Test></Testing></Site>)")});
  EXPECT_THAT(box.json({"runs"}).column("status"), ElementsAre("timeout", "skipped"));
  const auto cases = box.json({"cases"});
  EXPECT_EQ(cases.where({{"case", "Oven.Heats"}})["seconds"].number(), 2.5);
  EXPECT_FALSE(cases.where({{"case", "Oven.Cools"}, {"status", "interrupted"}})["seconds"]);
}

TEST(AwkwardFiles, CtestHasOtherWordsThanFailed) {
  EXPECT_EQ(runs_in("1/4 Test #1: a ....Subprocess aborted***Exception:   1.25 sec\n"
                    "2/4 Test #2: b ....***Exception: SegFault  0.50 sec\n"
                    "3/4 Test #3: c ....***Not Run   0.00 sec\n"
                    "4/4 Test #4: d ....***Not Run (Disabled)   0.00 sec\n"),
            "a failed 1.25;b failed 0.5;c skipped -1;d skipped -1;");
}

TEST(AwkwardFiles, LastTestLogSaysThatADisabledTestPassed) {
  EXPECT_EQ(runs_in("Start testing: Mar 01\n1/1 Test: t\nCommand: \nOutput:\n---\nDisabled\n"
                    "<end of output>\nTest time = 0.00 sec\n---\nTest Passed.\n"),
            "t skipped -1;");
}

TEST(AwkwardFiles, GtestMayGroupDigitsOrEndACaseInTheMiddleOfALine) {
  EXPECT_EQ(runs_in("[ RUN      ] A.x\n[       OK ] A.x (2,345,500 ms)\n"
                    "[ RUN      ] A.y\nno line end[  FAILED  ] A.y (40 ms)\n"
                    "[ RUN      ] A.z\n[  SKIPPED ] A.z (3 ms)\n"
                    "[==========] 3 tests ran.\n"
                    "[  SKIPPED ] 1 test, listed below:\n[  SKIPPED ] A.z\n"),
            "A.x passed 2345.5;A.y failed 0.04;A.z skipped 0.003;");
}

TEST(AwkwardFiles, RanksThatShareALineGiveTheLongerTime) {
  EXPECT_EQ(runs_in("[ RUN      ] A.x\n[ RUN      ] A.x\n"
                    "[       OK ] A.x (20 ms)[       OK ] A.x (70 ms)\n\n"),
            "A.x passed 0.07;");
}

TEST(AwkwardFiles, JunitMayHoldControlBytesAndSkipByAttribute) {
  EXPECT_EQ(
      runs_in("<testsuite><testcase name='a' time='1'><failure><![CDATA[\x02 \x1b]]></failure>"
              "</testcase><testcase name='b' status='disabled'/>"
              "<testcase name='c' status='notrun'/><testcase name='d' time='2'/></testsuite>"),
      "a failed 1;b skipped -1;c skipped -1;d passed 2;");
}

TEST(AwkwardFiles, GtestXmlMarksDisabledAndSkippedCasesByAttribute) {
  EXPECT_EQ(
      runs_in("<testsuites name='AllTests'><testsuite name='A'>"
              "<testcase classname='A' name='DISABLED_x' status='notrun' time='0'/>"
              "<testcase classname='A' name='y' status='run' result='skipped' time='0'/>"
              "<testcase classname='A' name='timeout/0' value_param='4' status='run' time='3'/>"
              "</testsuite></testsuites>"),
      "A.DISABLED_x skipped -1;A.y skipped -1;A.timeout/0 passed 3;");
}

TEST(AwkwardFiles, AJenkinsMatrixReportHasABuildForEachChild) {
  const auto child = [](const std::string& axis, const std::string& result) {
    return fmt::format(R"({{"child":{{"url":"http://127.0.0.1/job/m/{}/4/"}},"result":{}}})", axis,
                       FakeJenkins::report({result}));
  };
  const Sandbox box;
  box.ok({"import", box.write("report.json", fmt::format(R"({{"childReports":[{},{}]}})",
                                                         child("os=a", "t:FIXED:1"),
                                                         child("os=b", "t:REGRESSION:2")))});
  const auto runs = box.json({"runs"});
  EXPECT_EQ(runs.where({{"build", "m/os=a"}})["status"].text(), "passed");
  EXPECT_EQ(runs.where({{"build", "m/os=b"}})["status"].text(), "failed");
}

TEST(AwkwardFiles, JenkinsPagesWithoutResultsAreRefused) {
  for (const auto* page : {"<html><body>Nothing here</body></html>", R"({"jobs":[{"name":"a"}]})",
                           R"({"number":4,"result":"SUCCESS"})"}) {
    const Sandbox box;
    EXPECT_EQ(box.run({"import", box.write("page", page)}).code, 1) << page;
  }
}

TEST(AwkwardFiles, AJenkinsReportGivesACrashAndATestThatCannotStart) {
  FakeJenkins jenkins;
  jenkins.items["job/a/"].builds = {{.started = day("2020-03-01") + std::chrono::hours(8),
                                     .actions = R"({"lastBuiltRevision":{"SHA1":"abc123"}},)",
                                     .report = R"({"suites":[{"cases":[
{"name":"oven","status":"FAILED","errorDetails":"SEGFAULT","stdout":"[ RUN      ] Oven.Heats\n"},
{"name":"stove","status":"SKIPPED","skippedMessage":"Unable to find executable"}]}]})"}};
  Server server(jenkins.handler());
  const Sandbox box;
  box.ok({"sync", server.url() + "/jenkins/job/a", "--to", "2020-03-01"});
  EXPECT_THAT(server.take_requests(),
              Contains(Field(&Request::target, HasSubstr("skippedMessage"))));
  EXPECT_THAT(box.json({"runs"}).column("detail"),
              ElementsAre("SEGFAULT", "Unable to find executable"));
  EXPECT_THAT(box.json({"cases"}).column("status"), ElementsAre("interrupted"));
  EXPECT_THAT(box.json({"builds"}).column("revision"), ElementsAre("abc123"));
}

TEST(AwkwardFiles, AnIssueListOfEitherHeaderMarksItsFailureAndIsWrittenBack) {
  const std::string header = "site,buildName,testname,issue_tracker_url,issue_tracker\n";
  const std::string old_header = "site, build name, test name, issue url, issue text\n";
  const std::string row = "node,gnu,oven,https://example.org/issues/5,#5\n";
  for (const auto& first_line : {header, old_header}) {
    const Sandbox box;
    box.ok({"import", "--site", "node", "--build", "gnu",
            box.write("log",
                      "1/2 Test #1: oven ...***Failed 1.00 sec\n"
                      "2/2 Test #2: stove ...***Timeout 9.00 sec\n")});
    box.ok({"issues", "import", box.write("issues.csv", first_line + replace_all(row, ",", ", "))});
    const auto failures = box.json({"failures"});
    EXPECT_EQ(failures.where({{"test", "oven"}})["issue"]["label"].text(), "#5");
    EXPECT_FALSE(failures.where({{"test", "stove"}})["issue"]);
    EXPECT_EQ(box.ok({"issues", "export"}), header + row);
  }
}

}  // namespace
}  // namespace overrun::test
