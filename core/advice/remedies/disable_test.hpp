#pragma once

#include "advice/remedies/remedy_kind.hpp"

namespace overrun {

/// Switches the whole test off.
struct DisableTest {
  static constexpr Scope scope = Scope::test;

  static Proposal<DisableTest> propose() { return {}; }

  Action action() const { return Action::disable_test; }
  bool loses(std::string_view /*case_name*/) const { return true; }
  std::optional<bool> shows_in(const StoredRun& run) const { return run.status == Status::skipped; }
  void save(SavedChange& /*saved*/) const {}
  static std::optional<DisableTest> restore(const SavedChange& saved) {
    if (saved.action != Action::disable_test) return std::nullopt;
    return DisableTest{};
  }

  bool operator==(const DisableTest&) const = default;
};

}  // namespace overrun
