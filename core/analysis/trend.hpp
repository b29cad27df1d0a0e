#pragma once

#include "model/history.hpp"

#include <span>

namespace overrun {

using Samples = std::vector<const Sample*>;
using SampleSpan = std::span<const Sample* const>;

/// A change in how long a test takes.
struct Step {
  const Sample* first = nullptr;  // the first run after it
  double ratio = 1;               // after over before; a lower bound where runs timed out
  double machine_ratio = 1;       // the same for the submissions' other tests
  bool new_filter = false;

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
};

/// `runs` are timed runs, oldest first.
Trend find_trend(SampleSpan runs, int baseline_nights);

/// The gtest filter that a run had: empty text for none, nothing if its output does not tell.
std::optional<std::string> filter_of(const Sample& run);

int count_nights(SampleSpan runs);
double log_seconds(const Sample& run);
double median_machine(SampleSpan runs);

}  // namespace overrun
