#include "analysis/limit.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace overrun {
namespace {

bool outlasts(double pass, double limit) {
  return pass > limit * 1.01 + 0.05;
}

/// What the runs of one test say about its limit.
struct Witness {
  const Sample* latest_timeout = nullptr;
  const Sample* latest_statement = nullptr;
  double longest_pass = 0;
  double longest_pass_since_timeout = 0;

  /// With an empty `build`, in all builds.
  Witness(const TestHistory& test, std::string_view build) {
    const auto keep_later = [](const Sample*& latest, const Sample& sample) {
      if (latest == nullptr || latest->submission->started <= sample.submission->started)
        latest = &sample;
    };
    const auto each_sample = [&](const auto& visit) {
      for (const auto& series : test.series) {
        if (build.empty() || series.build() == build) std::ranges::for_each(series.samples, visit);
      }
    };
    each_sample([&](const Sample& sample) {
      if (sample.timed_out() && sample.seconds > 0) keep_later(latest_timeout, sample);
      if (sample.stated_limit) keep_later(latest_statement, sample);
      if (sample.status == Status::passed)
        longest_pass = std::max(longest_pass, sample.seconds.value_or(0));
    });
    if (latest_timeout == nullptr) return;
    each_sample([&](const Sample& sample) {
      if (sample.status == Status::passed &&
          sample.submission->started >= latest_timeout->submission->started) {
        longest_pass_since_timeout =
            std::max(longest_pass_since_timeout, sample.seconds.value_or(0));
      }
    });
  }

  std::optional<double> timeout_limit() const {
    if (latest_timeout == nullptr) return std::nullopt;
    return limit_behind_timeout(*latest_timeout->seconds);
  }
};

/// The limit at which most tests timed out, unless more tests than those passed after longer: then
/// it was their own TIMEOUT, not the general one.
std::optional<double> general_limit(const std::vector<Witness>& tests) {
  std::map<double, std::ptrdiff_t> votes;
  for (const auto& test : tests) {
    if (const auto limit = test.timeout_limit()) ++votes[*limit];
  }
  std::optional<double> best;
  std::ptrdiff_t most = 0;
  for (const auto& vote : votes) {
    const auto against = std::ranges::count_if(
        tests, [&](const Witness& w) { return outlasts(w.longest_pass, vote.first); });
    if (vote.second >= against && vote.second >= most) std::tie(best, most) = vote;
  }
  return best;
}

}  // namespace

std::string_view name_of(LimitSource source) {
  constexpr std::array names{"flag",           "policy",           "log",           "test_timeouts",
                             "build_timeouts", "project_timeouts", "ctest_default", "unknown"};
  return names.at(static_cast<std::size_t>(source));
}

std::string_view explain(LimitSource source) {
  constexpr std::array texts{"given by --limit",
                             "set in the policy",
                             "stated in a log",
                             "taken from this test's timeouts",
                             "assumed from other timeouts in this build",
                             "assumed from other timeouts in this project",
                             "assumed to be CTest's default",
                             "unknown: the test passed after longer than any limit seen"};
  return texts.at(static_cast<std::size_t>(source));
}

double limit_behind_timeout(double seconds) {
  // A kill comes a little late, and a clock may show it a little early.
  const double slack = std::max(0.01 * seconds, std::min(0.1 * seconds, 0.5));
  for (const double unit : {300.0, 60.0, 10.0, 5.0, 1.0, 0.5, 0.1}) {
    const double round = std::floor(seconds * 1.003 / unit) * unit;
    if (round > 0 && seconds - round <= slack) return round;
  }
  return seconds;
}

LimitFinder::LimitFinder(const History& history, const Policy& policy, std::optional<double> flag)
    : policy_(policy), flag_(flag) {
  std::map<std::string_view, std::vector<Witness>> in_build;
  std::vector<Witness> in_project;
  for (const auto& test : history.tests) {
    in_project.emplace_back(test, "");
    std::string_view previous;
    for (const auto& series : test.series) {
      if (series.build() != previous) in_build[series.build()].emplace_back(test, series.build());
      previous = series.build();
    }
  }
  for (const auto& [build, tests] : in_build) by_build_[std::string(build)] = general_limit(tests);
  by_project_ = general_limit(in_project);
}

Limit LimitFinder::find(const TestHistory& test, const std::string& build) const {
  if (flag_) return {flag_, LimitSource::flag};
  if (const auto limit = policy_.for_test(build, test.test).limit)
    return {limit, LimitSource::policy};
  const Witness own(test, build);
  if (own.latest_statement != nullptr &&
      (own.latest_timeout == nullptr ||
       own.latest_timeout->submission->started <= own.latest_statement->submission->started ||
       !outlasts(*own.latest_timeout->seconds, *own.latest_statement->stated_limit * 1.1))) {
    return {*own.latest_statement->stated_limit, LimitSource::log};
  }
  if (const auto limit = own.timeout_limit();
      limit && !outlasts(own.longest_pass_since_timeout, *limit)) {
    return {limit, LimitSource::test_timeouts};
  }
  const auto in_build = by_build_.find(build);
  const auto of_build = in_build == by_build_.end() ? std::nullopt : in_build->second;
  for (const Limit& guess : {Limit{Witness(test, "").timeout_limit(), LimitSource::test_timeouts},
                             Limit{of_build, LimitSource::build_timeouts},
                             Limit{by_project_, LimitSource::project_timeouts},
                             Limit{policy_.default_limit, LimitSource::ctest_default}}) {
    if (guess.seconds && !outlasts(own.longest_pass, *guess.seconds)) return guess;
  }
  return {};
}

}  // namespace overrun
