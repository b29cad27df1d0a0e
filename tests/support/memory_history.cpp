#include "support/memory_history.hpp"
#include <algorithm>
#include <cmath>
#include <random>
#include "formats/policy_file.hpp"
#include "support/simulation.hpp"

namespace overrun::test {

StoredSubmission& MemoryHistory::submission(const std::string& build, int night,
                                            const std::string& site) {
  auto& stored = submissions_[{night, build, site}];
  if (!stored) {
    const auto made = night_of(build, night, site);
    stored = std::make_shared<StoredSubmission>(
        StoredSubmission{static_cast<const SubmissionHeader&>(made),
                         static_cast<SubmissionId>(submissions_.size())});
  }
  return *stored;
}

void MemoryHistory::add(const std::string& test, const std::string& build, int night, Status status,
                        double seconds, const std::string& site) {
  const auto [place, is_new] = places_.try_emplace(test, tests_.size());
  if (is_new) tests_.push_back({test});
  auto& all = tests_[place->second].series;
  auto series = std::ranges::find_if(
      all, [&](const Series& s) { return s.build() == build && s.site() == site; });
  if (series == all.end()) series = all.emplace(series);
  const auto& owner = submission(build, night, site);
  series->runs.push_back({{owner.id, static_cast<TestId>(place->second)}, &owner, status, seconds});
}

void MemoryHistory::add_nights(const std::string& test, const std::string& build,
                               std::string_view letters, double seconds, const std::string& site) {
  int night = 0;
  for (const char letter : letters) {
    if (letter != '-')
      add(test, build, night, static_cast<Status>(std::string_view("psft").find(letter)),
          letter == 't' ? simulated_limit : seconds, site);
    ++night;
  }
}

RunList MemoryHistory::runs(const std::string& test) const {
  RunList all;
  for (const auto& series : tests_[places_.at(test)].series) {
    for (const auto& run : series.runs) all.push_back(&run);
  }
  std::ranges::stable_sort(all, {}, &StoredRun::day);
  return all;
}

Pairing MemoryHistory::pair(const std::string& a, const std::string& b) const {
  std::vector<SubmissionPtr> all;
  for (const auto& [key, stored] : submissions_) all.push_back(stored);
  return pair_builds(all, Selector(a), Selector(b), default_policy());
}

void ComparisonScore::add(unsigned seed, int tests, int slowed) {
  constexpr double slowdown = 1.3;
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  stats::Values usual;
  for (int test = 0; test < tests; ++test) usual.push_back(std::exp(3 + normal(random)));
  MemoryHistory history;
  for (int night = 0; night < 14; ++night) {
    for (const std::string build : {"cuda-8.0-opt", "cuda-9.0-opt"}) {
      const double shared = 0.05 * normal(random);
      for (int test = 0; test < tests; ++test) {
        const double factor = (test < slowed && build == "cuda-9.0-opt" ? slowdown : 1) *
                              std::exp(shared + 0.08 * normal(random));
        history.add(std::to_string(test), build, night, Status::passed,
                    usual[static_cast<std::size_t>(test)] * factor);
      }
    }
  }
  const auto comparison = history.compare("cuda=8.0", "cuda=9.0");
  const auto holds = [](const Ratio& ratio, double truth) {
    return ratio.low <= truth && ratio.high >= truth ? 1 : 0;
  };
  overall_holding += holds(comparison.overall, 1);
  for (const auto& row : comparison.tests) {
    const bool is_slowed = parse_integer(row.history->test) < slowed;
    (is_slowed ? changed : unchanged) += 1;
    if (!is_slowed &&
        (row.verdict == Verdict::slower || row.verdict == Verdict::faster || row.stands_out))
      flagged += 1;
    if (is_slowed && row.verdict == Verdict::slower) found += 1;
    if (is_slowed && row.stands_out) standing_out += 1;
    intervals_holding += holds(row.ratio, is_slowed ? slowdown : 1);
  }
}

}  // namespace overrun::test
