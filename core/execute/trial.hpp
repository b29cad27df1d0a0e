#pragma once

#include "execute/build_folder.hpp"
#include "frameworks/framework.hpp"

namespace overrun {

/// One test that a patch changes.
struct TrialTarget {
  Names parts;  // every name that it or a part of it may have
  std::optional<double> limit;
  const TestFramework* framework = nullptr;
  Names cases_meant_to_go;
};

/// A patched test, or a part of one, that has run.
struct TriedTest {
  std::string name;
  Status status = Status::passed;
  double seconds = 0;
  double limit = 0;
  std::optional<int> cases_run;      // empty if it neither lists nor logs cases
  std::vector<CaseResult> finished;  // those with a time in its output
  std::string last_lines;
};

struct Trial {
  std::vector<TriedTest> tests;
  /// Cases that ran before and now run in no part, without being meant to go. Empty if the program
  /// lists no cases, so that this cannot be told.
  std::optional<Names> cases_lost;
};

/// Runs the target's parts among `patched`, and holds their cases against the folder's own tests.
Trial run_trial(const BuildFolder& folder, const std::vector<ListedTest>& patched,
                const TrialTarget& target, const Names& launcher, const Observer& observer);

}  // namespace overrun
