#include <fmt/format.h>
#include "benchmarks.hpp"
#include "support/memory_history.hpp"

namespace overrun::bench {

void compare(int seeds) {
  test::ComparisonScore alike;
  test::ComparisonScore slowed;
  for (int seed = 1; seed <= seeds; ++seed) {
    alike.add(static_cast<unsigned>(1000 + seed), 1000, 0);
    slowed.add(static_cast<unsigned>(500'000 + seed), 1000, 50);
  }
  const auto percent = [](const char* what, double share, const char* goal) {
    fmt::print("{:<52}{:8.3f}%  {}\n", what, 100 * share, goal);
  };
  fmt::print("{} seeds of 1,000 tests over 14 nights\n", seeds);
  percent("no true difference: tests flagged", alike.flagged / alike.unchanged, "goal at most 0.5");
  percent("  intervals that hold the truth", alike.intervals_holding / alike.unchanged, "goal 92");
  percent("  overall intervals that do", alike.overall_holding / seeds, "");
  percent("50 tests 30% slower: found", slowed.found / slowed.changed, "goal 95");
  percent("  standing out from the overall ratio", slowed.standing_out / slowed.changed, "");
  percent("  other tests flagged", slowed.flagged / slowed.unchanged, "");
  percent("  intervals that hold the truth",
          slowed.intervals_holding / (slowed.changed + slowed.unchanged), "goal 92");
}

}  // namespace overrun::bench
