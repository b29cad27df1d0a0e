#pragma once

#include "execute/build_folder.hpp"
#include "frameworks/framework.hpp"

#include <set>
#include "execute/local_run.hpp"

namespace overrun {

/// One test that a patch changes.
struct TrialTarget {
  Names parts;  // every name that it or a part of it may have
  std::optional<double> limit;
  const TestFramework* framework = nullptr;
  Names cases_meant_to_go;
  std::set<std::string>
      cases_off_already;  // in the dashboard's build: left out, or skipping themselves
};

/// A patched test, or a part of one, that has run.
struct TriedTest {
  std::string name;
  Status status = Status::passed;
  double seconds = 0;
  double limit = 0;
  std::optional<int> cases_run;    // empty if it neither lists nor logs cases
  std::vector<CaseResult> passed;  // as far as its output tells
  ProcessEnd end;
};

struct Trial {
  std::vector<TriedTest> tests;
  Names cases_before;  // none if the program lists none, so that no loss can be told
  /// Those that now run in no part, or only skip themselves, without being meant to go.
  Names cases_lost;
  /// Cases that ran although they were meant to go, or that ran in several parts.
  Names cases_unmoved;
};

/// The cases that the target's parts among these tests list.
Names cases_of_parts(const std::vector<ListedTest>& tests, const TrialTarget& target,
                     const LocalRunner& runner);

/// Runs the target's parts among the tests `after` a patch, and holds their cases against those
/// `before`.
Trial run_trial(const std::vector<ListedTest>& before, const std::vector<ListedTest>& after,
                const TrialTarget& target, const Names& launcher, const Observer& observer);

}  // namespace overrun
