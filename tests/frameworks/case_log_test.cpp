#include "base/bytes.hpp"
#include "frameworks/frameworks.hpp"
#include "support/harness.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

using enum CaseStatus;

TEST(GtestLog, FindsTheFilterOfAProgramThatFollowsACrash) {
  const std::string crashed =
      "[==========] Running 1 test from 1 test suite.\n[ RUN      ] A.one\nSegmentation fault\n";
  const auto note = [](const std::string& filter) {
    return "Note: Google Test filter = " + filter + "\n";
  };
  EXPECT_EQ(read_case_log(crashed + note("B.*") + crashed).filter, "B.*");
  EXPECT_EQ(read_case_log(note("A.*") + crashed + "[1,0]<stdout>:" + note("B.*")).filter, "B.*");
  EXPECT_EQ(read_case_log(note("A.*") + crashed + note("B.*")).filter, "B.*");
}

TEST(GtestLog, ReadsTheShard) {
  const std::string cases = "[ RUN      ] A.one\n[       OK ] A.one (1 ms)\n";
  const auto log =
      read_case_log("Note: Google Test filter = A.*\nNote: This is test shard 2 of 12.\n" + cases);
  EXPECT_EQ(log.shard, (Shard{2, 12}));
  EXPECT_EQ(log.filter, "A.*");
  EXPECT_EQ(read_case_log("\x1b[0;33mNote: This is test shard 1 of 2.\r\n\x1b[m" + cases).shard,
            (Shard{1, 2}));
  for (const std::string start :
       {"", "Note: something else\n", "Note: This is test shard 3 of 2.\n",
        "Note: This is test shard 1 of 2...\n...[truncated 99 chars]...\n"}) {
    EXPECT_EQ(read_case_log(start + cases).shard, std::nullopt) << start;
  }
}

TEST(GtestLog, NamesTheCutCase) {
  const auto log = read_case_log(
      "Note: Google Test filter = -A.off\n[==========] Running 3 tests from 1 test suite.\n[ RUN   "
      "   ] A.one\n"
      "no newline[       OK ] A.one (4,656 ms)\n[ RUN      ] Csr/<float, long>.two\n");
  EXPECT_THAT(log.cases, ElementsAre(CaseResult{"A.one", passed, 4.656},
                                     CaseResult{"Csr/<float, long>.two", interrupted}));
  EXPECT_EQ(log.filter, "-A.off");
  EXPECT_EQ(log.announced, 3);
}

TEST(GtestLog, TruncatedOutputIsPartialAndNoHang) {
  for (const std::string marker : {"...\nThe rest of the test output was removed since it exceeds "
                                   "the threshold of 1024 bytes.\n",
                                   "...\n[This part of the test output was removed since it "
                                   "exceeds the threshold of 1024 bytes.]\n",
                                   "\n...[truncated 99 chars]...\n"}) {
    const auto log =
        read_case_log("[ RUN      ] A.one\n[       OK ] A.one (1 ms)\n[ RUN      ] A.tw" + marker);
    EXPECT_TRUE(log.truncated);
    EXPECT_THAT(log.cases, ElementsAre(CaseResult{"A.one", passed, 0.001}));
    const auto middle = read_case_log("[ RUN      ] A.one\n" + marker +
                                      "[       OK ] A.six (6 ms)\n[ RUN      ] A.last\n");
    EXPECT_THAT(middle.cases,
                ElementsAre(CaseResult{"A.six", passed, 0.006}, CaseResult{"A.last", interrupted}));
  }
}

TEST(GtestLog, IgnoresColoursParametersAndTheClosingList) {
  const auto log = read_case_log(
      "[NON-XML-CHAR-0x1B][0;32m[ RUN      ] \x1b[mI/P.v/1\r\n[  FAILED  ] I/P.v/1, where "
      "GetParam() = \"b (3 ms)\" (40 ms)\r\n"
      "[==========] 1 test from 1 test suite ran. (52 ms total)\n[  FAILED  ] 1 test, listed "
      "below:\n"
      "[  FAILED  ] I/P.v/1, where GetParam() = \"b (3 ms)\"\n[  FAILED  ] S: SetUpTestSuite or "
      "TearDownTestSuite\n");
  EXPECT_THAT(log.cases, ElementsAre(CaseResult{"I/P.v/1", failed, 0.04}));
}

TEST(GtestLog, MergesRanksAndKeepsRepeats) {
  const auto ranks = read_case_log(
      "[1,0]<stdout>:[ RUN      ] A.x\n[1,1]<stdout>:[ RUN      ] A.x\n"
      "[1,0]<stdout>:[       OK ] [1,0]<stdout>:A.x (5 ms)\n[1,1]<stdout>:[  FAILED  ] A.x (9 "
      "ms)\n");
  EXPECT_THAT(ranks.cases, ElementsAre(CaseResult{"A.x", failed, 0.009}));
  const std::string once =
      "[==========] Running 1 test\n[ RUN      ] A.x\n[       OK ] A.x (5 ms)\n[==========] 1 test "
      "ran.\n";
  EXPECT_THAT(read_case_log(once + once).cases, SizeIs(2));
}

TEST(TeuchosLog, GivesCasesButNoGtest) {
  const auto log = read_case_log(
      "0. G_int_A_UnitTest ... [Passed] (1.5 sec)\n1. G_int_B_UnitTest ... \n text\n [FAILED]  "
      "(2e-05 sec) G_int_B_UnitTest\n"
      "2. G_int_C_UnitTest ... ");
  EXPECT_EQ(log.framework, Framework::teuchos);
  EXPECT_THAT(log.cases, ElementsAre(CaseResult{"G_int_A_UnitTest", passed, 1.5},
                                     CaseResult{"G_int_B_UnitTest", failed, 2e-5},
                                     CaseResult{"G_int_C_UnitTest", interrupted}));
}

TEST(CaseLogs, ACaseWithoutANameIsLeftOut) {
  for (const auto* output : {
           R"(<Catch2TestRun name="p"><TestCase><OverallResult success="false"/></TestCase>
              <TestCase name="kept"><OverallResult success="true"/></TestCase>)",
           R"(<doctest binary="p"><TestCase name=""><OverallResultsAsserts failures="1"/></TestCase>
              <TestCase name="kept"><OverallResultsAsserts failures="0"/></TestCase>)",
           R"(<TestLog><TestSuite name="p"><TestCase></TestCase>
              <TestCase name="kept"></TestCase>)",
       }) {
    EXPECT_THAT(read_case_log(output).cases, ElementsAre(CaseResult{"kept", passed})) << output;
  }
}

TEST(Numbers, AreReadAsToolsWriteThem) {
  for (const auto& [text, seconds] : {std::pair{"1e-05", 1e-5},
                                      {"0.", 0.0},
                                      {"1,234.5", 1234.5},
                                      {"1.234,5", 1234.5},
                                      {"0,160", 0.16},
                                      {"0.04s", 0.04}}) {
    EXPECT_EQ(parse_seconds(text), seconds) << text;
  }
  for (const auto* text : {"", "NaN", "inf", "-1", "1e30", "soon"})
    EXPECT_EQ(parse_seconds(text), std::nullopt) << text;
}

}  // namespace
}  // namespace overrun::test
