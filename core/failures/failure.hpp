#pragma once

#include <map>
#include "failures/signature.hpp"
#include "model/facets.hpp"
#include "model/tracking.hpp"
#include "timing/trend.hpp"

namespace overrun {

/// In order of urgency.
enum class FailureState { fresh, persistent, flaky, inconclusive, infrastructure, fixed };
std::string_view name_of(FailureState state);

/// What has been read from a run's output.
struct RunFacts {
  Signature signature;  // of a run that did not pass
  std::string gpu;
  bool beside_full_disk = false;  // another test of its submission hit one
};
using FactsByRun = std::map<RunKey, RunFacts>;

/// One test that failed in one build, or, without a test, a job that broke.
struct Failure {
  std::string project;
  std::string build;
  std::string test;
  std::string pull_request;
  Names sites;  // where it failed
  FailureState state = FailureState::persistent;
  Signature signature;
  const StoredSubmission* last_good = nullptr;
  const StoredSubmission* first_bad = nullptr;
  const StoredSubmission* last_bad = nullptr;
  const StoredRun* latest = nullptr;  // the newest run that failed
  int runs = 0;                       // in the window
  int failures = 0;
  std::string evidence;  // whole sentences
  std::string url;
  std::vector<Commit> commits;  // after the last good night, up to the first bad
  std::optional<IssueLink> issue;
};

/// `runs` are all that a test has in a build up to the window's end, oldest first, with a failure
/// inside the window. The result points into them.
Failure judge_failure(RunSpan runs, DayRange window, const FactsByRun& facts);

}  // namespace overrun
