#pragma once

#include "advice/remedies/remedy_kind.hpp"

namespace overrun {

/// Gives the test a higher time limit of its own.
struct RaiseLimit {
  static constexpr Scope scope = Scope::test;

  double old_limit = 0;
  double new_limit = 0;

  /// A round limit under which the test stays within the policy's target.
  static std::optional<Proposal<RaiseLimit>> propose(const Assessment& assessment,
                                                     const Policy& policy);

  Action action() const { return Action::raise_limit; }
  bool loses(std::string_view /*case_name*/) const { return false; }
  std::optional<bool> shows_in(const StoredRun& run) const;
  void save(SavedChange& saved) const;
  static std::optional<RaiseLimit> restore(const SavedChange& saved);

  bool operator==(const RaiseLimit&) const = default;
};

}  // namespace overrun
