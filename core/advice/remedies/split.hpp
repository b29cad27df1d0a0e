#pragma once

#include "advice/remedies/remedy_kind.hpp"

namespace overrun {

/// Runs the test's cases as several tests.
struct Split {
  static constexpr Scope scope = Scope::test;

  int parts = 0;

  /// The fewest parts that fit.
  static std::optional<Proposal<Split>> propose(const Assessment& assessment, const Policy& policy);

  Action action() const { return Action::split; }
  bool loses(std::string_view /*case_name*/) const { return false; }
  std::optional<bool> shows_in(const StoredRun& /*run*/) const { return std::nullopt; }
  void save(SavedChange& saved) const { saved.shards = parts; }
  static std::optional<Split> restore(const SavedChange& saved);

  bool operator==(const Split&) const = default;
};

}  // namespace overrun
