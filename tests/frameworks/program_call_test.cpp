#include "frameworks/frameworks.hpp"

#include <gmock/gmock.h>

// The other frameworks are run for real, in e2e/real_frameworks_test.cpp.
namespace overrun::test {
namespace {

using namespace testing;

TEST(ProgramCalls, TeuchosListsItsCasesAndTriesEachEndOfTheGroup) {
  const auto& teuchos = *framework_with(Framework::teuchos);
  EXPECT_THAT(teuchos.read_listing(
                  "Running unit tests ...\n\n1. Map_int_size_UnitTest ... [Not Run]\n", {}),
              ElementsAre("Map_int_size_UnitTest"));
  EXPECT_THAT(teuchos.read_listing("1. Map_int_size_UnitTest ... [Passed] (0.1 sec)\n", {}),
              IsEmpty());
  const auto calls = teuchos.calls_for("Map_int_size_UnitTest", {{"--group=Map*", "--rows=5"}});
  ASSERT_THAT(calls, SizeIs(2));
  EXPECT_THAT(calls[1].arguments,
              ElementsAre("--rows=5", "--group-name=Map_int", "--test-name=size", _));
}

TEST(ProgramCalls, GtestListsTypedCasesAmongWhatTheProgramPrints) {
  EXPECT_THAT(
      framework_with(Framework::gtest)
          ->read_listing("Kokkos is ready.\n  on 1 GPU\nSort/0.  # TypeParam = int\n  small\n"
                         "All/Size.\n  fits/0  # GetParam() = 4\n  DISABLED_huge/0\nbye\n  now\n",
                         {}),
      ElementsAre("Sort/0.small", "All/Size.fits/0"));
}

TEST(ProgramCalls, Catch2KeepsAProgramsOwnOptionsAndDropsItsFilters) {
  const auto calls = framework_with(Framework::catch2)
                         ->calls_for("a, [b]", {{"-s", "[gpu]", "--mesh", "cube", "-r", "junit"}});
  EXPECT_THAT(calls.at(0).arguments, ElementsAre("-s", "--mesh", "cube", "--durations", "yes",
                                                 "--reporter", "xml", R"("a\, \[b\]")"));
}

}  // namespace
}  // namespace overrun::test
