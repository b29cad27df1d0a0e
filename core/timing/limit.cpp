#include "timing/limit.hpp"

#include "timing/parameters.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace overrun {
namespace {

bool outlasts(double pass, double limit) {
  return pass >
         limit * parameters::limits::outlasting_factor + parameters::limits::outlasting_seconds;
}

/// What the runs of one test say about its limit.
struct LimitEvidence {
  const StoredRun* latest_timeout = nullptr;
  const StoredRun* latest_statement = nullptr;
  double longest_pass = 0;
  double longest_pass_since_timeout = 0;

  explicit LimitEvidence(std::span<const Series> all) {
    const auto keep_later = [](const StoredRun*& latest, const StoredRun& run) {
      if (latest == nullptr || latest->submission->started <= run.submission->started)
        latest = &run;
    };
    const auto each_run = [&](const auto& visit) {
      for (const auto& series : all) std::ranges::for_each(series.runs, visit);
    };
    each_run([&](const StoredRun& run) {
      if (run.timed_out() && run.seconds > 0) keep_later(latest_timeout, run);
      if (run.stated_limit) keep_later(latest_statement, run);
      if (run.status == Status::passed)
        longest_pass = std::max(longest_pass, run.seconds.value_or(0));
    });
    if (latest_timeout == nullptr) return;
    each_run([&](const StoredRun& run) {
      if (run.status == Status::passed &&
          run.submission->started >= latest_timeout->submission->started) {
        longest_pass_since_timeout = std::max(longest_pass_since_timeout, run.seconds.value_or(0));
      }
    });
  }

  /// Whether a log states the limit, and no later timeout shows that it was raised since.
  bool statement_holds() const {
    if (latest_statement == nullptr) return false;
    if (latest_timeout == nullptr) return true;
    if (latest_timeout->submission->started <= latest_statement->submission->started) return true;
    return !outlasts(*latest_timeout->seconds,
                     *latest_statement->stated_limit * parameters::limits::raised_factor);
  }

  std::optional<double> timeout_limit() const {
    if (latest_timeout == nullptr) return std::nullopt;
    return limit_behind_timeout(*latest_timeout->seconds);
  }
};

/// The series of each build.
std::vector<std::span<const Series>> by_build(const TestHistory& test) {
  std::vector<std::span<const Series>> builds;
  for (const auto& series : test.series) {
    const bool continues = !builds.empty() && builds.back().front().build() == series.build();
    if (!continues) builds.emplace_back(&series, 0);
    builds.back() = {builds.back().data(), builds.back().size() + 1};
  }
  return builds;
}

/// What a build's own runs prove.
std::optional<Limit> proven_limit(const LimitEvidence& own) {
  if (own.statement_holds()) return Limit{*own.latest_statement->stated_limit, LimitSource::log};
  const auto limit = own.timeout_limit();
  if (limit && !outlasts(own.longest_pass_since_timeout, *limit))
    return Limit{limit, LimitSource::test_timeouts};
  return std::nullopt;
}

/// The limit at which most tests timed out, unless more tests than those passed after longer: then
/// it was their own TIMEOUT, not the general one.
std::optional<double> general_limit(const std::vector<LimitEvidence>& tests) {
  std::map<double, std::ptrdiff_t> votes;
  for (const auto& test : tests) {
    if (const auto limit = test.timeout_limit()) ++votes[*limit];
  }
  std::optional<double> best;
  std::ptrdiff_t most = 0;
  for (const auto& vote : votes) {
    const auto against = std::ranges::count_if(
        tests, [&](const LimitEvidence& w) { return outlasts(w.longest_pass, vote.first); });
    if (vote.second < against || vote.second < most) continue;
    best = vote.first;
    most = vote.second;
  }
  return best;
}

}  // namespace

std::string_view name_of(LimitSource source) {
  constexpr std::array names{"flag",           "policy",           "log",           "test_timeouts",
                             "build_timeouts", "project_timeouts", "ctest_default", "unknown"};
  return names.at(static_cast<std::size_t>(source));
}

double limit_behind_timeout(double seconds) {
  using namespace parameters::limits;
  const double slack = std::max(late_kill_fraction * seconds,
                                std::min(most_late_kill_fraction * seconds, late_kill_seconds));
  for (const double unit : round_units) {
    const double round = std::floor(seconds * early_kill_factor / unit) * unit;
    if (round > 0 && seconds - round <= slack) return round;
  }
  return seconds;
}

LimitFinder::LimitFinder(const History& history, const Policy& policy, std::optional<double> flag)
    : policy_(policy), flag_(flag) {
  std::map<std::string_view, std::vector<LimitEvidence>> in_build;
  std::vector<LimitEvidence> in_project;
  for (const auto& test : history.tests) {
    in_project.emplace_back(test.series);
    for (const auto series : by_build(test)) in_build[series.front().build()].emplace_back(series);
  }
  for (const auto& [build, tests] : in_build) by_build_[std::string(build)] = general_limit(tests);
  by_project_ = general_limit(in_project);
}

std::vector<Limit> LimitFinder::find(const TestHistory& test) const {
  const auto in_any_build = LimitEvidence(test.series).timeout_limit();
  const auto limit_in = [&](std::span<const Series> series) -> Limit {
    const auto& build = series.front().build();
    if (flag_) return {flag_, LimitSource::flag};
    if (const auto limit = policy_.for_test(build, test.test, test.whole_test()).limit)
      return {limit, LimitSource::policy};
    const LimitEvidence own(series);
    if (const auto proven = proven_limit(own)) return *proven;
    const auto general = by_build_.find(build);
    std::optional<double> in_build;
    if (general != by_build_.end()) in_build = general->second;
    for (const Limit& guess : {Limit{in_any_build, LimitSource::test_timeouts},
                               Limit{in_build, LimitSource::build_timeouts},
                               Limit{by_project_, LimitSource::project_timeouts},
                               Limit{policy_.default_limit, LimitSource::ctest_default}}) {
      if (guess.seconds && !outlasts(own.longest_pass, *guess.seconds)) return guess;
    }
    return {};
  };
  std::vector<Limit> limits;
  for (const auto series : by_build(test))
    limits.insert(limits.end(), series.size(), limit_in(series));
  return limits;
}

double LimitFinder::lowest_general_limit() const {
  double lowest = std::min(policy_.default_limit, by_project_.value_or(policy_.default_limit));
  for (const auto& [build, limit] : by_build_) lowest = std::min(lowest, limit.value_or(lowest));
  return flag_.value_or(lowest);
}

}  // namespace overrun
