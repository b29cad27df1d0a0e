#pragma once

#include "frameworks/framework.hpp"

namespace overrun {

inline constexpr std::string_view gtest_filter_flag = "--gtest_filter=";

/// The value of --gtest_filter: `POSITIVE-NEGATIVE`, each side a `:` list of globs.
class GtestFilter final : public CaseFilter {
 public:
  /// Runs everything.
  GtestFilter() = default;
  explicit GtestFilter(std::string_view text);

  bool runs(std::string_view name) const override;
  bool can_put_back(std::string_view name) const override;
  bool selects_only(std::string_view name) const override;
  Names selected() const override { return has(positive_, "*") ? Names() : positive_; }
  Names excluded() const override { return negative_; }
  std::string text() const override;

  void exclude(std::string_view name) override;
  void put_back(std::string_view name) override;

 private:
  Names positive_;
  Names negative_;
};

/// A pattern for exactly this case. gtest has no escapes, so every character that gtest, CMake or a
/// shell could take for syntax becomes `?`.
std::string gtest_pattern(std::string_view name);

}  // namespace overrun
