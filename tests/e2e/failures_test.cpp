#include <gmock/gmock.h>
#include "sample/test_xml_writer.hpp"
#include "support/harness.hpp"
#include "support/simulation.hpp"

namespace overrun::test {
namespace {

using namespace testing;

class SampleCases : public Test {
 protected:
  SampleCases() { box.ok({"sample"}); }
  JsonRows failures(const std::string& project) const {
    return box.json({"failures", "--project", project});
  }

  Sandbox box;
};

TEST_F(SampleCases, TheUpdateThatBrokeCuda8) {
  const auto rows =
      box.json({"failures", "--project", "Trilinos", "--to", "2018-05-28", "--status", "new"});
  const auto tests = rows.column("test");
  EXPECT_THAT(std::set(tests.begin(), tests.end()), SizeIs(11));
  EXPECT_THAT(rows.column("first_bad"), Each("2018-05-26"));
  const auto panzer = rows.where({{"signature", "cudaErrorIllegalAddress"}});
  EXPECT_EQ(rows.count("group", panzer["group"].text()), 16);
  EXPECT_THAT(panzer["commits"].items(), SizeIs(2));
  EXPECT_THAT(texts(panzer["without_result"]), AllOf(SizeIs(2), Each(HasSubstr("cuda-9.0"))));
  EXPECT_EQ(rows.where({{"signature", "*too large team size*"}})["separated_by"].text(),
            "cuda=8.0 and mode=debug");

  const auto compared = box.json({"compare", "cuda=8.0", "cuda=9.0", "--to", "2018-05-28"});
  EXPECT_EQ(compared.count("verdict", "missing_in_b"), 8);
  EXPECT_EQ(compared.count("verdict", "fails_in_a"), 3);
}

TEST_F(SampleCases, TheOtherFour) {
  const auto gpu = failures("CMSSW");
  EXPECT_THAT(gpu.column("state"), ElementsAre("inconclusive", "inconclusive"));
  EXPECT_THAT(gpu[0]["reason"].text(), HasSubstr("only on H100"));
  EXPECT_THAT(gpu[0]["commits"].items(), SizeIs(1));

  const auto pull = failures("CMSSW-Jenkins");
  EXPECT_THAT(pull.where({{"test", "testRocmQueues"}, {"pull_request", "1"}})["reason"].text(),
              HasSubstr("began in the base"));
  EXPECT_EQ(pull.count("state", "persistent"), 8);
  EXPECT_EQ(pull.where({{"test", "testEventLoop"}})["state"].text(), "flaky");
  EXPECT_EQ(pull.where({{"signature", "*bootstrap*"}})["state"].text(), "infrastructure");

  EXPECT_EQ(failures("PIConGPU").where({{"signature", "cudaErrorLaunchFailure"}})["state"].text(),
            "infrastructure");

  const auto sites = failures("DCA++");
  ASSERT_THAT(sites, SizeIs(1));
  EXPECT_EQ(sites[0]["separated_by"].text(), "site=site-a or site=site-b");
  EXPECT_THAT(sites[0]["hint"]["next"].text(), HasSubstr("CUDA-aware MPI"));
}

TEST_F(SampleCases, CasesAreComparedToo) {
  const auto rows = box.json({"compare", "site=hansen,mode=debug,compiler=intel,backend=openmp",
                              "*ride-gnu-debug*", "--cases", "--test", "*graph*"});
  EXPECT_EQ(rows.where({{"case", "*d2_double_int_size_t*"}})["verdict"].text(), "fails_in_b");
  EXPECT_EQ(rows.where({{"case", "*d2_double_int_int*"}})["verdict"].text(), "confounded");
  EXPECT_EQ(box.run({"compare", "cuda=8.0"}).code, 2);
  EXPECT_THAT(box.run({"compare", "cuda=8.0", "cuda=10"}).err,
              HasSubstr("'cuda=10' selects no build"));
}

TEST(RealFailures, PanzerWentBadOnOneNightInAllFourBuilds) {
  SKIP_WITHOUT_SHARED_DATA();
  const Sandbox box;
  box.ok({"import", shared_data("trilinos-cdash/history")});
  const auto rows = box.json({"failures", "--test", "*Curl*"});
  EXPECT_THAT(rows.column("first_bad"), AllOf(SizeIs(4), Each("2018-10-09")));
  EXPECT_THAT(rows.column("last_good"), Each("2018-10-08"));
  EXPECT_THAT(rows.column("state"), Each("persistent"));
  EXPECT_THAT(box.json({"failures", "--test", "KokkosKernels*"}).column("state"),
              ElementsAre("flaky", "flaky"));
  EXPECT_THAT(box.json({"failures", "--test", "Piro*"}).column("state"),
              ElementsAre("inconclusive", "inconclusive"));
}

TEST(RealFailures, TribitsListsAreReadAndWrittenBack) {
  SKIP_WITHOUT_SHARED_DATA();
  const Sandbox box;
  const auto data = shared_data("trilinos-cdash");
  box.ok({"import", data / "query"});
  box.ok({"issues", "import", data / "csv/testsWithIssueTrackers.csv"});
  const auto rows = box.json({"failures"});
  EXPECT_THAT(rows, SizeIs(21));
  EXPECT_EQ(
      std::ranges::count_if(rows, [](const Json& row) { return static_cast<bool>(row["issue"]); }),
      9);
  const auto lines = [](const std::string& text) {
    return split(replace_all(text, ", ", ","), "\n");
  };
  EXPECT_THAT(lines(box.ok({"issues", "export"})),
              UnorderedElementsAreArray(lines(read(data / "csv/testsWithIssueTrackers.csv"))));
  box.ok({"issues", "import", data / "csv/testsWithIssueTrackers-old-header.csv"});
  box.ok({"expected", "import", data / "csv/expectedBuilds.csv"});
  EXPECT_THAT(lines(box.ok({"expected", "export"})),
              UnorderedElementsAreArray(lines(read(data / "csv/expectedBuilds.csv"))));
}

class Nightly : public Test {
 protected:
  void night(int number, const std::string& build, const std::string& test, Status status,
             const std::string& output = "", double seconds = 5) const {
    auto submission = night_of(build, number);
    submission.runs = {{.test = test, .status = status, .seconds = seconds, .output = output}};
    box.ok({"import", box.write("Test.xml", write_test_xml(submission))});
  }
  int fails_on(const std::string& kinds) const {
    return box.run({"report", "--output", box / "r.md", "--fail-on", kinds, "--limit", "600"}).code;
  }

  Sandbox box;
};

TEST_F(Nightly, AReportFailsOnlyOnWhatWasAskedFor) {
  EXPECT_EQ(fails_on("new"), 1);
  night(0, "b", "t", Status::passed);
  EXPECT_EQ(fails_on("timeout,act,new,missing"), 0);
  night(1, "b", "t", Status::passed, "", 590);
  EXPECT_EQ(fails_on("timeout,new"), 0);
  EXPECT_EQ(fails_on("act"), 3);
  night(2, "b", "t", Status::timeout, "", 600);
  EXPECT_EQ(fails_on("timeout"), 3);
  EXPECT_EQ(fails_on("new"), 3);
  EXPECT_EQ(fails_on("missing"), 0);
  box.ok(
      {"expected", "import", box.write("e.csv", "buildname, site, group\nother, node, Nightly\n")});
  EXPECT_EQ(fails_on("missing"), 3);
  EXPECT_EQ(box.json({"nights"}).where({{"build", "other"}})["strip"].text(), "???");
  EXPECT_EQ(fails_on("nwe"), 2);
  EXPECT_EQ(box.run({"report", "--output", box / "r.pdf"}).code, 2);
}

TEST_F(Nightly, ALinkToACrashHidesNoOtherTest) {
  night(0, "b", "t", Status::failed, "Segmentation fault");
  box.ok({"issues", "link", "https://example.org/issues/12"});
  night(1, "c", "t", Status::failed, "Segmentation fault");
  EXPECT_EQ(fails_on("new"), 0);
  night(1, "d", "u", Status::failed, "Segmentation fault");
  EXPECT_EQ(fails_on("new"), 3);
}

TEST_F(Nightly, ATestThatNoLongerStartsIsNotHealthy) {
  night(0, "b", "t", Status::passed);
  EXPECT_EQ(
      box.run({"report", "--output", box / "r.md", "--fail-on", "missing", "--to", "2020-03-03"})
          .code,
      3);
  EXPECT_EQ(box.run({"report", "--output", box / "r.md", "--test", "typo"}).code, 1);
  auto submission = night_of("b", 1);
  submission.runs = {{.test = "t", .status = Status::skipped}};
  box.ok({"import", box.write("Test.xml", replace_all(write_test_xml(submission), "Completed",
                                                      "Unable to find executable"))});
  EXPECT_THAT(box.json({"failures", "--status", "new"}).column("signature"),
              ElementsAre("Not run: Unable to find executable"));
  EXPECT_EQ(fails_on("missing"), 3);
}

TEST_F(Nightly, AnUpdateFileGivesTheCommitsBetween) {
  night(0, "b", "t", Status::passed);
  box.ok({"import", box.write("Update.xml", R"(<Update><Site>node</Site><BuildName>b</BuildName>
<BuildStamp>20200302-0400-Nightly</BuildStamp><StartTime>1583122000</StartTime><Revision>abc</Revision>
<Directory><Updated><Log>Break it</Log><Revision>abc</Revision></Updated></Directory></Update>)")});
  night(1, "b", "t", Status::failed);
  EXPECT_THAT(box.json({"builds"}).column("revision"), ElementsAre("", "abc"));
  EXPECT_EQ(box.json({"runs"}).at(1)["started"].text(), instant_text(night_of("b", 1).started));
  EXPECT_EQ(box.json({"failures"}).at(0)["commits"].items().at(0)["message"].text(), "Break it");
}

TEST_F(Nightly, ALinkFollowsATellingSignatureToOtherTests) {
  night(0, "b", "t", Status::failed, "Assertion size == 10 failed");
  box.ok({"issues", "link", "https://example.org/issues/12", "--note", "the copy"});
  night(1, "c", "u", Status::failed, "Assertion size == 12 failed");
  EXPECT_EQ(box.json({"failures"}).where({{"test", "u"}})["issue"]["label"].text(), "#12");
  EXPECT_EQ(fails_on("new"), 0);
  EXPECT_THAT(box.ok({"issues", "export"}),
              HasSubstr("node,c,u,https://example.org/issues/12,#12\n"));
  box.ok({"issues", "unlink", "#12"});
  EXPECT_EQ(fails_on("new"), 3);
}

TEST_F(Nightly, TheUsersHintsComeFirst) {
  night(0, "b", "t", Status::failed, "Segmentation fault");
  box.write(".config/overrun/hints.toml", "[[hint]]\nmatch = 'Segm'\nmeans = 'ours'\n");
  EXPECT_EQ(box.json({"failures"}).at(0)["hint"]["means"].text(), "ours");
  box.write(".config/overrun/hints.toml", "[[hint]]\nmatch = '('\nmeans = 'ours'\n");
  EXPECT_THAT(box.run({"failures"}).err,
              AllOf(HasSubstr("hints.toml"), HasSubstr("regular expression")));
}

TEST_F(Nightly, MarkupAndFormulasStayText) {
  const std::string name = "=1+<script>a|b</script>[x](y)`@you";
  night(0, "=<i>b", name, Status::timeout, "", 600);
  night(0, "c", "t", Status::failed, "Assertion <img src=x> *a* failed");
  for (const auto* file : {"r.html", "r.md"}) {
    box.ok({"report", "--output", box / file});
    EXPECT_THAT(read(box / file), AllOf(HasSubstr("script"), HasSubstr("img src"),
                                        Not(ContainsRegex("<(script|img|i>)"))));
  }
  EXPECT_THAT(read(box / "r.html"), HasSubstr("<svg"));
  EXPECT_THAT(read(box / "r.md"), AllOf(HasSubstr("a\\|b"), HasSubstr("\\[x\\](y)\\`"),
                                        HasSubstr("\\*a\\*"), Not(HasSubstr("@you"))));
  EXPECT_THAT(box.ok({"failures", "--format", "csv"}), HasSubstr(",'=<i>b,'=1+"));
  box.ok({"issues", "link", "javascript:alert(1)", "--build", "=*"});
  box.ok({"report", "--output", box / "r.html"});
  EXPECT_THAT(read(box / "r.html"), Not(HasSubstr("href")));
  box.ok({"issues", "export", "--output", box / "issues.csv"});
  EXPECT_THAT(read(box / "issues.csv"), HasSubstr("node,'=<i>b,'=1+"));
  box.ok({"issues", "import", box / "issues.csv"});
  EXPECT_THAT(box.json({"issues"}).column("test"), ElementsAre(name, name));
}

TEST_F(Nightly, ABadListIsRefusedWithItsLine) {
  night(0, "b", "t", Status::passed);
  for (const auto& [text, problem] :
       {std::pair{"group, site\n", "no line names the columns"},
        {"group,site,buildname\n\nN,a\n", "line 3 has 2 cells"},
        {"group,site,buildname\nN,a,b\nM,a,b\n", "line 3 repeats"},
        {"group,site,buildname\nN,\"a,b\n", "line 2 opens a quote"}}) {
    EXPECT_THAT(box.run({"expected", "import", box.write("e.csv", text)}).err, HasSubstr(problem));
  }
}

}  // namespace
}  // namespace overrun::test
