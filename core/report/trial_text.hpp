#pragma once

#include "advice/advice.hpp"
#include "execute/trial.hpp"
#include "report/row_writer.hpp"

// What `try` finds, in words and rows.
namespace overrun {

/// A change of a patch, and how its test ran.
struct TriedChange {
  Change change;
  Trial trial;
  /// How many times as long the build takes for the cases that both have finished.
  std::optional<double> dashboard_ratio;

  /// The dashboard's cases that the folder lacks, where that makes the trial worthless.
  Names absent_cases;

  /// That of the change, for the parts that it is about.
  std::optional<Forecast> forecast_for(const TriedTest& test) const;
  /// Whether every part passed, with just the cases that it should have.
  bool has_worked() const;
  /// The part's time, scaled to the dashboard's build.
  std::optional<double> scaled_seconds(const TriedTest& test) const;
  /// Whether a part passed here, but only because this machine is quicker.
  bool would_time_out_there() const;
};

Record tried_record(const TriedChange& tried, const TriedTest& test);
/// How it went, against the forecast.
std::string trial_text(const TriedChange& tried);

}  // namespace overrun
