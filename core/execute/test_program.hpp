#pragma once

#include "execute/local_run.hpp"
#include "formats/ctest_listing.hpp"
#include "frameworks/framework.hpp"

namespace overrun {

/// A test's command, parted into the program with all that stands before it, and what it is told.
class TestProgram {
 public:
  /// Finds the program and its framework, and asks it for its cases. Where no file of the command
  /// shows a framework, as with a script, `expected` is asked, if there is one.
  TestProgram(const ListedTest& test, const LocalRunner& runner, const TestFramework* expected);

  /// Null if it lists no cases.
  const TestFramework* framework() const { return framework_; }
  /// Those that the test runs, in its order.
  const Names& cases() const { return cases_; }
  /// How long it took to list them, which is about what it takes to start and end.
  double startup_seconds() const { return startup_seconds_; }
  /// Changes when the program is built again. Empty if its file is not known.
  std::string stamp() const;

  const ProgramCall& own_call() const { return own_; }
  /// One result for each case of a run, by name: the worst, with the time of all rounds. The log
  /// may have it once for each MPI rank and each round.
  std::map<std::string, CaseResult> results_in(const CaseLog& log) const;
  LocalCommand command(const ProgramCall& call) const;

 private:
  void part_at(std::size_t program);
  bool list_with(const TestFramework& framework, const LocalRunner& runner);

  ListedTest test_;
  Names front_;
  ProgramCall own_;
  const TestFramework* framework_ = nullptr;
  Names cases_;
  double startup_seconds_ = 0;
};

}  // namespace overrun
