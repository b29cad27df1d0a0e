#pragma once

#include "model/case_name.hpp"
#include "model/change.hpp"

namespace overrun {

/// Where a case's time comes from, best first.
enum class TimeBasis { measured, build_folder, twin, same_build, other_build, bound_only };

struct CaseEstimate {
  std::string name;
  CaseName parts;
  std::size_t family = 0;  // equal for twins; below the number of cases
  /// The typical time, and how unsure that is. A measured case has no interval of its own.
  Forecast time;
  TimeBasis basis = TimeBasis::measured;
  bool hidden = false;  // the filter in force excludes it
  /// False if no filter can spell its name, or if only another build shows what it is called.
  bool can_be_filtered = true;
};

Forecast scaled(const Forecast& time, double factor);

/// One flag for each case of a model: whether it runs.
using Selection = std::vector<bool>;

/// The time of a test's next run in one build, for any selection of its cases.
///
/// Independent doubts add in quadrature: the night's pace, each case's own noise, each family's
/// estimate (twins err together), and the scale between this build and those it borrows from.
struct ForecastModel {
  std::vector<CaseEstimate> cases;  // in running order
  Forecast outside;                 // time outside any case
  Forecast unnamed;                 // cases that no log names
  int unnamed_cases = 0;
  double borrowed_outside = 0;  // the seconds of `outside` that were scaled from other runs
  // Each of these is the factor between the median and an end of the 90% interval.
  double night_above = 1;
  double night_below = 1;
  double case_factor = 1;
  double scale_factor = 1;
  /// Passing runs fix the total, so doubt about an estimated case matters once it is dropped.
  bool anchored = false;
  bool may_have_more_rounds = false;  // as in Profile

  /// Sets each case's `family` from its name.
  void number_families();
  /// Makes it the model of a test that takes `factor` times as long.
  void rescale(double factor);

  /// A model of the cases at these positions, with all others as part of `outside`. It gives the
  /// same forecasts, if it keeps whole families.
  ForecastModel reduced_to(const std::vector<std::size_t>& kept) const;

  Selection as_it_runs() const;
  /// `as_it_runs` with some cases off and some back on.
  Selection with(const Names& disable, const Names& enable) const;
  /// `unnamed_share` of the unnamed cases run too.
  Forecast forecast(const Selection& selection, double unnamed_share = 1) const;

  /// How many times as long these cases take in the model, of those that it has measured. Empty if
  /// they are too quick to tell.
  std::optional<double> ratio_to(const std::vector<CaseResult>& timed_elsewhere) const;

  /// The median.
  double total(const Selection& selection) const;
  /// The least doubt of any selection between two, other than the night's.
  double least_doubt(const Selection& fewest, const Selection& most) const;
  double upper_end(double median, double doubt) const;
};

}  // namespace overrun
