#pragma once

#include "advice/remedies/change_cases.hpp"
#include "advice/remedies/disable_test.hpp"
#include "advice/remedies/disable_type.hpp"
#include "advice/remedies/no_edit.hpp"
#include "advice/remedies/raise_limit.hpp"
#include "advice/remedies/run_alone.hpp"
#include "advice/remedies/split.hpp"
#include "advice/remedies/time_cases.hpp"

#include <variant>

namespace overrun {

/// Each type meets `RemedyKind`. Code that treats them differently visits the variant with one
/// overload for each, so that the compiler names every place that a new type must reach.
using Remedy = std::variant<NoEdit, ChangeCases, Split, RunAlone, RaiseLimit, DisableTest,
                            TimeCases, DisableType>;

/// What to do to one test in one build.
struct Change {
  std::string project;
  std::string build;
  std::string test;
  Instant newest_run{};  // the last run that the advice knew of
  Remedy remedy;
  std::optional<Forecast> forecast;

  Action action() const;
  Scope scope() const;
  /// Whether there is anything to write into a file.
  bool is_edit() const { return scope() != Scope::nothing; }
  /// Whether the case no longer runs afterwards.
  bool drops(std::string_view case_name) const;
  /// The cases that it names. None unless the remedy is `ChangeCases`.
  const ChangeCases& cases() const;
  /// Those that it is known to drop, by a filter or with their type.
  const Names& lost_cases() const;
  /// Null for a remedy of another kind.
  template <typename Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&remedy);
  }

  SavedChange saved() const;
  static Change restore(const SavedChange& saved);
};

}  // namespace overrun
