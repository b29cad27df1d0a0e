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

  /// Whether every part passed, and no case was lost.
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
