#include "sample/test_xml_writer.hpp"
#include "support/harness.hpp"
#include "support/small_project.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

class CommandLine : public Test {
 protected:
  void import(const std::vector<Submission>& submissions) {
    for (const auto& submission : submissions)
      box.write("in" / Path(submission.build) / day_text(submission.day) / "Test.xml",
                write_test_xml(submission));
    box.ok({"import", box / "in"});
  }
  std::string limit_of(const std::string& build, const std::string& test, Names line = {}) {
    line.insert(line.end(), {"risks", "--build", build, "--test", test});
    const auto risks = box.json(line);
    return risks.at(0)["limit"].text() + " " + risks[0]["limit_source"].text();
  }
  /// A later night of `gnu-debug`.
  static Submission later(int night, const std::string& filter) {
    auto submission = night_of("gnu-debug", night);
    submission.runs = {gtest_run("slow", twins({{"a", 110}, {"b", 40}}, 2.1), filter)};
    return submission;
  }

  Sandbox box;
};

TEST_F(CommandLine, WrongUsageExitsWithTwo) {
  for (const auto& line : std::vector<Names>{{},
                                             {"frobnicate"},
                                             {"runs", "--nope"},
                                             {"runs", "--from", "2020-02-30"},
                                             {"runs", "extra"},
                                             {"risks", "--limit", "-3"},
                                             {"runs", "--apply"},
                                             {"patch", "--style", "atdm"},
                                             {"import"},
                                             {"runs", "--format", "xml"},
                                             {"runs", "--to"}}) {
    const auto result = box.run(line);
    EXPECT_EQ(result.code, 2) << join(line, " ");
    EXPECT_EQ(result.out, "");
  }
  EXPECT_EQ(box.ok({"runs", "--format", "json"}), "[]\n");
  EXPECT_FALSE(std::filesystem::exists(box.cache()));
}

TEST_F(CommandLine, OptionsStandOnEitherSideOfTheCommand) {
  import(small_project());
  EXPECT_THAT(box.json({"--test", "quick", "runs", "--test", "slow"}).column("test"),
              AllOf(Not(IsEmpty()), Each("slow")));
  EXPECT_EQ(box.ok({"--test", "slow", "--", "runs"}), box.ok({"runs", "--test", "slow"}));
  EXPECT_THAT(box.run({"--apply", "runs"}).err, HasSubstr("runs has no option --apply"));
  EXPECT_THAT(box.run({"frobnicate", "runs"}).err, HasSubstr("no command 'frobnicate'"));
  EXPECT_THAT(box.run({"--to", "x", "runs"}).err, HasSubstr("--to needs a date"));
}

TEST_F(CommandLine, WordsAndValuesArriveAsTheyWereGiven) {
  for (const std::string name : {"[a,b]", "runs"})
    box.ok({"sources", "add", name, "https://127.0.0.1/job/" + digest(name), "--project", name});
  box.ok({"sources", "add", "--project", "-p", "--", "-x", "https://127.0.0.1/job/x"});
  const auto sources = box.json({"sources"});
  EXPECT_THAT(sources.column("name"), UnorderedElementsAre("[a,b]", "runs", "-x"));
  EXPECT_THAT(sources.column("project"), UnorderedElementsAre("[a,b]", "runs", "-p"));
}

TEST_F(CommandLine, HelpListsOnlyTheOptionsOfItsCommand) {
  EXPECT_THAT(box.ok({"--help"}), AllOf(HasSubstr("\n  advise "), Not(HasSubstr("--remedy"))));
  EXPECT_THAT(
      box.ok({"advise", "--help"}),
      AllOf(HasSubstr("\n  --remedy "), HasSubstr("\n  --cache "), Not(HasSubstr("--apply"))));
}

TEST_F(CommandLine, HasTheFieldsThatScriptsRelyOn) {
  import(small_project());
  for (const auto& [command, fields] :
       {std::pair{"runs", "site build test started seconds url status"},
        {"cases",
         "site build test started case seconds family scalar ordinal offset layout space status"},
        {"risks", "build test limit worst_seconds runs timeouts level"},
        {"advise",
         "build test limit reason cause action disable enable forecast seconds low high"}}) {
    const auto text = box.ok({"--format", "json", "--test", "slow", command});
    for (const auto& field : split(fields, " "))
      EXPECT_THAT(text, HasSubstr('"' + field + "\":")) << command;
  }
}

TEST_F(CommandLine, FiltersRowsButNotEvidence) {
  import(small_project(20));
  EXPECT_THAT(box.json({"runs", "--test", "slow", "--build", "*opt"}), SizeIs(20));
  const auto all = box.json({"advise"});
  const auto some = box.json({"advise", "--build", "gnu-debug", "--status", "timeout"});
  EXPECT_EQ(some.at(0)["reason"].text(), all.at(0)["reason"].text());
  EXPECT_THAT(some[0]["reason"].text(), HasSubstr("14 of 14"));
  EXPECT_EQ(
      box.json({"risks", "--from", "2020-03-02", "--to", "2020-03-04"}).at(0)["runs"].integer(), 3);
}

TEST_F(CommandLine, SaysWhereALimitComesFrom) {
  auto submissions = small_project();
  submissions[1].runs.push_back({.test = "long", .seconds = 900});
  submissions[1].runs.push_back({.test = "slow_too", .status = Status::timeout, .seconds = 600.2});
  submissions[1].runs.push_back({.test = "longer", .seconds = 2000});
  submissions[0].runs.push_back(
      {.test = "slow_as_well", .status = Status::timeout, .seconds = 600.2});
  import(submissions);
  EXPECT_EQ(limit_of("intel-debug", "slow"), "600 test_timeouts");
  EXPECT_EQ(limit_of("gnu-debug", "quick"), "600 build_timeouts");
  EXPECT_EQ(limit_of("gnu-opt", "quick"), "600 project_timeouts");
  EXPECT_EQ(limit_of("intel-debug", "long"), "1500 ctest_default");
  EXPECT_EQ(limit_of("intel-debug", "longer"), " unknown");
  EXPECT_EQ(limit_of("gnu-opt", "quick", {"--limit", "9"}), "9 flag");
  EXPECT_EQ(limit_of("gnu-opt", "quick",
                     {"--policy", box.write("p.toml", "[[test]]\nmatch='q*'\nlimit=7")}),
            "7 policy");
  box.ok({"import",
          box.write("v.log",
                    "Start 1: a\n1: Test command: a\n1: Test timeout computed to be: 45\n1/1 Test "
                    "#1: a ...   Passed 2.00 sec\n"),
          "--build", "b", "--date", "2020-03-04"});
  EXPECT_EQ(limit_of("b", "a"), "45 log");
}

TEST_F(CommandLine, FollowsAPatchUp) {
  import(small_project());
  box.ok({"patch", "--style", "filter", "--remember"});
  const auto state = [&] {
    const auto rows = box.json({"followup"});
    return rows.at(0)["effect"].text() + " " + rows[0]["forecast_held"].text();
  };
  EXPECT_EQ(state(), "waiting ");
  auto silent = later(4, "-" + twin("a", "int"));
  silent.runs[0].output =
      "The rest of the test output was removed since it exceeds\n[       OK ] " +
      twin("b", "size_t") + " (84000 ms)\n";
  import({silent});
  EXPECT_THAT(state(), StartsWith("unknown"));
  import({later(5, "")});
  EXPECT_EQ(state(), "not_in_effect ");
  import({later(6, "-" + twin("a", "int"))});
  EXPECT_EQ(state(), "in_effect true");
  EXPECT_EQ(box.json({"advise", "--build", "gnu-debug"}).at(0)["action"].text(), "watch");
}

TEST_F(CommandLine, ListsPatternsThatMatchNoCase) {
  import(small_project());
  box.write("src/cmake/std/atdm/x/tweaks/A.cmake",
            "\nATDM_SET_CACHE(slow_EXTRA_ARGS \"--gtest_filter=-S.a_*:S.renamed\" CACHE STRING)\n");
  const auto stale = box.json({"stale", "--source", box / "src"});
  EXPECT_THAT(stale.column("pattern"), ElementsAre("S.renamed"));
  EXPECT_EQ(stale[0]["line"].integer(), 2);
}

TEST_F(CommandLine, BacktestNeverLooksAhead) {
  auto submissions = small_project(6);
  submissions[16].runs[0] = gtest_run("slow", twins({{"a", 400}, {"b", 40}}));
  import(submissions);
  const auto scores = box.json({"backtest"});
  EXPECT_EQ(scores.at(0)["nights"].integer(), 5);
  EXPECT_EQ(scores[0]["timeouts"].integer(), 6);
  EXPECT_EQ(scores[0]["timeouts_warned"].integer(), 5);
  EXPECT_THAT(scores[0]["interval_held"].number(), Optional(AllOf(Gt(0.8), Lt(1))));
}

TEST_F(CommandLine, OneBadFileDoesNotStopAFolder) {
  box.write("in/a/Test.xml", "<Site><Testing>");
  box.write("in/b/Test.xml", write_test_xml(small_project()[0]));
  box.write("in/notes.txt", "no results here");
  const auto result = box.run({"import", box / "in"});
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.err, AllOf(HasSubstr("a/Test.xml"), Not(HasSubstr("notes.txt"))));
  EXPECT_THAT(box.json({"runs"}), SizeIs(3));
}

TEST_F(CommandLine, NightsWithEqualTimesStayApart) {
  for (const std::string time : {"01T03", "01T15", "02T03"}) {
    box.write("in/" + time + ".xml", "<testsuite timestamp='2020-03-" + time +
                                         ":00:00'><testcase name='t' time='600.01'><failure "
                                         "message='Timeout'/></testcase></testsuite>");
  }
  box.ok({"import", box / "in"});
  EXPECT_THAT(box.json({"runs"}), SizeIs(3));
}

TEST_F(CommandLine, ALogJoinsTheTestXmlOfAnEarlierImport) {
  import({small_project()[2]});
  box.ok({"import", "--date", "2020-03-01",
          box.write("a.log",
                    "1/3 Test #1: slow ...   Passed 30.10 sec\n2/3 Test #2: broken ...***Failed "
                    "2.00 sec\n3/3 Test #3: quick ...   Passed 1.00 sec\n")});
  EXPECT_THAT(box.json({"runs"}), SizeIs(3));
}

TEST_F(CommandLine, ReportsOfOneNameKeepAllTheirCases) {
  for (const std::string suite : {"A", "B"}) {
    box.write("in/" + suite + "/test_detail.xml",
              "<testsuites name='AllTests'><testcase classname='" + suite +
                  "' name='x' time='1'/></testsuites>");
  }
  box.write("in/settings.json", "{ // not ours\n}");
  box.ok({"import", box / "in", "--date", "2020-03-01"});
  EXPECT_THAT(box.json({"cases"}).column("case"), ElementsAre("A.x", "B.x"));
}

TEST_F(CommandLine, ManagesSources) {
  box.ok({"sources", "add", "one", "https://127.0.0.1/index.php?project=A"});
  box.ok({"sources", "add", "two", "https://127.0.0.1/job/b"});
  EXPECT_EQ(box.run({"sources", "edit", "two", "--name", "one"}).code, 1);
  box.ok({"sources", "edit", "two", "--name", "three", "--project", "B"});
  box.ok({"sources", "remove", "one"});
  const auto sources = box.json({"sources"});
  EXPECT_THAT(sources.column("name"), ElementsAre("three"));
  EXPECT_EQ(sources[0]["project"].text(), "B");
}

TEST(ForcedCases, AreWrittenWhereTheBetterRemedyCannotBe) {
  const Sandbox box;
  box.ok({"sample"});
  const auto policy = box.write("policy",
                                "[[test]]\nmatch = '*'\nprotect = ['*spgemm*', '*gauss*']\nforce = "
                                "['*spmv_double_int_int*']\n");
  const auto result = box.run(
      {"--policy", policy, "patch", "--test", "*sparse_openmp*", "--build", "*ride-gnu-debug*"});
  EXPECT_THAT(result.err, HasSubstr("no variable that splits"));
  EXPECT_THAT(result.out, HasSubstr("openmp.sparse_spmv_double_int_int"));
}

}  // namespace
}  // namespace overrun::test
