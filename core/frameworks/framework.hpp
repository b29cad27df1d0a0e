#pragma once

#include "frameworks/name_layout.hpp"
#include "frameworks/program_call.hpp"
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

/// Where a check failed, and what it said.
struct FailureLine {
  std::string file;
  std::string message;
  bool is_exception = false;
};

/// All that Overrun knows of one test framework. The list of them is in frameworks.cpp.
class TestFramework {
 public:
  virtual ~TestFramework() = default;

  virtual Framework id() const = 0;
  virtual std::string_view name() const = 0;
  /// Its name in a checkout's rules, for which resources/patch/frameworks.cmake has functions.
  /// Empty if that script is not needed.
  virtual std::string_view name_in_rules() const { return ""; }

  // Reading output. It has been through `clean_output`.

  /// Empty if the output is not this framework's. `truncated` says that a piece was cut out of it.
  virtual std::optional<CaseLog> read_log(std::string_view output, bool truncated) const = 0;
  /// Whether a log is incomplete unless it gives the number of cases.
  virtual bool announces_cases() const { return true; }
  /// Whether the log's entries may be sections of cases, which some frameworks print alike.
  virtual bool may_list_sections(const CaseLog& /*log*/) const { return false; }
  /// Whether a log that is cut has every case that finished, but does not name the next.
  virtual bool names_only_finished_cases() const { return false; }
  /// Whether all its reporters name a case when it starts, so that a cut log with no open case
  /// shows that none was running.
  virtual bool logs_starts() const { return true; }
  /// Whether it may run its cases in another order each time.
  virtual bool may_shuffle() const { return false; }
  /// What the first case that failed or never ended printed.
  virtual std::optional<std::string_view> failing_case_output(std::string_view /*output*/) const {
    return std::nullopt;
  }
  /// The first failed check, for frameworks whose checks failures/signature.cpp has no rule for.
  virtual std::optional<FailureLine> find_failure(std::string_view /*output*/) const {
    return std::nullopt;
  }
  /// Where in the output a case starts.
  virtual std::optional<std::size_t> find_case(std::string_view output,
                                               std::string_view name) const = 0;

  /// How often the command makes it run all its cases. Empty if the command does not say.
  virtual std::optional<int> rounds_in(std::string_view /*command*/) const { return std::nullopt; }
  /// The setting that makes it print each case's time. Empty if it always does.
  virtual std::string_view timing_setting() const { return ""; }
  /// Whether, under this command, it prints its log only at the end, so that a timeout loses it.
  virtual bool holds_log_back(std::string_view /*command*/) const { return false; }

  // Names.

  /// Empty if the name does not have this framework's form.
  virtual std::optional<NameLayout> lay_out(std::string_view name) const = 0;

  // Choosing cases.

  /// The start of the one argument that takes a filter's text, up to and with the `=`. Empty if the
  /// text is made of whole arguments.
  virtual std::string_view filter_flag() const { return ""; }
  /// The text of the filter in a command line, as CTest quotes it. Of several flags, the last wins.
  virtual std::optional<std::string> filter_in(std::string_view command) const;
  /// Whether its output shows the filter, so that the command is not needed for that.
  virtual bool prints_filter() const { return false; }
  /// Empty text gives the filter that runs everything.
  virtual std::unique_ptr<CaseFilter> read_filter(std::string_view text) const = 0;
  /// How many cases a filter can exclude. Empty if there is no bound.
  virtual std::optional<std::size_t> most_exclusions() const { return std::nullopt; }
  /// A case's name as a checkout's rules list it. Empty if no filter can name that case.
  virtual std::optional<std::string> pattern_for(std::string_view name) const = 0;
  /// Whether such a pattern often fits other names of its length too.
  virtual bool has_inexact_patterns() const { return false; }
  /// What the user must check after any filter, as no output shows it.
  virtual std::string_view filter_caveat() const { return ""; }
  /// Why rules cannot be added to this filter, if they cannot.
  virtual std::optional<std::string_view> obstacle_in(std::string_view /*filter*/) const {
    return std::nullopt;
  }
  /// Arguments that must come with any filter, for a test that has none, to keep off what is off.
  virtual Names arguments_for_first_filter() const { return {}; }
  /// Whether lists of cases can make several tests of one program.
  virtual bool can_split() const { return true; }
  /// The settings that make it deal its cases to `count` shards, for a script to expand. Empty if
  /// it has no shards.
  virtual std::optional<std::string> shard_settings(int /*count*/) const { return std::nullopt; }
  /// The shard that a command runs, for frameworks whose output does not say.
  virtual std::optional<Shard> shard_in(std::string_view /*command*/) const { return std::nullopt; }
  /// Whether the shards get the cases in turn, or else in blocks.
  virtual bool deals_in_turn() const { return true; }

  // Running a program on this machine. `own` is how its test calls it.

  /// Texts of which a program's file holds one if it has this framework, linked in either way.
  virtual Names marks_in_programs() const = 0;
  /// The call that only lists cases.
  virtual ProgramCall listing_call(ProgramCall own) const = 0;
  /// The cases that `own` would run, from that call's output. None if it is no such list.
  virtual Names read_listing(std::string_view output, const ProgramCall& own) const = 0;
  /// The call that runs just these cases and prints their times. Empty if there is none.
  virtual std::optional<ProgramCall> call_for_cases(const Names& names, ProgramCall own) const = 0;
  /// The same for one case. Where its name does not show how to select it there are several, of
  /// which all but one run nothing.
  virtual std::vector<ProgramCall> calls_for(const std::string& name, ProgramCall own) const {
    return {call_for_cases({name}, std::move(own)).value()};
  }
  /// Keeps a run from replacing the results file of the project's own last run.
  virtual void drop_results_file(ProgramCall& /*call*/) const {}
};

}  // namespace overrun
