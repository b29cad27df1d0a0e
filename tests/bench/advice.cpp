#include "bench/benchmarks.hpp"
#include "formats/policy_file.hpp"
#include "support/harness.hpp"
#include "support/simulation.hpp"
#include "support/true_times.hpp"

#include <fmt/core.h>

namespace overrun::bench {

namespace {

void print_simulation_score(const test::SimulationScore& score, int seeds) {
  const auto percent = [](const char* what, double share, const char* goal) {
    fmt::print("{:<48}{:6.1f}%  {}\n", what, 100 * share, goal);
  };
  fmt::print("{} seeds: {} tests that time out from slow cases, {} patches\n", seeds,
             score.timeouts, score.patches);
  percent("timeouts cured by the first patch", score.cured / score.timeouts, "goal 99");
  percent("  by the hand rule of 2018", score.cured_by_hand / score.timeouts, "");
  percent("median forecast error", stats::median(score.errors), "goal at most 4.5");
  percent("next nights inside the 90% interval", score.interval_holds / score.patches,
          "goal 86 to 96");
  percent("patches that lose a family needlessly",
          static_cast<double>(score.needless_family_losses) / score.patches, "goal at most 10");
  percent("causes right", score.share_of_causes_right(), "goal 95");
  for (const auto& [cause, counts] : score.causes)
    fmt::print("  {:<14}{} of {}\n", name_of(cause), counts.first, counts.second);
  fmt::print("tests cut without need: {} (goal 0)\n", score.needless_cuts);
  fmt::print("disabled for a hang, a one-off or two slow nights: {} (goal 0)\n",
             score.disabled_for_passing_trouble);
}

}  // namespace

void advice(int seeds) {
  test::SimulationScore advised;
  test::SimulationScore disabling;
  for (int seed = 1; seed <= seeds; ++seed) {
    const test::Simulation simulation(static_cast<unsigned>(1000 + seed));
    advised.add(simulation, default_policy());
    disabling.add(simulation, default_policy(), Action::disable);
  }
  print_simulation_score(advised, seeds);
  fmt::print("\nunder --remedy disable\n");
  print_simulation_score(disabling, seeds);
}

void kokkos() {
  const auto folder = test::shared_data("kokkos-2018");
  if (!std::filesystem::exists(folder))
    return fmt::print("skipped: {} is absent\n", folder.string());
  const test::Sandbox truth;
  truth.ok({"import", folder / "truth"});
  const auto true_runs = truth.json({"runs"});
  const auto true_cases = truth.json({"cases"});
  for (const bool with_second : {true, false}) {
    const test::Sandbox box;
    box.ok({"import", folder / "nights/Kokkos-gnu-debug-O0-serial",
            folder / "nights/Kokkos-gnu-opt-serial"});
    if (with_second) box.ok({"import", folder / "nights/Kokkos-gnu-debug-Og-serial"});
    fmt::print("{} the second debug build\n", with_second ? "with" : "without");
    const auto rows = box.json({"advise", "--build", "*O0*"});
    for (const auto& row : rows) {
      const auto name = row["test"].text();
      const double whole = *true_runs.where({{"test", name}})["seconds"].number();
      const double after = test::seconds_after_advice(row, true_runs, true_cases);
      const auto text = [](const Json& forecast) {
        return fmt::format("{:.0f} ({:.0f} to {:.0f})", *forecast["seconds"].number(),
                           *forecast["low"].number(), *forecast["high"].number());
      };
      fmt::print("  {:<40}as it is {}, true {:.0f}; {}, {} off, {} parts: {}, true {:.0f}\n", name,
                 text(row["forecast_unchanged"]), whole, row["action"].text(),
                 row["disable"].items().size(), row["parts"].items().size() + 1,
                 text(row["forecast"]), after);
    }
  }
}

}  // namespace overrun::bench
