#include <gmock/gmock.h>
#include "support/harness.hpp"

namespace overrun::test {
namespace {

using namespace testing;

TEST(ReleasedFormats, Format1OpensWholeAndIsBackedUp) {
  const Sandbox box;
  std::filesystem::copy_file(Path(CACHE_FORMATS) / "1.sqlite", box.cache());
  EXPECT_THAT(box.json({"runs"}).column("seconds"), ElementsAre("1.25", "600.1"));
  EXPECT_THAT(box.json({"cases"}).column("status"), ElementsAre("passed", "interrupted"));
  EXPECT_THAT(box.json({"sources"}).column("name"), ElementsAre("nightly"));
  EXPECT_THAT(texts(box.json({"followup"}).at(0)["disable"]),
              ElementsAre("S.solve_double_int_int"));
  box.ok({"issues", "link", "https://example.org/1"});
  EXPECT_THAT(box.json({"replays"}), IsEmpty());
  EXPECT_TRUE(std::filesystem::exists(box / "cache.sqlite.format1.bak"));
}

TEST(ReleasedFormats, Format2OpensWhole) {
  const Sandbox box;
  std::filesystem::copy_file(Path(CACHE_FORMATS) / "2.sqlite", box.cache());
  EXPECT_THAT(box.json({"runs"}).column("url"),
              ElementsAre("", "", EndsWith("test=7000&build=900")));
  EXPECT_EQ(box.json({"failures"}).at(0)["issue"]["note"].text(), "known");
  EXPECT_EQ(box.json({"nights"}).where({{"build", "gcc-opt"}})["last"].text(), "missing");
  EXPECT_THAT(box.json({"replays"}).column("sizes"), ElementsAre("bits=100"));
}

}  // namespace
}  // namespace overrun::test
