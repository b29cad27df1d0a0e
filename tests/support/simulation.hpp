#pragma once

#include "advice/survey.hpp"
#include "sample/simulated_run.hpp"

namespace overrun::test {

inline constexpr double simulated_limit = 600;

/// Night 0 is 2020-03-01.
Submission night_of(const std::string& build, int night, const std::string& site = "node");
/// `S.<family>_double_int_<offset>`.
std::string twin(const std::string& family, const std::string& offset);
/// For each family, an int and a size_t case that both take its time.
std::vector<PlannedCase> twins(const std::vector<std::pair<std::string, double>>& families,
                               double factor = 1);
Run gtest_run(const std::string& test, const std::vector<PlannedCase>& cases,
              const std::string& filter = "");

/// Stores the submissions in memory and surveys them, by the product's own path.
Survey survey_of(const std::vector<Submission>& submissions, const Policy& policy);

/// A project with known truth: 200 tests, three debug builds and an opt build, 14 nights.
struct Simulation {
  struct Truth {
    std::vector<PlannedCase> cases;  // the median times of the next night
    Cause cause = Cause::slow_cases;
  };
  explicit Simulation(unsigned seed, int tests = 200);

  static constexpr double night_noise = 0.05;
  static constexpr double overhead = 2;
  std::vector<Submission> submissions;
  std::map<std::pair<std::string, std::string>, Truth> truth;  // by test and build
};

/// Counts, to be summed over seeds.
struct SimulationScore {
  int timeouts = 0;          // tests that time out from slow cases
  double cured = 0;          // the chance that the next night passes after the patch, summed
  double cured_by_hand = 0;  // likewise for the rule of 2018
  std::vector<double> errors;
  double interval_holds = 0;
  int patches = 0;
  int needless_family_losses = 0;
  int needless_cuts = 0;
  std::map<Cause, std::pair<int, int>> causes;  // right, of all
  int disabled_for_passing_trouble = 0;

  /// `remedy` is taken wherever it is on offer, as with --remedy.
  void add(const Simulation& simulation, const Policy& policy,
           std::optional<Action> remedy = std::nullopt);
  double share_of_causes_right() const;
};

}  // namespace overrun::test
