#include "base/bytes.hpp"
#include "base/inflate.hpp"
#include "formats/policy_file.hpp"
#include "formats/result_file.hpp"
#include "formats/runs_in.hpp"
#include "support/harness.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

std::string as_utf16(std::string_view ascii, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : ascii) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

const std::vector<std::pair<std::string, std::string>> one_of_each_format{
    {R"(<?xml version="1.0"?>
<Site Name="s" BuildName="b" BuildStamp="20200301-0400-Nightly"><Testing><TestList><Test>./t</Test></TestList>
<Test Status="failed"><Name>t</Name><Results><NamedMeasurement name="Exit Code"><Value>Timeout</Value></NamedMeasurement>
<NamedMeasurement name="Execution Time"><Value>600.1</Value></NamedMeasurement></Results></Test></Testing></Site>)",
     "t timeout 600.1;"},
    {"<testsuites>\n<testsuite><testsuite><testcase classname='c' name='t' "
     "time='1,200.5'><error/></testcase></testsuite></testsuite>\n</testsuites>",
     "c.t failed 1200.5;"},
    {"{\"testsuites\":[\n{\"name\":\"A\",\"testsuite\":[{\"name\":\"x\",\"status\":\"RUN\","
     "\"time\":\"0.04s\",\"failures\":[{}]}]}]}",
     "A.x failed 0.04;"},
    {"{\"suites\":[\n{\"cases\":[{\"className\":\"t\",\"name\":\"t\",\"status\":\"REGRESSION\","
     "\"errorDetails\":\"Timeout\",\"duration\":9}]}]}",
     "t timeout 9;"},
    {"[ RUN      ] A.x\n[       OK ] A.x (7 ms)\n", "A.x passed 0.007;"},
    {"Start testing: Jan 02\n1/1 Test: t\nCommand: \"t\"\nOutput:\n---\nhi\n<end of output>\nTest "
     "time =   1.50 sec\n---\nTest Passed.\n",
     "t passed 1.5;"},
    {"===== Test \"t\" ====\nhi\n---> test t had ERRORS\nTestTime:36\n", "t failed 36;"},
    {"Test project /b\n    Start 1: two words\n    Test #1: two words ....***Timeout   5.01 sec\n  "
     "  Start 1: two words\n"
     "1/2 Test #1: two words ....   Passed    0.25 sec\n    Start 2: r\n2/2 Test #2: r "
     "....***Failed  Required regular expression not found. Regex=[foo\n]  0.50 sec\n",
     "two words timeout 5.01 retried;two words passed 0.25;r failed 0.5;"}};

TEST(ResultFiles, ReadTheSameHoweverTheyWereSaved) {
  for (const auto& [text, expected] : one_of_each_format) {
    for (const auto& bytes : {text, replace_all(text, "\n", "\r\n"), "\xEF\xBB\xBF" + text,
                              as_utf16(text, false), as_utf16(text, true), gzip(text)}) {
      EXPECT_EQ(runs_in(bytes), expected);
    }
  }
  EXPECT_EQ(runs_in("<testsuite><testcase name='caf\xE9' time='1'/></testsuite>"),
            "café passed 1;");
}

TEST(Decoding, Utf16NeedsNoByteOrderMark) {
  const std::string start = "Test project /build ";
  EXPECT_EQ(decode_file(as_utf16(start, false).substr(2) + "\xAC\x20"), start + "€");
  EXPECT_EQ(decode_file(as_utf16(start, true).substr(2) + "\x20\xAC"), start + "€");
  EXPECT_EQ(decode_file(as_utf16("a=1\r\n", false).substr(2)), "a=1\n");
  EXPECT_THAT([&] { decode_file(as_utf16(start, false) + "x"); },
              ThrowsMessage<Error>(HasSubstr("damaged UTF-16")));
}

TEST(Decoding, StrayBytesSpoilNothingAroundThem) {
  EXPECT_EQ(decode_file("café \xE9 \x93naïve\x94 \xE2\x82"), "café é “naïve” â‚");
  EXPECT_EQ(decode_file(std::string(100, '\0') + "log" + '\0' + "\r\n"), "log\n");
  EXPECT_EQ(decode_file(""), "");
  std::string latin_1;
  std::string expected;
  for (int i = 0; i < 10'000; ++i) {
    latin_1 += "\xE9\xA9€x";
    expected += "é©€x";
  }
  EXPECT_TRUE(clean_output(latin_1) == expected);
}

TEST(ResultFiles, LogsMayCarryTimeStampsAndColours) {
  const auto& [text, expected] = one_of_each_format.back();
  for (const std::string stamp : {"[2026-01-02T03:04:05.678Z] ", "2026-01-02T03:04:05.1234567Z ",
                                  "03:04:05 ", "\x1b[0;32m"}) {
    EXPECT_EQ(runs_in(stamp + replace_all(text, "\n", "\n" + stamp)), expected) << stamp;
  }
}

TEST(ResultFiles, VerboseLogsGiveTheLimitButNotTheEnvironment) {
  const auto results = read_results(
      "    Start 1: a\n1: Test command: /b/a\n1: Environment variables: \n1:  KEY=hunter2\n1: Test "
      "timeout computed to be: 45\n"
      "    Start 2: b\n2: Test command: /b/b\n2: Test timeout computed to be: 10000000\n1: from "
      "a\n2: 1/1 Test #9: inner ...   Passed 1.00 sec\n"
      "1/2 Test #2: b ....   Passed    1.00 sec\n2/2 Test #1: a ....   Passed    2.00 sec\n");
  const auto& runs = results.submissions.at(0).runs;
  ASSERT_THAT(runs, SizeIs(2));
  EXPECT_EQ(runs[0].limit, std::nullopt);
  EXPECT_EQ(runs[1].limit, 45);
  EXPECT_EQ(runs[1].output, "from a\n");
}

TEST(ResultFiles, TroubleIsNeverReadAsAPass) {
  const std::string start = "[==========] Running 1 test\n[ RUN      ] A.x\n";
  EXPECT_EQ(runs_in(start + start + "[       OK ] A.x (1 ms)\n[==========] 1 test ran.\n"),
            "A.x failed -1;");
  EXPECT_EQ(runs_in("<testsuite name='s'><error/><testcase name='t' time='1'/></testsuite>"),
            "s failed -1;t passed 1;");
  EXPECT_EQ(runs_in("Start 1: a\n1: Test command: a\n1: Test timeout computed to be: 9\n1: [ RUN   "
                    "   ] A.x\n"),
            "");
  EXPECT_THROW(runs_in(R"({"suites":[{"cases":[{"name":"t","status":"ODD"}]}]})"), Error);
  EXPECT_EQ(read_results("{\"own\": 1}\n" + start + "2001-02-03T04:05:06Z up\n")
                .submissions.at(0)
                .started,
            Instant{});
}

TEST(ResultFiles, BadOnesSayWhy) {
  const auto says = [](const char* why) { return ThrowsMessage<Error>(HasSubstr(why)); };
  EXPECT_THAT([] { runs_in(one_of_each_format[0].first.substr(0, 200)); }, says("cut off"));
  EXPECT_THAT([] { runs_in(R"({"builds":[{"testname":)"); }, says("cut off"));
  EXPECT_THAT([] { runs_in(gzip(one_of_each_format[0].first).substr(0, 90)); }, says("cut off"));
  EXPECT_THAT([] { runs_in("{ u'builds': None }"); }, says("Python literal"));
  EXPECT_THAT([] { runs_in("Dear all,\n"); }, says("no test results"));
  EXPECT_THAT([] { runs_in(R"({"requirelogin":1})"); }, says("login"));
  EXPECT_THAT(
      [] { runs_in("<testsuite><testcase name='" + std::string(9000, 'x') + "'/></testsuite>"); },
      says("limit of 8192"));
  EXPECT_THAT([] { inflate_bytes(gzip(std::string(3 << 20, 'x')), 1 << 20); },
              says("limit of 1 MiB"));
}

TEST(PolicyFile, OverridesOnlyWhatItNamesAndRefusesSlips) {
  const auto policy =
      read_policy("[risk]\r\nact_share = 0.7\r\n[[test]]\nmatch = 'a*'\nlimit = 30\n", "p.toml");
  EXPECT_EQ(policy.act_share, 0.7);
  EXPECT_EQ(policy.watch_share, default_policy().watch_share);
  EXPECT_EQ(policy.for_test("any", "ab", "ab").limit, 30);
  EXPECT_THAT([] { read_policy("\n[risk]\nact_shaer = 0.7", "p.toml"); },
              ThrowsMessage<Error>(HasSubstr("p.toml:3: 'act_shaer'")));
  EXPECT_THAT([] { read_policy("[risk]\nact_share = 85", "p.toml"); },
              ThrowsMessage<Error>(HasSubstr("from 0.01 to 1")));
  EXPECT_THAT([] { read_policy(std::string(5000, 'a'), "p.toml"); },
              ThrowsMessage<Error>(HasSubstr("longer than")));
}

}  // namespace
}  // namespace overrun::test
