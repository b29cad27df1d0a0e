#include "sample/simulated_run.hpp"
#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include "frameworks/gtest/gtest_filter.hpp"

namespace overrun {

Run simulate_gtest(std::string test, const std::vector<PlannedCase>& cases,
                   const std::string& filter, double overhead, double limit) {
  const GtestFilter selection(filter);
  const auto count = std::ranges::count_if(
      cases, [&](const PlannedCase& planned) { return selection.runs(planned.name); });
  Run run{.test = std::move(test), .seconds = overhead, .detail = "Completed"};
  auto& output = run.output.emplace();
  if (!filter.empty()) output = "Note: Google Test filter = " + filter + "\n";
  output += fmt::format(
      "[==========] Running {} tests from 1 test case.\n[----------] Global test environment "
      "set-up.\n",
      count);
  for (const auto& planned : cases) {
    if (!selection.runs(planned.name)) continue;
    output += "[ RUN      ] " + planned.name + "\n";
    const auto milliseconds = std::llround(planned.seconds * 1000);
    *run.seconds += static_cast<double>(milliseconds) / 1000;
    if (*run.seconds >= limit) {
      run.status = Status::timeout;
      constexpr double overshoot = 1.0002;  // CTest takes a moment to end a test
      run.seconds = limit * overshoot;
      return run;
    }
    output += fmt::format("[       OK ] {} ({} ms)\n", planned.name, milliseconds);
  }
  output += fmt::format(
      "\n[----------] Global test environment tear-down\n[==========] {0} tests from 1 test case "
      "ran. ({1:.0f} ms total)\n[  PASSED  ] {0} tests.\n",
      count, (*run.seconds - overhead) * 1000);
  return run;
}

void truncate_like_ctest(Run& run) {
  constexpr std::size_t kept = 1024;
  if (run.status != Status::passed || !run.output || run.output->size() <= kept) return;
  run.output->resize(kept);
  *run.output +=
      "...\nThe rest of the test output was removed since it exceeds the threshold of 1024 "
      "bytes.\n";
}

}  // namespace overrun
