#include "sources/github/github_link.hpp"
#include "sources/server_kind.hpp"
#include "support/fake_forge.hpp"
#include "support/harness.hpp"
#include "workspace/sync.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

/// For `github` and `gitlab`.
class Hosted : public TestWithParam<std::string> {
 protected:
  Hosted() { forge.storage = storage.url(); }

  static bool is_github() { return GetParam() == "github"; }
  static std::string build_of(const std::string& job) { return is_github() ? "ci/" + job : job; }

  static std::string log_of(const std::string& result) {
    return "2020-03-01T05:00:00.1Z Test project /b\n2020-03-01T05:00:01.1Z 1/1 Test #1: t ..." +
           result + " sec\n2020-03-01T05:00:02.1Z 100% tests passed\n";
  }

  /// One pipeline with the matrix jobs `test (gcc)` and `test (cuda)`, and `lint`.
  FakeForge::Pipeline& add_night(int night) {
    const auto start = day("2020-03-01") + std::chrono::hours(24 * night + 5);
    const int id = 100 * (night + 1);
    return *forge.pipelines.insert(
        forge.pipelines.begin(),
        {.id = id,
         .created = start,
         .revision = fmt::format("rev{}", night),
         .jobs = {{id + 1, "test (gcc)", start, "success", log_of("   Passed 5.00")},
                  {id + 2, "test (cuda)", start, "failure", log_of("***Timeout 600.00")},
                  {id + 3, "lint", start, "failure", "error: too long\n"}}});
  }

  std::string zip(const std::string& junit_cases) const {
    box.write("results/junit.xml", "<testsuite>" + junit_cases + "</testsuite>");
    box.shell("cmake -E tar cf a.zip --format=zip results");
    return read(box / "a.zip");
  }

  std::string address() const { return server.url() + forge.root + "/team/solver"; }
  Result sync(const std::string& page = "") const {
    return box.run({"sync", address() + page, "--from", "2020-03-01", "--to", "2020-03-09"});
  }

  Sandbox box;
  FakeForge forge;
  std::function<std::optional<Reply>(const Request&)> intercept = [](const Request&) {
    return std::nullopt;
  };
  Server storage{forge.files()};
  Server server{
      [this, inner = is_github() ? forge.github() : forge.gitlab()](const Request& request) {
        const auto reply = intercept(request);
        return reply ? *reply : inner(request);
      }};
};

TEST_P(Hosted, EachJobOfAMatrixIsABuildWithItsCommitsAndLink) {
  for (int night = 0; night < 5; ++night) add_night(night);
  const auto result = sync();
  ASSERT_EQ(result.code, 0) << result.err;
  const auto builds = box.json({"builds"});
  EXPECT_THAT(builds, SizeIs(10));
  EXPECT_THAT(builds.column("project"), Each("solver"));
  const auto last = builds.where({{"build", build_of("test (cuda)")}, {"day", "2020-03-05"}});
  EXPECT_EQ(last["revision"].text(), "rev4");
  EXPECT_THAT(last["commits"].items(), SizeIs(2));
  EXPECT_EQ(last["url"].text(),
            address() + (is_github() ? "/actions/runs/500/job/502" : "/-/jobs/502"));
  EXPECT_THAT(box.json({"advise"}).column("build"), ElementsAre(build_of("test (cuda)")));

  server.take_requests();
  storage.take_requests();
  box.ok({"sync", "--from", "2020-03-01", "--to", "2020-03-09"});
  EXPECT_THAT(server.take_requests(), Each(Field(&Request::target, Not(HasSubstr("jobs")))));
  EXPECT_THAT(storage.take_requests(), IsEmpty());
}

TEST_P(Hosted, ATokenIsAskedForAndNeverFollowsARedirect) {
  add_night(0).jobs[0].artifacts = {{7, "results-gcc", zip("")}};
  forge.token = "s3cret";
  EXPECT_THAT(sync().err, HasSubstr("a token is needed"));
  setenv("OVERRUN_TOKEN", "s3cret", 1);
  EXPECT_EQ(sync().code, 0);
  EXPECT_THAT(
      storage.take_requests(),
      AllOf(SizeIs(4), Each(Field(&Request::headers, Not(Contains(Key("Authorization")))))));
  EXPECT_THAT(read(box.cache()), Not(HasSubstr("s3cret")));
}

TEST_P(Hosted, ArtifactsAddTheOutputAndStandInForAnExpiredLog) {
  auto& jobs = add_night(0).jobs;
  jobs[0].artifacts = {{7, "results-gcc",
                        zip("<testcase name='t' time='5.001'><system-out>[ RUN      ] A.x\n[       "
                            "OK ] A.x (5 ms)\n</system-out></testcase>")}};
  jobs[1].artifacts = {{8, "results-cuda", zip("<testcase name='only' time='9'/>")}};
  jobs[1].log.reset();
  const auto result = sync();
  EXPECT_EQ(result.code, 0);
  EXPECT_THAT(result.err, HasSubstr("logs have expired"));
  EXPECT_THAT(box.json({"runs"}).column("test"), UnorderedElementsAre("t", "only"));
  EXPECT_THAT(box.json({"cases"}).column("build"), ElementsAre(build_of("test (gcc)")));
}

TEST_P(Hosted, ARerunIsAnotherRunAndARunningJobIsFetchedLater) {
  auto& pipeline = add_night(0);
  pipeline.jobs[0].outcome = "running";
  sync();
  EXPECT_THAT(box.json({"runs"}).column("status"), ElementsAre("timeout"));
  pipeline.jobs[0].outcome = "success";
  sync();
  pipeline.attempt = 2;
  pipeline.jobs[1].is_retried = true;
  pipeline.jobs.push_back({104, "test (cuda)", pipeline.created + std::chrono::hours(1), "success",
                           log_of("   Passed 500.00")});
  if (is_github()) {
    pipeline.jobs.push_back(pipeline.jobs[0]);
    pipeline.jobs.back().id = 105;
  }
  sync();
  EXPECT_THAT(box.json({"runs"}).column("seconds"), UnorderedElementsAre("5", "600", "500"));
}

TEST_P(Hosted, PullRequestsAndOtherBranchesStayOutOfTheHistory) {
  add_night(0);
  add_night(1).pull_request = 12;
  auto& from_fork = add_night(2);
  from_fork.pull_request = 13;
  from_fork.is_from_a_fork = true;
  add_night(3).branch = "topic";
  sync();
  EXPECT_THAT(box.json({"runs", "--status", "timeout"}).column("pull_request"),
              ElementsAre("", "12", "13", "topic"));
  EXPECT_THAT(box.json({"pulls"}).column("verdict"), Contains("fails_in_base").Times(3));
}

TEST_P(Hosted, AJobThatBreaksBeforeItsTestsIsABrokenNight) {
  add_night(0);
  auto& jobs = add_night(1).jobs;
  jobs[0].outcome = "failure";
  jobs[0].log = "a.cpp:1: error: no such type\n##[error]Process completed with exit code 2.\n";
  jobs[1].outcome = "timeout";
  jobs[1].log = "compiling\n";
  sync();
  const auto builds = box.json({"builds"});
  EXPECT_THAT(builds.column("state"),
              UnorderedElementsAre("ok", "ok", "job_failed", "job_timeout"));
  EXPECT_THAT(builds.where({{"state", "job_failed"}})["note"].text(), HasSubstr("no such type"));
}

TEST_P(Hosted, ALinkToOneJobOrPipelineTakesOnlyThatAndIsNotSaved) {
  add_night(0);
  add_night(1);
  box.ok({"sync", address() + (is_github() ? "/actions/runs/100/job/102" : "/-/jobs/102")});
  EXPECT_THAT(box.json({"runs"}).column("status"), ElementsAre("timeout"));
  box.ok({"sync", address() + (is_github() ? "/actions/runs/100" : "/-/pipelines/100")});
  EXPECT_THAT(box.json({"runs"}), SizeIs(2));
  EXPECT_THAT(box.json({"sources"}), IsEmpty());
}

TEST_P(Hosted, WaitsOutAShortRateLimitAndResumesAfterALongOne) {
  for (int night = 0; night < 3; ++night) add_night(night);
  int logs = 0;
  intercept = [&](const Request& request) -> std::optional<Reply> {
    if (!request.target.ends_with("/logs") && !request.target.ends_with("/trace"))
      return std::nullopt;
    if (++logs != 1 && logs != 6) return std::nullopt;
    const std::string prefix = is_github() ? "X-RateLimit-" : "RateLimit-";
    const auto reset = epoch_seconds(now()) + (logs == 1 ? 0 : 3000);
    return Reply{is_github() ? 403 : 429,
                 "{}",
                 {{prefix + "Remaining", "0"}, {prefix + "Reset", std::to_string(reset)}}};
  };
  const auto result = box.run({"sync", address(), "--to", "2020-03-09", "--connections", "1"});
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.err, HasSubstr("rate limit"));
  EXPECT_THAT(box.json({"runs"}), SizeIs(AllOf(Gt(0U), Lt(6U))));
  box.ok({"sync", "--to", "2020-03-09"});
  EXPECT_THAT(box.json({"runs"}), SizeIs(6));
}

TEST_P(Hosted, WhatIsRefusedIsAskedForAgainAndStopsNothingElse) {
  auto& jobs = add_night(0).jobs;
  jobs[0].artifacts = {{7, "results-gcc", zip("<testcase name='late' time='9'/>")}};
  intercept = [](const Request& request) -> std::optional<Reply> {
    const auto path = request.path();
    if (contains(path, "/102/") || path.ends_with("/zip") || path.ends_with("101/artifacts"))
      return Reply{403, "{}"};
    return std::nullopt;
  };
  EXPECT_THAT(sync().err, AllOf(HasSubstr("refused 1 log"), HasSubstr("Artifacts were refused")));
  EXPECT_THAT(box.json({"runs"}), SizeIs(1));
  intercept = [](const Request&) { return std::nullopt; };
  sync();
  EXPECT_THAT(box.json({"runs"}).column("seconds"), UnorderedElementsAre("5", "9", "600"));
}

TEST_P(Hosted, AnArtifactNeitherOverrulesTheLogNorBringsAnOlderNight) {
  auto& jobs = add_night(0).jobs;
  jobs[0].artifacts = {
      {7, "results-gcc", zip("<testcase name='t' time='5'><failure/></testcase>")}};
  jobs[1].artifacts = {
      {8, "results-cuda",
       zip("<testsuite timestamp='2020-02-01T00:00:00'><testcase name='old'/></testsuite>")}};
  sync();
  EXPECT_THAT(box.json({"runs"}).column("status"), UnorderedElementsAre("passed", "timeout"));
}

TEST_P(Hosted, ABranchInTheAddressHasAHistoryOfItsOwnWhateverCameBefore) {
  add_night(0).branch = "next";
  sync();
  sync(is_github() ? "/actions?query=branch:next" : "/-/pipelines?ref=next");
  EXPECT_THAT(box.json({"advise"}).column("build"), ElementsAre(build_of("test (cuda)@next")));
}

TEST_P(Hosted, ACancelledOrFaultySyncLosesNothing) {
  for (int night = 0; night < 4; ++night) add_night(night);
  {
    Workspace workspace({box.cache()});
    int stored = 0;
    const Observer observer{.stored = [&] { ++stored; }, .cancelled = [&] { return stored > 1; }};
    EXPECT_THROW(
        sync_source(workspace, {.url = address()},
                    {.days = {.to = day("2020-03-09")}, .http = {.connections = 1}}, observer),
        Cancelled);
  }
  server.set_fault_rate(0.15);
  storage.set_fault_rate(0.15);
  EXPECT_EQ(sync().code, 0);
  EXPECT_THAT(box.json({"runs"}), SizeIs(8));
}

INSTANTIATE_TEST_SUITE_P(StandIn, Hosted, Values("github", "gitlab"),
                         [](const auto& one) { return one.param; });

class HostedOnGithub : public Hosted {};
INSTANTIATE_TEST_SUITE_P(StandIn, HostedOnGithub, Values("github"));

TEST_P(HostedOnGithub, ASearchWithTooManyRunsIsSplitByDay) {
  add_night(0);
  add_night(7);
  intercept = [](const Request& request) -> std::optional<Reply> {
    if (request.parameter("created") != "2020-03-01..2020-03-09") return std::nullopt;
    return Reply{200, R"({"total_count":1001,"workflow_runs":[]})"};
  };
  EXPECT_EQ(sync("/actions/workflows/ci.yml").code, 0);
  EXPECT_THAT(box.json({"runs"}), SizeIs(4));
  EXPECT_THAT(sync("/actions/workflows/other.yml").err, HasSubstr("no such workflow"));
}

TEST_P(HostedOnGithub, AnArtifactGoesToTheJobThatNamesItAndToNoneInDoubt) {
  auto& jobs = add_night(0).jobs;
  jobs[0].artifacts = {{7, "results-cuda", zip("<testcase name='named' time='1'/>")},
                       {8, "results", zip("<testcase name='doubtful' time='1'/>")}};
  *jobs[0].log +=
      "Artifact results-cuda has been successfully uploaded! Final size is 1 bytes. Artifact ID is "
      "7\n";
  *jobs[1].log += "Artifact ID is 9\n";
  jobs[1].artifacts = {{9, "program", zip("")}};
  EXPECT_THAT(sync().err, HasSubstr("The artifact results was left out"));
  EXPECT_THAT(box.json({"runs", "--test", "named"}).column("build"), ElementsAre("ci/test (gcc)"));
  EXPECT_THAT(box.json({"runs"}), SizeIs(3));
}

TEST_P(HostedOnGithub, ASharedOrMergedArtifactAddsNoTests) {
  auto& run = add_night(0);
  run.jobs[0].artifacts = {{7, "results", zip("<testcase name='whose' time='1'/>")}};
  for (auto& job : run.jobs) *job.log += "Artifact results has been successfully uploaded!\n";
  run.jobs.push_back({104,
                      "merge",
                      run.created + std::chrono::hours(1),
                      "success",
                      "Artifact ID is 8\n",
                      {{8, "all", zip("<testcase name='t' time='5'/>")}}});
  sync();
  EXPECT_THAT(box.json({"runs"}), SizeIs(2));
}

TEST_P(HostedOnGithub, OnlyAnAnnotationTellsATimeLimitFromACancel) {
  auto& jobs = add_night(0).jobs;
  jobs[0].outcome = "cancelled";
  jobs[1].outcome = "cancelled";
  intercept = [](const Request& request) -> std::optional<Reply> {
    if (!contains(request.target, "/check-runs/102/annotations")) return std::nullopt;
    return Reply{200,
                 R"([{"message":"The job has exceeded the maximum execution time of 6h0m0s"}])"};
  };
  sync();
  EXPECT_THAT(box.json({"builds"}).column("state"), UnorderedElementsAre("aborted", "job_timeout"));
}

class HostedOnGitlab : public Hosted {};
INSTANTIATE_TEST_SUITE_P(StandIn, HostedOnGitlab, Values("gitlab"));

TEST_P(HostedOnGitlab, ReadsChildPipelinesAndTestReportsBelowAPath) {
  forge.root = "/gitlab";
  add_night(0).jobs.clear();
  auto& child = add_night(1);
  child.parent = 100;
  child.jobs[0].log = "quiet\n";
  child.jobs[0].junit_cases =
      R"([{"status":"failed","name":"u","classname":"u","execution_time":7,"system_output":"Timeout"}])";
  sync("/-/jobs/202");
  EXPECT_THAT(box.json({"runs"}).column("build"), ElementsAre("machine/test (cuda)"));
  ASSERT_EQ(sync().code, 0);
  const auto runs = box.json({"runs"});
  EXPECT_THAT(runs.column("build"),
              UnorderedElementsAre("machine/test (gcc)", "machine/test (cuda)"));
  EXPECT_THAT(runs.column("status"), Each("timeout"));
}

TEST(HostedAddresses, TellTheKindOfServer) {
  const std::vector<std::pair<std::string, std::optional<ServerKind>>> kinds{
      {"github.com/kokkos/kokkos-kernels.git", ServerKind::github},
      {"github.com/a/projects/pull/3", ServerKind::github},
      {"git.example.org/a/b/actions/runs/1/job/2", ServerKind::github},
      {"gitlab.com/ginkgo-project/ginkgo-public-ci", ServerKind::gitlab},
      {"example.org/gitlab/a/b/-/jobs/5", ServerKind::gitlab},
      {"example.org/jenkins/job/actions/", ServerKind::jenkins},
      {"example.org/jenkins", ServerKind::jenkins},
      {"example.org/cdash/builds/4", ServerKind::cdash},
      {"example.org/a/b", std::nullopt}};
  for (const auto& [address, kind] : kinds)
    EXPECT_EQ(kind_by_address(parse_url("https://" + address)), kind) << address;
  const auto link = read_github_link(parse_url(
      "https://github.com/a/b/actions/workflows/ci.yml?query=branch%3Adev+event%3Aschedule"));
  EXPECT_THAT((Names{link->api_root, link->workflow, link->branch, link->event}),
              ElementsAre("https://api.github.com/repos/a/b", "ci.yml", "dev", "schedule"));
}

}  // namespace
}  // namespace overrun::test
