#pragma once

#include "model/case_name.hpp"
#include "model/run.hpp"

#include <memory>

namespace overrun {

/// Which cases a test program is told to run, in its framework's own terms.
class CaseFilter {
 public:
  virtual ~CaseFilter() = default;

  virtual bool runs(std::string_view name) const = 0;
  /// Whether `name` is off only because the filter spells it out, so that `put_back` restores it.
  virtual bool can_put_back(std::string_view name) const = 0;
  /// Whether the filter selects just this case, as under gtest_discover_tests.
  virtual bool selects_only(std::string_view name) const = 0;
  /// Globs of the only cases that may run. Empty if all may.
  virtual Names selected() const = 0;
  /// Globs of the cases that are off.
  virtual Names excluded() const = 0;
  virtual std::string text() const = 0;

  virtual void exclude(std::string_view name) = 0;
  virtual void put_back(std::string_view name) = 0;
};

/// All that Overrun knows of one test framework. The list of them is in frameworks.cpp.
class TestFramework {
 public:
  virtual ~TestFramework() = default;

  virtual Framework id() const = 0;
  virtual std::string_view name() const = 0;

  // Reading output. It has been through `clean_output`.

  /// Empty if the output is not this framework's. `truncated` says that a piece was cut out of it.
  virtual std::optional<CaseLog> read_log(std::string_view output, bool truncated) const = 0;
  /// Whether it prints its filter and the number of cases first, so that a log without them is
  /// incomplete.
  virtual bool announces_cases() const = 0;
  /// What the first case that failed or never ended printed.
  virtual std::optional<std::string_view> failing_case_output(std::string_view output) const = 0;
  /// Where in the output a case starts.
  virtual std::optional<std::size_t> find_case(std::string_view output,
                                               std::string_view name) const = 0;

  /// How often the command makes it run all its cases. Empty if the command does not say.
  virtual std::optional<int> rounds_in(std::string_view /*command*/) const { return std::nullopt; }

  // Names.

  /// Empty if the name does not have this framework's form.
  virtual std::optional<CaseName> split_name(std::string_view name) const = 0;

  // Choosing cases.

  /// The start of the argument that takes a filter's text, up to and with the `=`.
  virtual std::string_view filter_flag() const = 0;
  /// Empty text gives the filter that runs everything.
  virtual std::unique_ptr<CaseFilter> read_filter(std::string_view text) const = 0;
  /// How many cases a filter can exclude. Empty if there is no bound.
  virtual std::optional<std::size_t> most_exclusions() const = 0;
  /// The argument that runs just this case. It replaces any that starts with `filter_flag`. Empty
  /// if there is no such argument.
  virtual std::optional<std::string> select_argument(std::string_view name) const = 0;
  /// Whether one program's cases can run as several tests.
  virtual bool can_split() const = 0;
  /// The variables that make it deal its cases in turn to `count` shards, for a script to expand.
  /// Only if `can_split`.
  virtual std::string shard_settings(int count) const = 0;
};

}  // namespace overrun
