#include "report/text_table.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

TEST(TextTable, IsWholeAndPlainInAPipe) {
  EXPECT_EQ(
      text_table({"test", "status!", "note?"}, {{"é", "passed", "-"}, {"b", "timeout", "-"}}, {}),
      "test  status   note\né     passed   -\nb     timeout  -\n");
}

TEST(TextTable, OnAScreenHasTheWorstAndNewestRowsAndCountsTheRest) {
  std::vector<Names> rows;
  for (int i = 0; i < 100; ++i)
    rows.push_back({"n" + std::to_string(i), i == 3 ? "timeout" : "passed"});
  const auto lines = split(text_table({"day<", "status!"}, rows, {80, 24}), "\n");
  ASSERT_THAT(lines, SizeIs(14));
  EXPECT_EQ(lines[1], "n3   timeout");
  EXPECT_EQ(lines[2], "n99  passed");
  EXPECT_THAT(lines.back(), StartsWith("And 88 more"));
}

TEST(TextTable, ShortensNamesWhereTheyAgreeAndDropsColumnsFirst) {
  const std::string end(40, 'x');
  const auto lines = split(
      text_table({"test", "extra?"},
                 {{"KokkosKernels_int_" + end, "1"}, {"KokkosKernels_big_" + end, "2"}}, {28, 24}),
      "\n");
  EXPECT_EQ(lines[0], "test");
  EXPECT_NE(lines[1], lines[2]);
  EXPECT_THAT(replace_all(lines[1], "…", "."), SizeIs(28));
  EXPECT_THAT(lines.back(), HasSubstr("--verbose"));
}

TEST(TextTable, ColoursStatesButNoTestOfThatName) {
  EXPECT_THAT(text_table({"test", "status"}, {{"timeout", "timeout"}}, {.has_colour = true}),
              EndsWith("\ntimeout  \x1b[1;31mtimeout\x1b[0m\n"));
}

}  // namespace
}  // namespace overrun::test
