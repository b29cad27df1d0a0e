#include <fmt/format.h>
#include <gmock/gmock.h>
#include "support/harness.hpp"

namespace overrun::test {
namespace {

TEST(Manual, ItsCommandsOnTheSampleWork) {
  const Sandbox box;
  int commands = 0;
  for (const auto& page : std::filesystem::directory_iterator(MANUAL)) {
    for (const auto& line : page.path().extension() == ".md" ? split(read(page), "\n") : Names{}) {
      if (!line.starts_with("overrun --sample ")) continue;
      const auto result = box.shell(fmt::format("PATH='{}':$PATH {}", program("").string(), line));
      EXPECT_EQ(result.code, 0) << line << "\n" << result.out;
      EXPECT_THAT(result.out, testing::Not(testing::HasSubstr("Nothing matches"))) << line;
      ++commands;
    }
  }
  EXPECT_GT(commands, 10);
}

}  // namespace
}  // namespace overrun::test
