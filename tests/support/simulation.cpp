#include "support/simulation.hpp"

#include "advice/coverage.hpp"
#include "cache/query.hpp"
#include "cache/store.hpp"
#include "frameworks/frameworks.hpp"
#include "support/harness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace overrun::test {
namespace {

constexpr int nights = 14;
const Names builds{"Sim-gnu-debug", "Sim-intel-debug", "Sim-clang-debug", "Sim-gnu-opt"};

class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}
  double between(double least, double most) {
    return std::uniform_real_distribution(least, most)(random_);
  }
  int whole(int least, int most) { return std::uniform_int_distribution(least, most)(random_); }
  double factor(double deviation) { return std::lognormal_distribution(0.0, deviation)(random_); }

 private:
  std::mt19937 random_;
};

double total_of(const std::vector<PlannedCase>& cases, const Names& without = {}) {
  double total = Simulation::overhead;
  for (const auto& planned : cases) total += has(without, planned.name) ? 0 : planned.seconds;
  return total;
}

void scale(std::vector<PlannedCase>& cases, double factor) {
  for (auto& planned : cases) planned.seconds *= factor;
}

/// One test's cases in each build. Debug builds differ by 20% a family, and from opt by 45%.
std::vector<std::vector<PlannedCase>> draw_cases(Dice& dice, double total_in_first_build) {
  const std::array speeds{1.0, dice.between(0.3, 0.75), dice.between(0.25, 0.45), 0.08};
  std::vector<std::vector<PlannedCase>> cases(builds.size());
  for (int family = 0, count = dice.whole(4, 10); family < count; ++family) {
    const auto name = fmt::format("family{}", family);
    const double seconds = dice.factor(1.0);
    const double twin_ratio = 1.05 * dice.factor(0.08);
    const bool has_twin = dice.between(0, 1) < 0.8;
    for (std::size_t build = 0; build < builds.size(); ++build) {
      const double own =
          seconds * speeds[build] *
          dice.factor(build == 3 ? std::sqrt(0.45 * 0.45 - 0.02) : 0.2 / std::sqrt(2.0));
      cases[build].push_back({has_twin ? twin(name, "int") : "S." + name, own});
      if (has_twin)
        cases[build].push_back({twin(name, "size_t"), own * twin_ratio * dice.factor(0.03)});
    }
  }
  const double factor = total_in_first_build / (total_of(cases[0]) - Simulation::overhead);
  for (auto& of_build : cases) scale(of_build, factor);
  return cases;
}

/// The chance that a night with this median stays below `seconds`.
double chance_below(double seconds, double median) {
  return stats::normal_cdf(std::log(seconds / median) / Simulation::night_noise);
}

/// The rule of 2018: drop the int twins of the two slowest families that the latest run shows.
Names cut_by_hand(const Advice& advice) {
  std::vector<std::pair<double, std::string>> seen;
  const auto& run = *advice.risk.worst().current.back();
  for (const auto& result : run.log()->cases) {
    if (result.name.ends_with("_int_int"))
      seen.emplace_back(result.seconds.value_or(seconds_in_cut_case(run).value_or(0)), result.name);
  }
  std::ranges::sort(seen, std::greater());
  Names cut;
  for (std::size_t i = 0; i < std::min<std::size_t>(seen.size(), 2); ++i)
    cut.push_back(seen[i].second);
  return cut;
}

/// The fewest families that must go when the true times are known.
std::size_t least_families_lost(const std::vector<PlannedCase>& cases, const Policy& policy) {
  std::map<std::string, double> cheapest;
  double total = Simulation::overhead;
  for (const auto& planned : cases) {
    if (planned.seconds < policy.least_saving_share * simulated_limit) total += planned.seconds;
    auto& least =
        cheapest.try_emplace(split_case_name(planned.name).family, planned.seconds).first->second;
    least = std::min(least, planned.seconds);
  }
  std::vector<double> kept;
  for (const auto& [family, seconds] : cheapest) {
    if (seconds >= policy.least_saving_share * simulated_limit) total += kept.emplace_back(seconds);
  }
  std::ranges::sort(kept, std::greater());
  std::size_t lost = 0;
  while (lost < kept.size() && total * std::exp(stats::z90 * Simulation::night_noise) >=
                                   policy.ceiling_share * simulated_limit)
    total -= kept[lost++];
  return lost;
}

/// For a split, that of its slowest part.
double true_seconds_after(const std::vector<PlannedCase>& cases, const Change& change) {
  const auto* split = change.as<Split>();
  if (split == nullptr) return total_of(cases, change.cases().disable);
  std::vector<std::vector<PlannedCase>> parts(static_cast<std::size_t>(split->parts));
  for (std::size_t i = 0; i < cases.size(); ++i) {
    auto part = split->moved.empty() ? i % parts.size() : 0;
    for (std::size_t other = 0; other < split->moved.size(); ++other) {
      if (has(split->moved[other], cases[i].name)) part = other + 1;
    }
    parts[part].push_back(cases[i]);
  }
  double slowest = 0;
  for (const auto& part : parts) slowest = std::max(slowest, total_of(part));
  return slowest;
}

}  // namespace

Submission night_of(const std::string& build, int night, const std::string& site) {
  Submission submission;
  submission.project = "Demo";
  submission.site = site;
  submission.build = build;
  submission.day = day("2020-03-01") + Days(night);
  submission.started = submission.day + std::chrono::hours(7);
  submission.origin = Origin::ctest_file;
  return submission;
}

std::string twin(const std::string& family, const std::string& offset) {
  return fmt::format("S.{}_double_int_{}", family, offset);
}

std::vector<PlannedCase> twins(const std::vector<std::pair<std::string, double>>& families,
                               double factor) {
  std::vector<PlannedCase> cases;
  for (const auto& [family, seconds] : families) {
    for (const auto* offset : {"int", "size_t"})
      cases.push_back({twin(family, offset), seconds * factor});
  }
  return cases;
}

Run gtest_run(const std::string& test, const std::vector<PlannedCase>& cases,
              const std::string& filter) {
  auto run = simulate_gtest(test, cases, filter, 0.1, simulated_limit);
  run.command = "program";
  return run;
}

Survey survey_of(const std::vector<Submission>& submissions, const Policy& policy) {
  Cache cache({});
  for (const auto& submission : submissions) store(cache, submission);
  History history{"Demo", DayRange::all(), list_submissions(cache, "Demo", DayRange::all())};
  history.tests = load_tests(cache, history.submissions);
  const SurveyOptions options{
      .limit = simulated_limit,
      .is_wanted = [](const TestHistory&) { return true; },
      .load_details = [&](TestHistory& test) { load_all_details(cache, test); }};
  return survey(std::move(history), policy, options);
}

Simulation::Simulation(unsigned seed, int tests) {
  Dice dice(seed);
  for (const auto& build : builds) {
    for (int night = 0; night < nights; ++night) submissions.push_back(night_of(build, night));
  }
  // The third build's machine is slow on its last two nights.
  const double slowdown = dice.between(2.2, 3);
  for (int number = 0; number < tests; ++number) {
    const auto name = fmt::format("test{}", number);
    // Of every 20 tests, 5 have slow cases, 5 have one other cause each, and 10 are healthy.
    constexpr std::array kinds{Cause::hang, Cause::regression, Cause::erratic, Cause::one_off,
                               Cause::slow_machine};
    const auto slot = static_cast<std::size_t>(number % 20);
    const auto cause = slot < 5 ? Cause::slow_cases : slot < 10 ? kinds[slot - 5] : Cause::unknown;
    auto cases = draw_cases(dice, cause == Cause::slow_cases ? dice.between(520, 1300)
                                  : cause == Cause::unknown  ? dice.between(10, 420)
                                                             : dice.between(180, 300));
    if (cause == Cause::slow_machine) scale(cases[2], dice.between(290, 360) / total_of(cases[2]));
    const int event = cause == Cause::regression ? dice.whole(4, 11) : dice.whole(3, nights - 1);
    const auto by_time = [](const PlannedCase& planned) { return planned.seconds; };
    const auto quickest = static_cast<std::size_t>(std::ranges::min_element(cases[0], {}, by_time) -
                                                   cases[0].begin());
    const double rise = dice.between(2.4, 3.4);
    const bool keeps_hanging = dice.between(0, 1) < 0.5;

    for (std::size_t build = 0; build < builds.size(); ++build) {
      for (int night = 0; night < nights; ++night) {
        auto tonight = cases[build];
        double factor =
            dice.factor(night_noise) * (build == 2 && night >= nights - 2 ? slowdown : 1);
        if (cause == Cause::regression && night >= event) factor *= rise;
        if (build == 0 && cause == Cause::erratic && dice.between(0, 1) < 0.45)
          factor *= dice.between(2, 4);
        if (build == 0 && cause == Cause::one_off && night == event) factor *= 4;
        scale(tonight, factor);
        if (build == 0 && cause == Cause::hang &&
            (night == event || (keeps_hanging && night > event)))
          tonight[quickest].seconds = 1e5;
        submissions[build * nights + static_cast<std::size_t>(night)].runs.push_back(
            simulate_gtest(name, tonight, "", overhead * factor, simulated_limit));
      }
      if (cause == Cause::regression) scale(cases[build], rise);
      const bool by_own_time =
          cause == Cause::regression || total_of(cases[build]) > 0.8 * simulated_limit;
      const auto own_cause = build == 2 && !by_own_time ? Cause::slow_machine
                             : cause == Cause::regression || (build == 0 && slot >= 5 && slot < 9)
                                 ? cause
                                 : Cause::slow_cases;
      truth[{name, builds[build]}] = {cases[build], own_cause};
    }
  }
}

void SimulationScore::add(const Simulation& simulation, const Policy& policy,
                          std::optional<Action> remedy) {
  const auto result = survey_of(simulation.submissions, policy);
  for (const auto& [key, truth] : simulation.truth) {
    const auto& advice = *result.find_advice(key.first, key.second);
    const auto* wanted = remedy ? advice.offer(*remedy) : nullptr;
    const auto& change = wanted != nullptr ? wanted->change : advice.change;
    if (advice.risk.level() >= Level::act || advice.risk.worst().timeouts > 0) {
      causes[truth.cause].first += static_cast<int>(advice.cause == truth.cause);
      causes[truth.cause].second += 1;
    }
    const bool removes =
        change.action() == Action::disable || change.action() == Action::disable_test;
    const bool passing_trouble = truth.cause == Cause::hang || truth.cause == Cause::one_off ||
                                 truth.cause == Cause::slow_machine;
    disabled_for_passing_trouble += static_cast<int>(removes && passing_trouble);
    if (truth.cause != Cause::slow_cases) continue;

    const double after = true_seconds_after(truth.cases, change);
    if (advice.risk.worst().timeouts > 0 &&
        total_of(truth.cases) > policy.ceiling_share * simulated_limit) {
      timeouts += 1;
      cured +=
          chance_below(change.action() == Action::raise_limit ? change.as<RaiseLimit>()->new_limit
                                                              : simulated_limit,
                       after);
      cured_by_hand += chance_below(simulated_limit, total_of(truth.cases, cut_by_hand(advice)));
    }
    if (change.action() != Action::disable && change.action() != Action::split) continue;
    patches += 1;
    errors.push_back(std::abs(change.forecast->seconds / after - 1));
    interval_holds +=
        chance_below(change.forecast->high, after) - chance_below(change.forecast->low, after);
    needless_family_losses +=
        static_cast<int>(lost_families(*advice.model, change.cases().disable).size() >
                         least_families_lost(truth.cases, policy));
    // With perfect knowledge, a test whose slow nights stay under the target is left alone.
    needless_cuts +=
        static_cast<int>(total_of(truth.cases) * std::exp(stats::z90 * Simulation::night_noise) <
                         policy.target_share * simulated_limit);
  }
}

double SimulationScore::share_of_causes_right() const {
  double right = 0;
  double all = 0;
  for (const auto& [cause, counts] : causes) {
    right += counts.first;
    all += counts.second;
  }
  return right / all;
}

}  // namespace overrun::test
