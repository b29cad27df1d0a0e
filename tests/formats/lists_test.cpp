#include "base/error.hpp"
#include "formats/tribits_csv.hpp"
#include "support/harness.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

TEST(CsvLists, ReadAsSpreadsheetsSaveThem) {
  const char* with_title_and_spare_cells =
      "sep=;\nExpected \"builds;;\n;;\n"
      "site;owner;group;build_name;\na;me;Nightly;b – “x”, y;\n;;;;\n";
  for (const auto* text :
       {"group,\"Owner\n(mail)\",site,buildname\nNightly,me,a,\"b – “x”, y\"\n",
        "group,site,buildname\nNightly,a,\"b – “x”, y\"\n",
        "GROUP;Site;Build Name\r\nNightly;a;b – “x”, y\r\n", with_title_and_spare_cells,
        "\"group\"\t\"site\"\t\"buildname\"\tnote\nNightly\ta\tb \x96 \x93x\x94, y\n"}) {
    EXPECT_EQ(write_expected_builds(read_expected_builds(text)),
              "group,site,buildname\nNightly,a,\"b – “x”, y\"\n")
        << text;
  }
  EXPECT_THAT(read_issue_trackers(
                  "Site;BuildName;TestName;Issue_Tracker_URL;Issue_Tracker;Note\ns;b;t;u;#1;x\n"),
              ElementsAre(Field(&IssueLink::label, "#1")));
}

TEST(CsvLists, RefuseWhatIsAmbiguous) {
  EXPECT_THAT([] { read_expected_builds("Title\ngroup,site,buildname\nN,a,b,c\n"); },
              ThrowsMessage<Error>(HasSubstr("line 3 has 4 cells")));
  EXPECT_THAT([] { read_expected_builds("group,site,Site,buildname\n"); },
              ThrowsMessage<Error>(HasSubstr("site twice")));
}

TEST(CsvLists, WithoutRowsDoNotEmptyTheStoredOne) {
  const Sandbox box;
  const auto expected = [&](Names words) {
    words.insert(words.begin(), {"--project", "P", "expected"});
    return box.run(words);
  };
  expected({"import", box.write("full.csv", "group,site,buildname\nN,a,kept\n")});
  const auto result = expected({"import", box.write("empty.csv", "group,site,buildname\n")});
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.err, HasSubstr("no rows"));
  EXPECT_THAT(expected({"export"}).out, HasSubstr("kept"));
  EXPECT_EQ(expected({"clear"}).code, 0);
  EXPECT_THAT(expected({"export"}).out, Not(HasSubstr("kept")));
}

}  // namespace
}  // namespace overrun::test
