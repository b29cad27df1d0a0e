#pragma once

#include "base/text.hpp"

namespace overrun {

inline constexpr std::string_view gtest_filter_flag = "--gtest_filter=";

/// The value of --gtest_filter: `POSITIVE-NEGATIVE`, each side a `:` list of globs.
class GtestFilter {
 public:
  /// Runs everything.
  GtestFilter() = default;
  explicit GtestFilter(std::string_view text);

  bool runs(std::string_view name) const;
  /// Whether `name` is off only because a pattern spells it out, so that `put_back` restores it.
  bool can_put_back(std::string_view name) const;
  /// Whether the filter selects just this case, as under gtest_discover_tests.
  bool selects_only(std::string_view name) const;
  const Names& excluded() const { return negative_; }

  void exclude(std::string_view name);
  void put_back(std::string_view name);
  std::string text() const;

 private:
  Names positive_;
  Names negative_;
};

/// A pattern for exactly this case. gtest has no escapes, so every character that gtest, CMake or a
/// shell could take for syntax becomes `?`.
std::string gtest_pattern(std::string_view name);

/// The filter in a command line. Of several, the last wins.
std::optional<std::string> gtest_filter_in(std::string_view command);

}  // namespace overrun
