#include "report/row_writer.hpp"
#include "support/harness.hpp"

#include <gmock/gmock.h>

#include <sstream>

namespace overrun::test {
namespace {

using namespace testing;

std::string printed(Format format, const Record& record) {
  std::ostringstream out;
  RowWriter writer(out, format, {"a"});
  writer.add(record);
  writer.finish();
  return out.str();
}

TEST(Rows, OutsideTextStaysText) {
  EXPECT_EQ(printed(Format::csv, {{"a", "=1+1"}, {"b", "x,\"y\""}, {"c", -1.5}, {"d", Value()}}),
            "a,b,c,d\n'=1+1,\"x,\"\"y\"\"\",-1.5,\n");
  EXPECT_EQ(printed(Format::table, {{"a", "x\x1b[2Jy"}}), "a\nx [2Jy\n");
  EXPECT_EQ(printed(Format::json, {{"a", "\xff"}, {"b", Value()}}),
            "[\n{\"a\":\"\xEF\xBF\xBD\",\"b\":null}\n]\n");
}

TEST(Rows, NoNameSteersATerminal) {
  // CSI, a right-to-left override and a right-to-left isolate, each closed again.
  const std::string name = "a\u009b31m\u202eb\u202c\u2067c\u2069d";
  EXPECT_EQ(printed(Format::table, {{"a", name}}), "a\na 31m b  c d\n");
  const auto json = printed(Format::json, {{"a", name}});
  EXPECT_EQ(without_controls(json), json);
  EXPECT_EQ(JsonRows(json).at(0)["a"].text(), name);
  EXPECT_EQ(printed(Format::table, {{"a", "größe ≥ 1"}}), "a\ngröße ≥ 1\n");
}

}  // namespace
}  // namespace overrun::test
