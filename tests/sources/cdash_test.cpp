#include "formats/cdash.hpp"
#include "support/fake_cdash.hpp"
#include "support/harness.hpp"
#include "support/small_project.hpp"
#include "workspace/sync.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

class Cdash : public TestWithParam<std::string> {
 protected:
  Result sync(const std::string& page = "index.php?project=Demo",
              const Names& days = {"--from", "2020-03-01", "--to", "2020-03-04"}) {
    Names line{"sync", server.url() + "/cdash/" + page};
    line.insert(line.end(), days.begin(), days.end());
    return box.run(line);
  }

  Sandbox box;
  FakeCdash cdash{.version = GetParam(), .builds = small_project()};
  Server server{cdash.handler()};
};

TEST_P(Cdash, APrivateProjectGivesAdviceAndCommits) {
  cdash.token = "s3cret";
  setenv("OVERRUN_TOKEN", "s3cret", 1);
  const auto result = sync();
  ASSERT_EQ(result.code, 0) << result.err;
  const auto advice = box.json({"advise", "--build", "gnu-debug"});
  EXPECT_THAT(texts(advice.at(0)["disable"]), ElementsAre(twin("a", "int")));
  EXPECT_THAT(texts(advice[0]["links"]).at(0), StartsWith(server.url() + "/cdash/test"));
  EXPECT_THAT(box.json({"builds"}).at(0)["commits"].items(), SizeIs(3));
  EXPECT_THAT(read(box.cache()), AllOf(Not(HasSubstr("s3cret")), Not(HasSubstr("hunter2"))));
}

TEST_P(Cdash, PastedPagesSelectTheirRows) {
  const std::string one_filter = "&filtercount=1&showfilters=1&field1=";
  for (const auto& [page, runs] : std::vector<std::pair<std::string, int>>{
           {"?project=Demo&date=2020-03-02#note", 9},
           {"index.php?project=Demo&amp;begin=2020-03-02&amp;end=2020-03-03", 18},
           {"index.php?project=Demo&date=2020-03-02" + one_filter +
                "buildname/string&compare1=63&value1=debug",
            6},
           {"index.php?project=Demo" + one_filter + "buildstarttime&compare1=83&value1=2020-03-03",
            18},
           {"queryTests.php?project=Demo&date=2020-03-02" + one_filter +
                "status&compare1=61&value1=failed",
            4},
           {"queryTests.php?project=Demo" + one_filter +
                "buildstarttime&compare1=83&value1=2020-03-04",
            9},
           {"queryTests.php?project=Demo&date=2020-03-02&filtercombine=or&filtercombine=and&"
            "filtercount=2&field1=buildname&compare1=61&value1=gnu-opt"
            "&field2=block&field2count=2&field2field1=testname&field2compare1=61&field2value1="
            "quick&field2field2=time&field2compare2=43&field2value2=9",
            2},
           {"testSummary.php?project=7&name=slow&date=2020-03-01", 3},
           {"sites/1?project=7&date=2020-03-01", 9},
           {"viewBuildGroup.php?project=Demo&date=2020-03-02" + one_filter +
                "buildname&compare1=63&value1=debug",
            6},
           {"index.php?project=Demo&parentid=4" + one_filter +
                "buildstarttime&compare1=83&value1=2020-03-01",
            3},
           {"viewTest.php?buildid=4" + one_filter + "subproject&compare1=61&value1=Part", 3},
           {"builds/4/tests?filters={}", 3},
           {"buildSummary.php?buildid=4", 3},
           {"builds/4/tests", 3},
           {R"(builds/4/tests?filters={"all":[{"eq":{"status":"FAILED"}}]})", 2},
           {R"(builds/4/tests?filters={"any":[{"eq":{"name":"quick"}},{"gt":{"runningTime":9}}]})",
            2},
           {"viewTest.php?onlyfailed&buildid=4", 2},
           {GetParam() == "2.6.0" ? "testDetails.php?test=400000&build=4"
                                  : "tests/400000?graph=time",
            1}}) {
    std::filesystem::remove(box.cache());
    const auto result = sync(page, {});
    EXPECT_EQ(result.code, 0) << page << result.err;
    EXPECT_THAT(box.json({"runs"}), SizeIs(runs)) << page;
  }
}

TEST_P(Cdash, ALinkToABuildLeavesOutItsNamesakeOfThatDay) {
  cdash.builds.push_back(cdash.builds[3]);
  cdash.builds.back().started += std::chrono::hours(5);
  ASSERT_EQ(sync("builds/13", {}).code, 0);
  EXPECT_THAT(box.json({"builds"}).column("started"), ElementsAre("2020-03-02T12:00:00Z"));
}

TEST_P(Cdash, AFilteredSyncDoesNotPassForAWholeOne) {
  ASSERT_EQ(
      sync("queryTests.php?project=Demo&filtercount=1&field1=status&compare1=61&value1=failed")
          .code,
      0);
  EXPECT_THAT(box.json({"builds"}).column("complete"), Each("false"));
  ASSERT_EQ(sync().code, 0);
  EXPECT_THAT(box.json({"runs"}), SizeIs(36));
}

TEST_P(Cdash, ADayTooLargeIsSplitByBuild) {
  cdash.most_rows = 5;
  ASSERT_EQ(sync().code, 0);
  EXPECT_THAT(box.json({"runs"}), SizeIs(36));
  EXPECT_THAT(box.json({"builds"}).column("complete"), Each("true"));
}

TEST_P(Cdash, AsksAgainOnlyForWhatMayChangeAndKeepsPurgedBuilds) {
  cdash.end_on(day_of(now() - std::chrono::hours(4)));
  ASSERT_EQ(sync("index.php?project=Demo", {}).code, 0);
  server.take_requests();
  cdash.builds.back().runs.push_back({.test = "late", .seconds = 1});
  cdash.builds[9].day = Day{};  // purged
  box.ok({"sync"});
  EXPECT_THAT(server.take_requests().size(), AllOf(Ge(2U), Le(6U)));
  EXPECT_THAT(box.json({"runs"}), SizeIs(37));
}

TEST_P(Cdash, KeepsToTheBudgetWithTheLatestTimeoutFirst) {
  ASSERT_EQ(
      sync("index.php?project=Demo", {"--to", "2020-03-04", "--days", "4", "--outputs", "1"}).code,
      0);
  EXPECT_THAT(box.json({"cases"}).column("day"), AllOf(Not(IsEmpty()), Each("2020-03-04")));
  EXPECT_THAT(box.json({"cases"}).column("build"), Each("gnu-debug"));
}

TEST_P(Cdash, ALargeProjectGivesAdviceBeforeTheBulkAndCanBeCancelled) {
  Workspace workspace({box.cache()});
  bool bulk = false;
  const Observer observer{
      .progress =
          [&](const Progress& progress) { bulk |= progress.phase == "Fetching builds and tests"; },
      .cancelled = [&] { return bulk; }};
  EXPECT_THROW(
      sync_source(workspace, {.url = FakeCdash::dashboard(server)},
                  {.days = {4, std::nullopt, day("2020-03-04")}, .large_day = 5}, observer),
      Cancelled);
  EXPECT_EQ(box.json({"runs"}).count("test", "quick"), 0);
  EXPECT_EQ(box.json({"advise"}).at(0)["action"].text(), "disable");
}

TEST_P(Cdash, ATestingDayThatHasNotBegunIsEmptyAndAskedForAgain) {
  const auto today = day_of(now());
  cdash.end_on(today - Days(1));
  cdash.day_start = now() - today + std::chrono::hours(1);
  for (auto& build : cdash.builds) build.started = build.day + cdash.day_start;
  const auto result = sync("index.php?project=Demo", {});
  ASSERT_EQ(result.code, 0) << result.err;
  EXPECT_THAT(box.json({"runs"}), SizeIs(36));
  server.take_requests();
  box.ok({"sync"});
  EXPECT_THAT(server.take_requests(),
              Contains(Field(&Request::target, HasSubstr(day_text(today)))));
}

TEST_P(Cdash, AnOutputIsGoneOnlyIfTheProjectWasReadable) {
  ASSERT_EQ(
      sync("index.php?project=Demo", {"--to", "2020-03-04", "--days", "4", "--outputs", "0"}).code,
      0);
  auto builds = std::exchange(cdash.builds, {});  // all that is asked for now is "not found"
  EXPECT_THAT(sync().err, HasSubstr("a token is needed"));
  cdash.builds = std::move(builds);
  ASSERT_EQ(sync().code, 0);
  EXPECT_THAT(box.json({"cases"}), Not(IsEmpty()));
}

TEST_P(Cdash, CommitsComeFromALaterBuildIfTheFirstIsAFreshClone) {
  for (auto& build : cdash.builds) {
    if (build.build != "gnu-opt") build.commits.clear();
  }
  const auto late = cdash.builds.back();
  cdash.builds.pop_back();
  cdash.end_on(day_of(now() - std::chrono::hours(4)));
  ASSERT_EQ(sync("index.php?project=Demo", {}).code, 0);
  EXPECT_THAT(box.json({"builds"}).front()["commits"].items(), SizeIs(3));
  EXPECT_THAT(box.json({"builds"}).back()["commits"].items(), IsEmpty());

  cdash.builds.push_back(cdash.builds.back());
  cdash.builds.back().build = late.build;
  cdash.builds.back().commits = late.commits;
  box.ok({"sync"});
  EXPECT_THAT(box.json({"builds"}).back()["commits"].items(), SizeIs(3));
}

TEST_P(Cdash, PrivateLinksAskForAToken) {
  cdash.token = "s3cret";
  for (const auto* page : {"builds/4", "projects/7", "tests/400000"})
    EXPECT_THAT(sync(page, {}).err, HasSubstr("a token is needed")) << page;
}

INSTANTIATE_TEST_SUITE_P(StandIn, Cdash, Values("2.6.0", "3.10.2", "4.11.0", "5.2.0", "5.3.0"));

TEST(Cdash5, TurnsToGraphqlAtOnceAndAsksForNoAttachments) {
  FakeCdash cdash{.version = "5.0.0", .builds = small_project(1)};
  Server server(cdash.handler());
  const Sandbox box;
  box.ok({"sync", FakeCdash::dashboard(server), "--to", "2020-03-01", "--days", "1"});
  EXPECT_THAT(box.json({"cases"}), Not(IsEmpty()));
  const auto requests = server.take_requests();
  EXPECT_THAT(requests, Contains(Field(&Request::target, HasSubstr("testDetails"))).Times(1));
  EXPECT_THAT(requests, Contains(Field(&Request::body, HasSubstr("testMeasurements(filters"))));
  EXPECT_THAT(box.run({"sync", server.url() + "/cdash/tests/100000"}).err,
              HasSubstr("paste that of its build"));
  EXPECT_THAT(server.take_requests(), SizeIs(2));
}

TEST(Cdash5, RealRepliesGiveTheirStatusesAndCommits) {
  SKIP_WITHOUT_SHARED_DATA();
  const auto file = [](const std::string& name) {
    return shared_data("server-replies/cdash") / (name + ".json");
  };
  const Sandbox box;
  box.ok({"import", file("v5.3.0_query_custom_details")});
  EXPECT_THAT(box.json({"runs", "--test", "details"}).column("status"),
              ElementsAre("failed", "failed"));
  EXPECT_THAT(box.json({"runs", "--test", "details_hang"}).column("status"),
              ElementsAre("timeout", "timeout"));
  EXPECT_TRUE(call_is_retired({500, read(file("v5.1.0_testDetails"))}));
  EXPECT_TRUE(graphql_lacks_build({200, read(file("v5.3.0_graphql_build_unauthorized"))}));

  const JsonDocument reply(read(file("v5.3.0_graphql_commits_local_change")));
  std::vector<Commit> commits;
  for (const auto& edge :
       reply.root()["data"]["build"]["updateStep"]["updateFiles"]["edges"].items())
    cdash::add_graphql_commit(edge["node"], commits);
  EXPECT_THAT(commits, ElementsAre(Field(&Commit::id, StartsWith("fa732f"))));
}

}  // namespace
}  // namespace overrun::test
