#pragma once

#include "advice/remedies/remedy_kind.hpp"

namespace overrun {

/// Leaves the test as it is.
struct NoEdit {
  static constexpr Scope scope = Scope::nothing;

  bool investigate = false;  // someone should look into it; otherwise watching will do

  Action action() const { return investigate ? Action::investigate : Action::watch; }
  bool loses(std::string_view /*case_name*/) const { return false; }
  std::optional<bool> shows_in(const StoredRun& /*run*/) const { return std::nullopt; }
  void save(SavedChange& /*saved*/) const {}
  /// It is never saved, as there is nothing to follow up.
  static std::optional<NoEdit> restore(const SavedChange& /*saved*/) { return std::nullopt; }

  bool operator==(const NoEdit&) const = default;
};

}  // namespace overrun
