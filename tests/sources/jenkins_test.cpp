#include "base/error.hpp"
#include "sample/test_xml_writer.hpp"
#include "support/fake_cdash.hpp"
#include "support/fake_jenkins.hpp"
#include "support/harness.hpp"
#include "support/small_project.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

class Jenkins : public Test {
 protected:
  static FakeJenkins::Build build(int number, const Names& cases = {"t:PASSED:1"}) {
    return {.number = number,
            .started = day("2020-03-01") + std::chrono::hours(number),
            .report = cases.empty() ? "" : FakeJenkins::report(cases)};
  }
  void sync(const std::string& path, const Names& more = {}) {
    Names line{"sync",      server.url() + "/jenkins/" + path, "--from", "2020-03-01", "--to",
               "2020-03-09"};
    line.insert(line.end(), more.begin(), more.end());
    box.ok(line);
  }

  Sandbox box;
  FakeJenkins jenkins;
  Server server{jenkins.handler()};
};

TEST_F(Jenkins, PagesPastAHundredBuildsAndRevisitsOnlyRunningOnes) {
  auto& builds = jenkins.items["job/a/"].builds;
  for (int number = 130; number > 0; --number) builds.push_back(build(number));
  builds[1].result.clear();
  sync("view/all/job/a/lastBuild/console");
  EXPECT_THAT(box.json({"runs"}), SizeIs(130));
  builds[1] = build(129, {"t:PASSED:1", "late:FAILED:2"});
  server.take_requests();
  sync("job/a/");
  EXPECT_THAT(server.take_requests(),
              SizeIs(6));  // three pages, a report, its outputs and a console
  EXPECT_THAT(box.json({"runs"}), SizeIs(131));
}

TEST_F(Jenkins, WalksFoldersMatricesAndBranches) {
  jenkins.items = {
      {"", {.jobs = {"f"}}},
      {"job/f/", {.jobs = {"m", "multi"}}},
      {"job/f/job/m/", {.configurations = {"cc=gcc,os=linux"}, .builds = {build(1)}}},
      {"job/f/job/m/cc=gcc,os=linux/", {.builds = {build(1)}}},
      {"job/f/job/multi/",
       {.kind = "WorkflowMultiBranchProject", .jobs = {"master", "feature%2Fx", "PR-12"}}},
      {"job/f/job/multi/job/master/", {.builds = {build(1, {"old:FAILED:1", "t:PASSED:1"})}}},
      {"job/f/job/multi/job/feature%252Fx/", {.builds = {build(1)}}},
      {"job/f/job/multi/job/PR-12/",
       {.builds = {build(2, {"old:FAILED:1", "t:REGRESSION:1", "added:FAILED:1"})}}}};
  sync("");
  EXPECT_THAT(box.json({"builds"}).column("build"),
              UnorderedElementsAre("f/m/cc=gcc,os=linux", "f/multi/master", "f/multi/feature/x",
                                   "f/multi/PR-12"));
  EXPECT_EQ(box.json({"risks"}).count("build", "f/multi/PR-12"), 0);
  EXPECT_THAT(box.json({"pulls"}).column("verdict"),
              ElementsAre("no_base_result", "fails_in_base", "new_failure"));
}

TEST_F(Jenkins, FallsBackToArtifactsAndTheConsole) {
  auto& builds =
      jenkins.items["job/a/"].builds = {build(4, {}), build(3, {}), build(2, {}), build(1, {})};
  builds[3].artifacts = {
      {"out dir/junit.xml", "<testsuite><testcase name='from_file' time='1'/></testsuite>"}};
  builds[3].fields =
      R"("builtOn":"agent7","changeSet":{"items":[{"commitId":"abc","msg":"Fix it","author":{"fullName":"author"}}]},)";
  builds[2].console = "---> test from_scram had ERRORS\n";
  builds[1].result = "ABORTED";
  builds[1].console =
      "  Start 1: a\n1/9 Test #1: a ....   Passed 1.00 sec\n  Start 2: b\nBuild timed out (after "
      "60 minutes). Marking the build as aborted.\n";
  builds[0].result = "FAILURE";
  builds[0].console = "fatal: could not read from remote\nFinished: FAILURE\n";
  sync("job/a");
  EXPECT_THAT(box.json({"runs"}).column("test"), ElementsAre("from_file", "from_scram", "a"));
  const auto listed = box.json({"builds"});
  EXPECT_THAT(listed.column("state"), ElementsAre("ok", "ok", "job_timeout", "job_failed"));
  EXPECT_EQ(listed[0]["node"].text(), "agent7");
  EXPECT_EQ(listed[0]["commits"].items().at(0)["message"].text(), "Fix it");
  EXPECT_THAT(listed[2]["note"].text(), EndsWith(": b"));
  EXPECT_THAT(listed[3]["note"].text(), StartsWith("fatal"));
}

TEST_F(Jenkins, ARunningConsoleLeavesNoFalseFailure) {
  auto& builds = jenkins.items["job/a/"].builds = {build(1, {})};
  builds[0].result.clear();
  builds[0].console = "[ RUN      ] A.x\n";
  sync("job/a");
  builds[0] = build(1, {"A.x:PASSED:1"});
  sync("job/a");
  EXPECT_THAT(box.json({"runs"}).column("status"), ElementsAre("passed"));
}

TEST_F(Jenkins, TheConsoleTellsATimeoutThatTheReportCallsAFailure) {
  auto& builds = jenkins.items["job/a/"].builds = {build(1, {"slow:FAILED:600", "wrong:FAILED:5"})};
  builds[0].console =
      "1/2 Test #1: slow ...***Timeout 600.00 sec\n2/2 Test #2: wrong ...***Failed 5.00 sec\n";
  sync("job/a");
  EXPECT_THAT(box.json({"runs"}).column("status"), ElementsAre("timeout", "failed"));
}

TEST_F(Jenkins, EachTestXmlKeepsItsBuildAndADamagedReportIsFetchedAgain) {
  auto& builds = jenkins.items["job/a/"].builds = {build(9), build(7, {})};
  builds[1].artifacts = {{"a/Test.xml", write_test_xml(small_project()[0])},
                         {"b/Test.xml", write_test_xml(small_project()[1])}};
  const auto report = std::exchange(builds[0].report, R"({"suites":[{"cases":[{})");
  EXPECT_THROW(sync("job/a"), Error);
  builds[0].report = report;
  sync("job/a");
  EXPECT_THAT(box.json({"builds"}).column("build"), ElementsAre("gnu-debug", "intel-debug", "a"));
  EXPECT_THAT(box.json({"runs"}), SizeIs(7));
}

TEST_F(Jenkins, AKeptWorkspaceCountsEachNightOnce) {
  auto& with_xml = jenkins.items["job/xml/"].builds;
  auto& with_logs = jenkins.items["job/logs/"].builds;
  Fields reports;
  Fields logs;
  for (int night = 0; night < 4; ++night) {
    auto report = small_project()[static_cast<std::size_t>(night) * 3];
    const auto tag = replace_all(day_text(report.day), "-", "") + "-0400";
    FakeJenkins::Build entry{.number = night + 1, .started = report.started - Seconds(60)};
    if (night < 3) {
      reports["b/Testing/" + tag + "/Test.xml"] = write_test_xml(report);
      logs["b/Testing/Temporary/LastTest_" + tag + ".log"] = fmt::format(
          "Start testing: Mar 0{0} 07:30 UTC\n1/1 Test: t\nCommand: t\nOutput:\n-\n<end of "
          "output>\nTest time = {0} sec\nTest Passed.\n",
          night + 1);
    } else {
      entry.result = "FAILURE";  // before any test
    }
    with_xml.insert(with_xml.begin(), entry)->artifacts = reports;
    with_logs.insert(with_logs.begin(), entry)->artifacts = logs;
  }
  sync("job/xml");
  sync("job/logs");
  EXPECT_THAT(box.json({"runs", "--test", "quick"}).column("day"),
              ElementsAre("2020-03-01", "2020-03-02", "2020-03-03"));
  EXPECT_THAT(box.json({"runs", "--test", "t"}).column("seconds"), ElementsAre("1", "2", "3"));
  EXPECT_THAT(box.json({"builds", "--status", "job_failed"}).column("build"),
              UnorderedElementsAre("gnu-debug", "logs"));
}

TEST_F(Jenkins, AJobThatMovesOverAgentsHasOneHistory) {
  auto& builds = jenkins.items["job/a/"].builds;
  for (int night = 0; night < 9; ++night) {
    auto entry = build(night * 24 + 1, {});
    entry.fields = fmt::format(R"("builtOn":"agent{}",)", night % 3);
    entry.console = night < 6 ? "1/1 Test #1: t ...   Passed 300.00 sec\n"
                              : "1/1 Test #1: t ...***Timeout 600.00 sec\n";
    builds.insert(builds.begin(), entry);
  }
  sync("job/a");
  EXPECT_THAT(box.json({"advise"}).column("cause"), ElementsAre(Ne("one_off")));
  EXPECT_THAT(box.ok({"advise"}), HasSubstr("3 of 3 runs on changing agents"));
}

TEST_F(Jenkins, ASuitesOutputIsNotFetchedForEachCase) {
  Names cases;
  for (int i = 0; i < 500; ++i)
    cases.push_back(fmt::format(R"({{"className":"A","name":"c{}","status":"PASSED"}})", i));
  cases.emplace_back(
      R"({"className":"A","name":"bad","status":"FAILED","stdout":"[ RUN      ] Own.first\n"})");
  auto& builds = jenkins.items["job/a/"].builds = {build(1)};
  builds[0].report = fmt::format(
      R"({{"suites":[{{"stdout":"{}","cases":[{}]}},{{"cases":[{{"name":"t","status":"FAILED","stdout":"[ RUN      ] Own.second\n"}},)"
      R"({{"name":"u","status":"PASSED"}}]}}]}})",
      std::string(20'000, 'x'), join(cases, ","));
  std::size_t bytes = 0;
  const Server counting([&, inner = jenkins.handler()](const Request& request) {
    auto reply = inner(request);
    bytes += reply.body.size();
    return reply;
  });
  box.ok({"sync", counting.url() + "/jenkins/job/a", "--to", "2020-03-01"});
  EXPECT_LT(bytes, 2 * builds[0].report.size());
  EXPECT_THAT(box.json({"runs"}), SizeIs(503));
  EXPECT_THAT(box.json({"cases"}).column("case"), UnorderedElementsAre("Own.first", "Own.second"));
}

TEST_F(Jenkins, AViewAndItsJobGiveEachBuildOnce) {
  jenkins.items = {{"view/all/", {.jobs = {"team/gpu"}}},
                   {"job/team/job/gpu/", {.builds = {build(1)}}}};
  sync("view/all");
  auto& builds = jenkins.items["job/team/job/gpu/"].builds;
  builds.insert(builds.begin(), build(2));
  sync("job/team/job/gpu");
  sync("view/all");
  EXPECT_THAT(box.json({"builds"}).column("build"), ElementsAre("team/gpu", "team/gpu"));
  EXPECT_THAT(box.json({"builds"}).column("project"), Each("127.0.0.1"));
}

TEST_F(Jenkins, APullRequestFindsItsBaseUnderTheNameInItsTestXml) {
  auto& builds = jenkins.items["job/a/"].builds = {build(7, {}), build(1, {})};
  builds[0].actions = R"({"parameters":[{"name":"CHANGE_ID","value":"5"}]},)";
  for (auto& entry : builds) entry.artifacts = {{"Test.xml", write_test_xml(small_project()[0])}};
  sync("job/a");
  EXPECT_THAT(box.json({"pulls"}).column("verdict"), AllOf(Not(IsEmpty()), Each("fails_in_base")));
}

TEST_F(Jenkins, ASwitchIsNoPullRequest) {
  auto& builds = jenkins.items["job/a/"].builds = {build(2), build(1)};
  builds[0].actions =
      R"({"parameters":[{"name":"PULL_REQUEST","value":true},{"name":"PR_NUMBER","value":"7"}]},)";
  builds[1].actions =
      R"({"parameters":[{"name":"PULL_REQUEST","value":false},{"name":"PR_NUMBER","value":"0"}]},)";
  sync("job/a");
  EXPECT_THAT(box.json({"runs"}).column("pull_request"), ElementsAre("", "7"));
}

TEST_F(Jenkins, RealReportsGiveACrashAndATestThatCannotStart) {
  SKIP_WITHOUT_SHARED_DATA();
  auto& builds = jenkins.items["job/a/"].builds = {build(2), build(1)};
  builds[0].report = read(shared_data("server-replies/jenkins/report_ctest44_segfault.json"));
  builds[1].report = read(shared_data("server-replies/jenkins/report_ctest44_not_run.json"));
  sync("job/a");
  EXPECT_THAT(server.take_requests(),
              Contains(Field(&Request::target, HasSubstr("skippedMessage"))));
  const auto runs = box.json({"runs"});
  EXPECT_EQ(runs.where({{"test", "segv"}})["detail"].text(), "SEGFAULT");
  EXPECT_EQ(runs.where({{"test", "core_missing"}})["detail"].text(), "Unable to find executable");
  EXPECT_EQ(box.json({"cases"}).where({{"case", "sparse.spgemm"}})["status"].text(), "interrupted");
}

TEST_F(Jenkins, ParametersNameTheBuild) {
  auto& builds = jenkins.items["job/a/"].builds = {build(2), build(1)};
  builds[0].actions = R"({"parameters":[{"name":"CC","value":"gcc"}]},)";
  builds[1].actions =
      R"({"parameters":[{"name":"CC","value":"clang"},{"name":"ghprbPullId","value":"7"}]},)";
  sync("job/a", {"--build-name", "{job}-{CC}"});
  EXPECT_THAT(box.json({"runs"}).column("build"), ElementsAre("a-clang", "a-gcc"));
  EXPECT_THAT(box.json({"risks"}).column("build"), ElementsAre("a-gcc"));
}

TEST_F(Jenkins, ANightThatCdashReportsTooCountsOnceWithTheFullerOutput) {
  FakeCdash cdash{.builds = {small_project()[1]}};
  auto& night = jenkins.items["job/a/"].builds.emplace_back(build(7));
  auto file = cdash.builds[0];
  file.started += Seconds(600);
  night.artifacts = {{"Testing/20200301-0400/Test.xml", write_test_xml(file)}};
  cdash.builds[0].runs[0].output = "...\nThe rest of the test output was removed since it exceeds";
  const Server other(cdash.handler());
  box.ok({"sync", FakeCdash::dashboard(other), "--to", "2020-03-01"});
  sync("job/a");
  EXPECT_THAT(box.json({"runs"}), SizeIs(3));
  EXPECT_THAT(box.json({"cases"}), SizeIs(4));
}

TEST_F(Jenkins, SendsItsTokenFirstAndNeverRetriesAWrongOne) {
  jenkins.items["job/a/"].builds = {build(1)};
  jenkins.authorization = "Basic bWU6cmlnaHQ=";
  setenv("OVERRUN_TOKEN", "me:wrong", 1);
  EXPECT_THAT(box.run({"sync", server.url() + "/jenkins/job/a"}).err, HasSubstr("not accepted"));
  EXPECT_THAT(server.take_requests(), SizeIs(1));
  setenv("OVERRUN_TOKEN", "me:right", 1);
  sync("job/a/1/testReport/");
  EXPECT_THAT(box.json({"runs"}), SizeIs(1));
}

TEST(JenkinsRecordings, RealRepliesGiveTheirBuildsAndRuns) {
  SKIP_WITHOUT_SHARED_DATA();
  const Server server([](const Request& request) {
    const auto file = [](const char* name) { return read(shared_data("public") / name); };
    if (request.path() == "/job/test/api/json")
      return Reply{200, file("jenkins-job-allbuilds.json")};
    if (request.path() == "/job/test/3/testReport/api/json")
      return Reply{200, file("jenkins-testreport-plain-regression.json")};
    if (request.path().ends_with("consoleText"))
      return Reply{200, file("jenkins-console-git-failure.txt")};
    return Reply{404, file("jenkins-404-no-testreport.html")};
  });
  const Sandbox box;
  box.ok({"sync", server.url() + "/job/test/", "--to", "2022-02-21"});
  EXPECT_THAT(box.json({"builds"}).column("revision"),
              AllOf(SizeIs(5), Each(StartsWith("a5177cff"))));
  EXPECT_THAT(box.json({"runs"}).column("status"),
              UnorderedElementsAre("passed", "failed", "failed", "skipped"));
}

TEST_F(Jenkins, StagesThatRepeatTestsAreBuildsOfTheirOwn) {
  const auto report = [](const std::vector<std::pair<std::string, std::string>>& stages) {
    Names suites;
    for (const auto& [stage, result] : stages) {
      const auto plain = FakeJenkins::report({result});
      suites.push_back(fmt::format(R"({{"enclosingBlockNames":["{}","Test"],{})", stage,
                                   plain.substr(12, plain.size() - 14)));
    }
    return fmt::format(R"({{"suites":[{}]}})", join(suites, ","));
  };
  auto& builds = jenkins.items["job/a/"].builds = {build(1)};
  builds[0].report = report({{"CUDA", "t:FAILED:600"}, {"Asan", "t:FAILED:5"}});
  builds[0].console = "1/1 Test #1: t ...***Timeout 600.00 sec\n";
  sync("job/a");
  builds.insert(builds.begin(), build(2));
  builds[0].report = report({{"Asan", "t:PASSED:5"}});
  sync("job/a");
  jenkins.items["job/b/"].builds = {build(3)};
  jenkins.items["job/b/"].builds[0].report =
      report({{"Unit", "u:PASSED:1"}, {"Long", "v:PASSED:1"}});
  sync("job/b", {"--project", "a"});
  const auto runs = box.json({"runs"});
  EXPECT_THAT(runs.column("build"),
              ElementsAre("a/Test/Asan", "a/Test/CUDA", "a/Test/Asan", "b", "b"));
  EXPECT_THAT(runs.column("status"),
              ElementsAre("failed", "timeout", "passed", "passed", "passed"));

  // A first sync meets the newest night first. A later one may be the first to meet two stages.
  jenkins.items["job/c/"].builds = builds;
  sync("job/c", {"--project", "c", "--connections", "1"});
  EXPECT_THAT(box.json({"runs", "--project", "c"}).column("build"),
              ElementsAre("c/Test/Asan", "c/Test/CUDA", "c/Test/Asan"));

  // A night that breaks before any stage must not leave a build that is silent ever after.
  builds.insert(builds.begin(), build(30, {}));
  builds[0].result = "FAILURE";
  sync("job/a");
  EXPECT_THAT(box.json({"nights"}).column("build"), Contains("a"));
  builds.insert(builds.begin(), build(54));
  builds[0].report = report({{"Asan", "t:PASSED:5"}});
  sync("job/a");
  EXPECT_THAT(box.json({"nights"}).column("build"), Not(Contains("a")));
}

TEST_F(Jenkins, ALinkedMergeRequestFindsABaseThatIsNotCalledMain) {
  jenkins.items["job/m/job/develop/"].builds = {build(1, {"old:FAILED:0"})};
  auto& request = jenkins.items["job/m/job/MR-7-merge/"].builds = {build(2, {"old:FAILED:0"})};
  request[0].actions =
      R"({"revision":{"pullHash":"own"}},{"lastBuiltRevision":{"SHA1":"library"}},)";
  sync("job/m/job/develop");
  sync("job/m/job/MR-7-merge");
  EXPECT_EQ(box.json({"pulls"}).where({{"pull_request", "7"}})["verdict"].text(), "fails_in_base");
  EXPECT_THAT(box.json({"pulls", "--status", "new_failure"}), IsEmpty());
  EXPECT_THAT(box.ok({"failures", "--format", "json"}), HasSubstr("It began in the base"));
  EXPECT_EQ(box.json({"builds"}).at(1)["revision"].text(), "own");
}

TEST_F(Jenkins, FollowsRelativeRedirectsWithATokenAndDoesWithoutRefusedArtifacts) {
  auto& builds = jenkins.items["job/a/"].builds = {build(2, {}), build(1)};
  builds[0].result = "NOT_BUILT";
  builds[1].artifacts = {{"Test.xml", ""}};
  jenkins.authorization = "Basic bWU6cmlnaHQ=";
  setenv("OVERRUN_TOKEN", "me:right", 1);
  const Server front([inner = jenkins.handler()](const Request& request) {
    if (contains(request.target, "/artifact/")) return Reply{403};
    if (!request.parameter("token").empty()) return inner(request);
    return Reply{
        302,
        "",
        {{"Location", request.target + (contains(request.target, "?") ? "&" : "?") + "token=x"}}};
  });
  const auto result = box.run({"sync", front.url() + "/jenkins/job/a", "--to", "2020-03-01"});
  EXPECT_EQ(result.code, 0) << result.err;
  EXPECT_THAT(result.err, HasSubstr("refused the artifacts"));
  EXPECT_THAT(box.json({"runs"}), SizeIs(1));
  EXPECT_THAT(box.json({"builds"}).column("state"), ElementsAre("ok", "aborted"));

  // With no other source of results, the build is left for a sync that may read them.
  builds.insert(builds.begin(), build(3, {}));
  builds[0].artifacts = builds[2].artifacts;
  EXPECT_EQ(box.run({"sync", "--to", "2020-03-01"}).code, 1);
  EXPECT_THAT(box.json({"builds"}), SizeIs(2));
}

}  // namespace
}  // namespace overrun::test
