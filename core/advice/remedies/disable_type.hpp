#pragma once

#include "advice/remedies/remedy_kind.hpp"

namespace overrun {

/// Switches an instantiation option off, so that the whole build has no case of its types.
/// advice/type_options.hpp finds the options.
struct DisableType {
  static constexpr Scope scope = Scope::build;

  std::string option;
  Names cases;  // that this test loses

  Action action() const { return Action::disable_type; }
  bool loses(std::string_view case_name) const { return has(cases, case_name); }
  std::optional<bool> shows_in(const StoredRun& run) const;
  void save(SavedChange& saved) const;
  static std::optional<DisableType> restore(const SavedChange& saved);
  bool operator==(const DisableType&) const = default;
};

}  // namespace overrun
