#include "support/harness.hpp"
#include "support/server.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

std::string address(const Server& server, const std::string& version, const std::string& project) {
  return server.url() + (version == "v2.6.0" ? "/cdash" : "") + "/index.php?project=" + project;
}

class Recordings : public TestWithParam<std::string> {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_SHARED_DATA();
    server.emplace(recorded_cdash(GetParam()));
  }
  Result sync(const std::string& project, const char* from = "2018-05-25",
              const char* to = "2018-05-25") {
    return box.run({"sync", address(*server, GetParam(), project), "--from", from, "--to", to});
  }

  Sandbox box;
  std::optional<Server> server;
};

TEST_P(Recordings, GiveTheSame270RunsAndWorkOffline) {
  const auto result = sync("Demo", "2018-05-23", "2018-05-27");
  ASSERT_EQ(result.code, 0) << result.err;
  server->take_requests();
  ASSERT_EQ(sync("Demo", "2018-05-23", "2018-05-27").code, 0);
  if (GetParam() != "v5.3.0") {
    EXPECT_THAT(server->take_requests(), IsEmpty());
  }
  server.reset();

  const auto runs = box.json({"runs"});
  EXPECT_THAT((std::vector{runs.count("status", "passed"), runs.count("status", "failed"),
                           runs.count("status", "timeout"), runs.count("status", "skipped")}),
              ElementsAre(150, 61, 5, 54));
  const auto builds = box.json({"builds"});
  EXPECT_EQ(builds.where({{"state", "missing"}, {"day", "2018-05-26"}})["site"].text(), "beta");
  EXPECT_EQ(builds.count("state", "build_failed") + builds.count("state", "configure_failed"), 2);
  EXPECT_EQ(builds.where({{"group", "Experimental"}})["day"].text(), "2018-05-25");
  if (GetParam() == "v5.3.0")
    return;  // its outputs and commits come through GraphQL, which is not recorded
  EXPECT_THAT(result.err, HasSubstr("no longer has it"));
  EXPECT_THAT(box.json({"cases", "--status", "interrupted", "--test", "Kernels*"}).column("case"),
              AllOf(SizeIs(5), Each("serial.sparse_spgemm_double_int_int")));
  EXPECT_EQ(box.json({"advise"}).where({{"build", "Demo-cuda-debug"}})["cause"].text(),
            "regression");
  EXPECT_THAT(box.ok({"builds", "--format", "json"}), HasSubstr("spgemm & gauss_seidel"));
}

TEST_P(Recordings, CountANightOnceWithItsOwnFiles) {
  box.ok({"import", shared_data("ctest-real/Test.xml")});
  ASSERT_EQ(sync("Demo").code, 0);
  EXPECT_THAT(box.json({"runs"}), SizeIs(75));
  box.ok({"import", shared_data("cdash-recorded") / GetParam() / "query_day25.json"});
  EXPECT_THAT(box.json({"runs"}), SizeIs(75));
}

TEST_P(Recordings, FoldSubProjects) {
  ASSERT_EQ(sync("Parts").code, 0);
  EXPECT_THAT(box.json({"runs"}), SizeIs(15));
  EXPECT_THAT(box.json({"builds"}), SizeIs(1));
}

TEST_P(Recordings, TakeTheTestingDayFromTheServer) {
  box.ok({"import", shared_data("cdash-recorded") / GetParam() / "evening_query.json"});
  const auto runs = box.json({"runs"});
  EXPECT_THAT(runs.column("started"), AllOf(SizeIs(15), Each("2018-05-25T02:00:00Z")));
  EXPECT_THAT(runs.column("day"), Each("2018-05-25"));
}

TEST_P(Recordings, NameATokenProblemAndKeepTheTokenSecret) {
  EXPECT_THAT(sync("Private").err, HasSubstr("a token is needed"));
  setenv("OVERRUN_TOKEN", "expired-token", 1);
  EXPECT_THAT(sync("Private").err,
              AllOf(HasSubstr("has expired"), Not(HasSubstr("expired-token"))));
  EXPECT_FALSE(std::filesystem::exists(box.cache()));
  unsetenv("OVERRUN_TOKEN");
  box.write(".netrc",
            "machine other password no\nmachine 127.0.0.1\n  login me password "
            "member-token\ndefault password no");
  EXPECT_EQ(sync("Private").code, 0);
  EXPECT_THAT(box.json({"runs"}), SizeIs(15));
  EXPECT_THAT(read(box.cache()), Not(HasSubstr("member-token")));
}

TEST_P(Recordings, ADayThatHasNotBegunIsNoError) {
  const auto recorded = recorded_cdash(GetParam());
  server.emplace([&](const Request& request) {
    if (request.parameter("date") != "2018-05-26") return recorded(request);
    return Reply{200, request.path().ends_with("index.php")
                          ? read(shared_data("cdash-recorded") / GetParam() / "index_future.json")
                          : R"({"builds":[]})"};
  });
  const auto result = sync("Demo", "2018-05-25", "2018-05-26");
  EXPECT_EQ(result.code, 0) << result.err;
  EXPECT_THAT(box.json({"runs"}), SizeIs(75));
}

INSTANTIATE_TEST_SUITE_P(Cdash, Recordings, Values("v2.6.0", "v3.10.2", "v4.11.0", "v5.3.0"));

}  // namespace
}  // namespace overrun::test
