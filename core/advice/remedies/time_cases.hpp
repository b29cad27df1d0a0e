#pragma once

#include "advice/remedies/remedy_kind.hpp"

namespace overrun {

/// Makes the framework print the time of each case. It cures nothing, but shows what would.
struct TimeCases {
  static constexpr Scope scope = Scope::test;

  Action action() const { return Action::investigate; }
  bool loses(std::string_view /*case_name*/) const { return false; }
  std::optional<bool> shows_in(const StoredRun& run) const {
    if (run.log() == nullptr || run.log()->framework == Framework::none) return std::nullopt;
    return !run.log()->cases.empty();
  }
  void save(SavedChange& /*saved*/) const {}
  static std::optional<TimeCases> restore(const SavedChange& saved) {
    if (saved.action != Action::investigate) return std::nullopt;
    return TimeCases{};
  }
  bool operator==(const TimeCases&) const = default;
};

}  // namespace overrun
