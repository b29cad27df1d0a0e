#pragma once

#include "advice/remedies/remedy_kind.hpp"

namespace overrun {

/// Runs no other test beside this one, so that it need not share cores or a GPU.
struct RunAlone {
  static constexpr Scope scope = Scope::test;

  /// Its quickest nights stand for those without contention.
  static std::optional<Proposal<RunAlone>> propose(const Assessment& assessment);

  Action action() const { return Action::run_serial; }
  bool loses(std::string_view /*case_name*/) const { return false; }
  /// No result says what ran beside it.
  std::optional<bool> shows_in(const StoredRun& /*run*/) const { return std::nullopt; }
  void save(SavedChange& /*saved*/) const {}
  static std::optional<RunAlone> restore(const SavedChange& saved);

  bool operator==(const RunAlone&) const = default;
};

}  // namespace overrun
