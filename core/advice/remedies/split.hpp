#pragma once

#include "advice/remedies/remedy_kind.hpp"
#include "timing/forecast/forecast.hpp"

namespace overrun {

/// Runs the test's cases as several tests.
struct Split {
  static constexpr Scope scope = Scope::test;

  int parts = 0;
  /// The cases of each part but the first. That one runs all others, so a case that is added later
  /// runs too. Empty where case times are missing, and the framework deals the cases in turn.
  std::vector<Names> moved;
  /// The parts of the same program that this split leaves as they are.
  int other_parts = 0;
  /// The test is one of the shards of an earlier split, which all give way to this one.
  bool replaces_shards = false;

  /// The fewest parts that fit, balanced by the case times; failing that, parts whose medians fit.
  /// `builds` holds the test's other parts.
  static std::optional<Proposal<Split>> propose(const Assessment& own,
                                                const std::vector<Assessment>& builds,
                                                const Policy& policy);
  /// The fewest of the framework's own shards that fit.
  static std::optional<Proposal<Split>> propose_shards(const Advice& advice);
  /// Some shards, with no forecast of whether they will do.
  static std::optional<Split> propose_without_times(const Advice& advice);

  /// The time of the slowest part.
  Forecast forecast(const ForecastModel& model) const;

  Action action() const { return Action::split; }
  bool loses(std::string_view /*case_name*/) const { return false; }
  std::optional<bool> shows_in(const StoredRun& run) const;
  void save(SavedChange& saved) const {
    saved.shards = parts;
    saved.other_parts = other_parts;
  }
  static std::optional<Split> restore(const SavedChange& saved);

  bool operator==(const Split&) const = default;
};

}  // namespace overrun
