#pragma once

#include "model/change.hpp"
#include "model/history.hpp"
#include "model/policy.hpp"

#include <concepts>

namespace overrun {

struct Advice;
struct Assessment;

/// What a remedy acts on.
enum class Scope { nothing, cases, test, build };

/// A remedy that would work, and how long the next run then takes.
template <typename Kind>
struct Proposal {
  Kind remedy;
  Forecast forecast;
};

/// What each type in the `Remedy` variant has.
template <typename Kind>
concept RemedyKind =
    std::equality_comparable<Kind> && requires(const Kind remedy, std::string_view case_name,
                                               const StoredRun& run, SavedChange& saved) {
      { Kind::scope } -> std::convertible_to<Scope>;
      // Its name for scripts and in the cache.
      { remedy.action() } -> std::same_as<Action>;
      // Whether the case no longer runs afterwards.
      { remedy.loses(case_name) } -> std::same_as<bool>;
      // Whether a later run shows it at work. Empty if the run proves nothing either way.
      { remedy.shows_in(run) } -> std::same_as<std::optional<bool>>;
      // To the cache and back. `restore` is empty for a change of another kind.
      { remedy.save(saved) };
      { Kind::restore(saved) } -> std::same_as<std::optional<Kind>>;
    };

}  // namespace overrun
