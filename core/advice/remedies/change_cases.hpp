#pragma once

#include "advice/remedies/remedy_kind.hpp"

namespace overrun {

/// Switches some cases off, and others back on. advice/case_choice.hpp finds which.
struct ChangeCases {
  static constexpr Scope scope = Scope::cases;

  Names disable;
  Names enable;

  /// Scripts know putting cases back as `watch` with a list of cases.
  Action action() const { return disable.empty() ? Action::watch : Action::disable; }
  bool loses(std::string_view case_name) const { return has(disable, case_name); }
  std::optional<bool> shows_in(const StoredRun& run) const;
  void save(SavedChange& saved) const;
  static std::optional<ChangeCases> restore(const SavedChange& saved);

  bool operator==(const ChangeCases&) const = default;
};

}  // namespace overrun
