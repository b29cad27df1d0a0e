#pragma once

#include "timing/runs.hpp"

#include <span>

namespace overrun {

enum class StepKind {
  time,    // only its times show it
  filter,  // it runs under another filter since
  parts,   // it was split, or no longer is
  cases,   // it gained or lost cases, or some became far quicker
  limit,   // it timed out, and then its limit was raised
};

/// A change in how long a test takes.
struct Step {
  const StoredRun* first = nullptr;  // the first run after it
  double ratio = 1;                  // after over before; a lower bound where runs timed out
  double machine_ratio = 1;          // the same for the submissions' other tests
  StepKind kind = StepKind::time;

  bool has_new_filter() const { return kind == StepKind::filter || kind == StepKind::parts; }
  /// Whether the other tests slowed enough to account for it.
  bool is_the_machine() const;
};

struct Drift {
  double seconds_per_night = 0;
  Day last_day{};
  double seconds_on_last_day = 0;

  double seconds_on(Day day) const;
  /// Empty if that is more than a year away.
  std::optional<Day> reaches(double limit) const;
};

struct Trend {
  std::optional<Step> step;    // the last change that has become the baseline
  std::optional<Step> jump;    // a change in the last nights, too young to be that
  std::optional<Drift> drift;  // a steady rise since the step
  /// The first run after the last known change to the test itself. Those before it are another
  /// test's, in effect. Null if there was none.
  const StoredRun* same_test_since = nullptr;
  /// A last night with far quicker or far fewer cases, which may be an odd one.
  const StoredRun* cases_may_have_changed = nullptr;
};

/// Both lists are timed runs, oldest first. Those in `past` only serve as the time before a step.
Trend find_trend(RunSpan runs, int baseline_nights, RunSpan past = {},
                 const StoredRun* limit_raised_at = nullptr);

}  // namespace overrun
