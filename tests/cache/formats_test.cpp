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

}  // namespace
}  // namespace overrun::test
