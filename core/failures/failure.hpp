#pragma once

#include "failures/evidence.hpp"
#include "failures/run_facts.hpp"
#include "model/tracking.hpp"
#include "timing/runs.hpp"

namespace overrun {

enum class FailureState { fresh, persistent, flaky, inconclusive, infrastructure, fixed };
std::string_view name_of(FailureState state);
/// 0 for the state that needs a look first.
int urgency_rank(FailureState state);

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
  std::vector<failure_evidence::Any> evidence;  // the main reason first
  std::string url;
  std::vector<Commit> commits;  // after the last good night, up to the first bad
  std::optional<IssueLink> issue;
};

/// A test's runs on all sites as one list, oldest first.
RunList runs_by_night(const TestHistory& test);
bool fails_within(RunSpan runs, DayRange window);

/// Whether the runs before the window have passed for so long that older ones cannot change the
/// verdict.
bool has_clean_start(RunSpan runs, DayRange window);

/// `runs` are a test's in a build, from a clean start or its first run up to the window's end, with
/// a failure inside the window. The result points into them.
Failure judge_failure(RunSpan runs, DayRange window, const FactsByRun& facts);

/// Marks a failure as one of a pull request, whose runs followed those of its base.
void assign_to_pull_request(Failure& failure, const std::string& pull_request);

/// Adds a job that the infrastructure broke to the failure with its signature, or starts one. A job
/// that failed for another reason, such as a compiler error, shows only among the nights.
void add_broken_job(std::vector<Failure>& failures, const StoredSubmission& job);

/// The revisions that came after the last good night, up to the first bad one. Those of nights
/// when the test did not run are among them: any of them may be the cause.
Names suspect_revisions(const Failure& failure, const std::vector<SubmissionPtr>& submissions);

}  // namespace overrun
