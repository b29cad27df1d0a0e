// Made-up replies of CDash, for what the stand-in server does not send.
#include "formats/cdash.hpp"
#include "sample/test_xml_writer.hpp"
#include "sources/cdash/cdash_api.hpp"
#include "support/fake_cdash.hpp"
#include "support/harness.hpp"
#include "support/small_project.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

/// The testing day 2020-03-01 starts the evening before, at 18:00 local time or 01:00 UTC.
class CdashReplies : public Test {
 protected:
  static std::string reply_with(const std::string& fields) {
    return fmt::format(R"({{"version":"3.10.2","projectname":"Demo","date":"2020-03-01",
"unixtimestamp":1583024400,"startdate":"Saturday, February 29 2020 18:00:00 MST",{}}})",
                       fields);
  }
  static std::string index_reply(const std::string& builds) {
    return reply_with(fmt::format(R"("buildgroups":[{{"name":"Nightly","builds":[{}]}}])", builds));
  }
  static std::string query_reply(const Names& rows) {
    return reply_with(fmt::format(R"("builds":[{}])", join(rows, ",")));
  }
  /// The build `gnu`, which starts at 02:00 UTC.
  static std::string build_row(const std::string& fields) {
    return fmt::format(
        R"({{"id":1,"site":"node","buildname":"gnu","builddatefull":1583028000,"timefull":900,{}}})",
        fields);
  }
  static std::string test_row(const std::string& name, const std::string& status,
                              const std::string& details = "Completed", int build_id = 1) {
    return fmt::format(R"({{"testname":"{}","status":"{}","details":"{}\n","time":5,"site":"node",
"buildName":"gnu","buildstarttime":"2020-02-29T19:00:00 MST","buildSummaryLink":"build/{}"}})",
                       name, status, details, build_id);
  }
  void import_reply(const std::string& reply) const {
    box.ok({"import", box.write("reply.json", reply)});
  }
  Result sync_from(const Server& server) const {
    return box.run(
        {"sync", FakeCdash::dashboard(server), "--from", "2020-03-01", "--to", "2020-03-01"});
  }

  Sandbox box;
};

TEST_F(CdashReplies, OnlyTheLastWordOfTheDetailsTellsATimeout) {
  import_reply(query_reply(
      {test_row("a", "Passed"), test_row("b", "Failed", "Timeout of a lock (Failed)"),
       test_row("c", "Failed", "Still baking (Timeout)"), test_row("d", "Not Run", "Disabled")}));
  EXPECT_THAT(box.json({"runs"}).column("status"),
              ElementsAre("passed", "failed", "timeout", "skipped"));
}

TEST_F(CdashReplies, AnEveningInLocalTimeBelongsToTheNextTestingDay) {
  import_reply(query_reply({test_row("a", "Passed")}));
  const auto runs = box.json({"runs"});
  EXPECT_THAT(runs.column("started"), ElementsAre("2020-03-01T02:00:00Z"));
  EXPECT_THAT(runs.column("day"), ElementsAre("2020-03-01"));
}

TEST_F(CdashReplies, ABuildAfterMidnightCanBelongToTheDayBefore) {
  import_reply(query_reply({replace_all(test_row("a", "Passed"), "02-29T19:00", "03-01T17:30")}));
  const auto runs = box.json({"runs"});
  EXPECT_THAT(runs.column("started"), ElementsAre("2020-03-02T00:30:00Z"));
  EXPECT_THAT(runs.column("day"), ElementsAre("2020-03-01"));
}

TEST_F(CdashReplies, AnIndexGivesBrokenAndMissingBuilds) {
  import_reply(index_reply(R"(
{"id":1,"site":"node","buildname":"a","builddatefull":1583028000,"configure":{"error":1}},
{"id":2,"site":"node","buildname":"b","builddatefull":1583028000,"compilation":{"error":4}},
{"id":3,"site":"node","buildname":"c","builddatefull":1583028000,"compilation":{"error":0}},
{"site":"attic","buildname":"d","expectedandmissing":1})"));
  const auto builds = box.json({"builds"});
  EXPECT_THAT(builds.column("group"), AllOf(SizeIs(4), Each("Nightly")));
  EXPECT_EQ(builds.where({{"build", "a"}})["state"].text(), "configure_failed");
  EXPECT_EQ(builds.where({{"build", "b"}})["state"].text(), "build_failed");
  EXPECT_EQ(builds.where({{"build", "c"}})["state"].text(), "ok");
  EXPECT_EQ(builds.where({{"build", "d"}, {"site", "attic"}})["state"].text(), "missing");
}

TEST_F(CdashReplies, ThatOverlapGiveTheSameCacheInAnyOrder) {
  Names replies{
      index_reply(build_row(R"("test":{"pass":1,"fail":1})")),
      query_reply({test_row("a", "Passed"), test_row("b", "Failed")}),
      reply_with(fmt::format(
          R"("filterdata":{{"filters":[{{"field":"status","value":"failed"}}]}},"builds":[{}])",
          test_row("b", "Failed")))};
  for (const auto& reply : replies) import_reply(reply);
  EXPECT_THAT(box.json({"builds"}), SizeIs(1));
  EXPECT_THAT(box.json({"runs"}), SizeIs(2));
  const auto once = box.dump();
  std::ranges::sort(replies);
  do {
    const Sandbox other;
    for (int round = 0; round < 2; ++round) {
      for (const auto& reply : replies) other.ok({"import", other.write("reply.json", reply)});
    }
    EXPECT_EQ(other.dump(), once);
  } while (std::ranges::next_permutation(replies).found);
}

TEST_F(CdashReplies, SubProjectsFoldIntoTheirParent) {
  const Server server([](const Request& request) {
    if (request.path().ends_with("/index.php"))
      return Reply{200, index_reply(build_row(R"("numchildren":2,"test":{"pass":2})"))};
    return Reply{200, query_reply({test_row("a", "Passed", "Completed", 2),
                                   test_row("b", "Passed", "Completed", 3)})};
  });
  const auto result = sync_from(server);
  ASSERT_EQ(result.code, 0) << result.err;
  EXPECT_THAT(box.json({"builds"}).column("complete"), ElementsAre("true"));
  EXPECT_THAT(box.json({"runs"}).column("test"), ElementsAre("a", "b"));
}

TEST_F(CdashReplies, ANightCountsOnceWithItsOwnFileAndIsNotAskedForAgain) {
  FakeCdash cdash{.builds = small_project(1)};
  Server server(cdash.handler());
  box.ok({"import", box.write("Test.xml", write_test_xml(cdash.builds[0]))});
  ASSERT_EQ(sync_from(server).code, 0);
  EXPECT_THAT(box.json({"runs"}), SizeIs(9));

  const auto saved = cdash.handler()({.target = "/cdash/api/v1/queryTests.php",
                                      .parameters = {{"project", "Demo"}, {"date", "2020-03-01"}}});
  import_reply(saved.body);
  EXPECT_THAT(box.json({"runs"}), SizeIs(9));

  server.take_requests();
  ASSERT_EQ(sync_from(server).code, 0);
  EXPECT_THAT(server.take_requests(), IsEmpty());
}

TEST_F(CdashReplies, APurgedOutputIsNoError) {
  FakeCdash cdash{.builds = {small_project(1).front()}};
  cdash.builds[0].runs[0].output.reset();
  const Server server(cdash.handler());
  const auto result = sync_from(server);
  EXPECT_EQ(result.code, 0);
  EXPECT_THAT(result.err, HasSubstr("no longer has it"));
  EXPECT_EQ(box.json({"runs"}).count("status", "timeout"), 1);
}

TEST_F(CdashReplies, AWrongTokenIsNotShownAndNetrcGivesTheRightOne) {
  FakeCdash cdash{.builds = small_project(1), .token = "right-word"};
  const Server server(cdash.handler());
  setenv("OVERRUN_TOKEN", "wrong-word", 1);
  const auto refused = sync_from(server);
  unsetenv("OVERRUN_TOKEN");
  EXPECT_EQ(refused.code, 1);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("not accepted"), Not(HasSubstr("wrong-word"))));
  EXPECT_FALSE(std::filesystem::exists(box.cache()));

  box.write(".netrc",
            "machine elsewhere password first\nmachine 127.0.0.1\n password right-word\n"
            "default password last\n");
  ASSERT_EQ(sync_from(server).code, 0);
  EXPECT_THAT(box.json({"runs"}), SizeIs(9));
  EXPECT_THAT(read(box.cache()), Not(HasSubstr("right-word")));
}

TEST_F(CdashReplies, ACommitIsListedOnceAndUnescaped) {
  const JsonDocument reply(R"({"updategroups":[{"directories":[{"files":[
{"revision":"abc","log":"Salt &amp;amp; pepper"},{"revision":"abc","log":"Salt &amp;amp; pepper"}]}]}]})");
  EXPECT_THAT(cdash::read_commits(reply.root()),
              ElementsAre(Field(&Commit::message, "Salt & pepper")));
}

TEST_F(CdashReplies, ALocalChangeIsNoCommit) {
  const JsonRows files(R"([{"revision":"-1","log":null},{"revision":"abc","log":"Stir"}])");
  std::vector<Commit> commits;
  for (const auto& file : files) cdash::add_graphql_commit(file, commits);
  EXPECT_THAT(commits, ElementsAre(Field(&Commit::id, "abc")));
}

TEST_F(CdashReplies, ARetiredCallAndAHiddenBuildAreToldFromOtherErrors) {
  EXPECT_TRUE(call_is_retired({500, R"({"error":"no fileid"})"}));
  EXPECT_FALSE(call_is_retired({500, R"({"error":"no memory"})"}));
  EXPECT_TRUE(
      graphql_lacks_build({200, R"({"errors":[{"message":"This action is unauthorized."}]})"}));
  EXPECT_FALSE(graphql_lacks_build({200, R"({"errors":[{"message":"Bad query."}]})"}));
}

}  // namespace
}  // namespace overrun::test
