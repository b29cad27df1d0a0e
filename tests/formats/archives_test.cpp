#include "support/harness.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

class Archives : public Test {
 protected:
  void SetUp() override {
    box.write("r/résumé.xml", "<testsuite><testcase name='a' time='1'/></testsuite>");
    box.write("r/deep/ctest.log.gz", gzip("1/1 Test #1: b ...***Timeout 9.00 sec\n"));
    box.write("r/notes.txt", "no results");
    box.write("r/__MACOSX/r.xml", "<testsuite><testcase");
    box.shell("touch -d 2020-03-01T12:00Z r/*.xml r/deep/*");
  }
  void pack(const std::string& arguments) {
    ASSERT_EQ(box.shell("cmake -E tar " + arguments).code, 0);
  }

  Sandbox box;
};

TEST_F(Archives, ReadAsTheirFolderDoes) {
  box.ok({"import", box / "r"});
  const auto expected = box.dump();
  ASSERT_THAT(box.json({"runs"}).column("day"), ElementsAre("2020-03-01", "2020-03-01"));
  for (const auto* arguments :
       {"cf a --format=zip r", "cf a r", "czf a r", "cjf a r", "cJf a r", "cf a --zstd r"}) {
    pack(arguments);
    std::filesystem::rename(box / "a", box / "inner.tgz");
    pack("cf outer.zip --format=zip inner.tgz");
    for (const auto* file : {"inner.tgz", "outer.zip"}) {
      std::filesystem::remove(box.cache());
      box.ok({"import", box / file});
      EXPECT_EQ(box.dump(), expected) << arguments << " in " << file;
    }
  }
}

TEST_F(Archives, ThatAreCutOffOrEmptySaySo) {
  pack("cf a.zip --format=zip r");
  box.write("cut.zip", read(box / "a.zip").substr(0, 150));
  EXPECT_THAT(box.run({"import", box / "cut.zip"}).err,
              HasSubstr("cut.zip is an archive that is cut off"));
  pack("cf notes.tar r/notes.txt");
  EXPECT_THAT(box.run({"import", box / "notes.tar"}).err,
              HasSubstr("notes.tar holds no test results"));
  EXPECT_FALSE(std::filesystem::exists(box.cache()));
}

TEST_F(Archives, NameTheMemberThatIsDamagedAndKeepTheRest) {
  box.write("r/Test.xml", "<Site><Testing>");
  pack("cf a.tar r");
  EXPECT_THAT(box.run({"import", box / "a.tar"}).err,
              HasSubstr("a.tar/r/Test.xml is XML that is cut off"));
  EXPECT_THAT(box.json({"runs"}), SizeIs(2));
}

}  // namespace
}  // namespace overrun::test
