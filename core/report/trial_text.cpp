#include "report/trial_text.hpp"

#include <fmt/core.h>
#include "report/records.hpp"
#include "report/timing_text.hpp"

#include <algorithm>

namespace overrun {
namespace {

constexpr std::size_t lost_cases_named = 5;
/// Within this factor, the two machines count as equally quick.
constexpr double same_speed_ratio = 1.15;

std::string outcome_text(const TriedTest& test) {
  switch (test.status) {
    case Status::timeout:
      return fmt::format("{} still times out after {}", test.name, seconds_text(test.limit));
    case Status::failed:
      if (test.end.succeeded()) return test.name + " fails, by what CTest is told to expect of it";
      return fmt::format("{} fails: it {} ({})", test.name, test.end.text(), test.end.last_lines);
    case Status::skipped: return test.name + " skips itself here, which shows nothing";
    case Status::passed: break;
  }
  return fmt::format("{} passes in {}", test.name, seconds_text(test.seconds));
}

std::string against_forecast_text(const TriedChange& tried) {
  std::string text;
  std::string subject;
  if (tried.trial.tests.size() > 1)
    subject =
        tried.change.as<Split>() != nullptr ? " for the slowest part" : " for " + tried.change.test;
  if (const auto& forecast = tried.change.forecast)
    text = fmt::format(" The forecast{} was {}.", subject, forecast_text(*forecast));
  const auto& slowest = *std::ranges::max_element(tried.trial.tests, {}, &TriedTest::seconds);
  if (slowest.status == Status::timeout && tried.dashboard_ratio &&
      *tried.dashboard_ratio < 1 / same_speed_ratio)
    return text + fmt::format(
                      " But the same cases take {:.3g} times as long here as on the dashboard, so "
                      "it may fit there.",
                      1 / *tried.dashboard_ratio);
  if (slowest.status != Status::passed) return text;
  if (!tried.dashboard_ratio)
    return text + " No case tells how this machine's speed compares with the dashboard's.";
  const double ratio = *tried.dashboard_ratio;
  if (std::max(ratio, 1 / ratio) < same_speed_ratio && !tried.would_time_out_there()) return text;
  return text + fmt::format(
                    " The same cases take {:.3g} times as long on the dashboard, where that would "
                    "be {}{}.",
                    ratio, seconds_text(*tried.scaled_seconds(slowest)),
                    tried.would_time_out_there() ? ", over the limit" : "");
}

std::string cases_of_trial_text(const TriedChange& tried) {
  const auto& trial = tried.trial;
  const auto named = [](const Names& cases) { return some_of(cases, lost_cases_named); };
  if (!tried.absent_cases.empty())
    return fmt::format(" That shows little, as this folder lacks {}.", named(tried.absent_cases));
  if (!trial.cases_unmoved.empty())
    return fmt::format(
        " The patch has no effect on {}; a script or a filter of the test's own may overrule it.",
        named(trial.cases_unmoved));
  if (trial.cases_before.empty())
    return " Its program lists no cases, so a lost one would not show.";
  if (trial.cases_lost.empty()) {
    const auto meant = tried.change.lost_cases();
    return meant.empty()
               ? " No case is lost."
               : fmt::format(" It leaves out {}, as meant, and no other case.", named(meant));
  }
  return fmt::format(" It loses {} that the patch does not name: {}.",
                     counted(trial.cases_lost.size(), "case"), named(trial.cases_lost));
}

std::string left_behind_text(const Trial& trial) {
  for (const auto& test : trial.tests) {
    if (test.end.left_output_open)
      return fmt::format(
          " Warning: {} leaves a process behind that holds its output, for which CTest may wait.",
          test.name);
  }
  return "";
}

}  // namespace

bool TriedChange::has_worked() const {
  const auto has_passed = [](const TriedTest& test) { return test.status == Status::passed; };
  return std::ranges::all_of(trial.tests, has_passed) && trial.cases_lost.empty() &&
         trial.cases_unmoved.empty() && absent_cases.empty();
}

std::optional<Forecast> TriedChange::forecast_for(const TriedTest& test) const {
  if (change.as<Split>() == nullptr && test.name != change.test) return std::nullopt;
  return change.forecast;
}

std::optional<double> TriedChange::scaled_seconds(const TriedTest& test) const {
  if (!dashboard_ratio) return std::nullopt;
  return *dashboard_ratio * test.seconds;
}

bool TriedChange::would_time_out_there() const {
  return std::ranges::any_of(trial.tests, [&](const TriedTest& test) {
    return test.status == Status::passed && scaled_seconds(test) > test.limit;
  });
}

Record tried_record(const TriedChange& tried, const TriedTest& test) {
  const auto forecast = tried.forecast_for(test);
  return {{"test", test.name},
          {"status", name_of(test.status)},
          {"seconds", test.seconds},
          {"cases_run", test.cases_run},
          {"cases_lost", tried.trial.cases_lost},
          {"worked", tried.has_worked()},
          {"losses_checked", !tried.trial.cases_before.empty()},
          {"limit", test.limit},
          {"forecast", forecast_value(forecast)},
          {"forecast_seconds", forecast ? Value(forecast->seconds) : Value()},
          {"scaled_seconds", tried.scaled_seconds(test)},
          {"build", tried.change.build},
          {"action", name_of(tried.change.action())}};
}

std::string trial_text(const TriedChange& tried) {
  const auto subject = fmt::format("With the change for {}, ", tried.change.build);
  if (tried.trial.tests.empty()) return subject + tried.change.test + " no longer runs.";
  Names outcomes;
  for (const auto& test : tried.trial.tests) outcomes.push_back(outcome_text(test));
  return subject + join(outcomes, ", and ") + "." + against_forecast_text(tried) +
         cases_of_trial_text(tried) + left_behind_text(tried.trial);
}

}  // namespace overrun
