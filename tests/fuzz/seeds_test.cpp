#include <gtest/gtest.h>
#include "fuzz/parsers.hpp"
#include "support/harness.hpp"

namespace overrun::test {
namespace {

// A file named `find-*` once broke its parser. The others are sound inputs for the fuzzer to vary.
TEST(Fuzzing, SeedsAreAcceptedAndFindsBreakNothing) {
  for (const auto& [name, parse] : fuzzed_parsers()) {
    for (const auto& file : std::filesystem::directory_iterator(Path(FUZZ_SEEDS) / name)) {
      SCOPED_TRACE(file.path());
      bool accepted = false;
      EXPECT_NO_THROW(accepted = accepts(parse, read(file)));
      EXPECT_TRUE(accepted || file.path().filename().string().starts_with("find-"));
    }
  }
}

}  // namespace
}  // namespace overrun::test
