#pragma once

#include "cache/cache.hpp"
#include "model/history.hpp"

#include <set>

namespace overrun {

struct Project {
  std::string name;
  /// From the first submission to the last nightly one with runs. One that is dated in the future
  /// does not count, unless all are.
  DayRange days{};

  /// Submissions after this day have a wrong date.
  Day last_credible_day() const;
};

std::vector<Project> list_projects(Cache& cache);
/// Oldest first. Pull requests are among them.
std::vector<SubmissionPtr> list_submissions(Cache& cache, const std::string& project,
                                            DayRange days);
/// The last `count` days up to `last` that have nightly runs, newest first.
std::vector<Day> list_nights(Cache& cache, const std::string& project, Day last, int count);
/// Those that did not arrive later after all.
std::vector<MissingBuild> list_missing(Cache& cache, const std::string& project, DayRange days);
std::vector<Commit> list_commits(Cache& cache, const std::string& project,
                                 const std::string& revision);

struct ListedRun {
  RunKey key;
  Run run;  // without command and output
  std::string url;
};
/// By test name, then in the order of the attempts.
std::vector<ListedRun> list_runs(Cache& cache, const StoredSubmission& submission,
                                 Status least = Status::passed);

struct ListedLog {
  std::string test;
  CaseLog log;
};
/// The logs that hold cases, by test name.
std::vector<ListedLog> list_case_logs(Cache& cache, SubmissionId submission);

/// The runs of some submissions, by test and series. With `tests`, only theirs are read.
std::vector<TestHistory> load_tests(Cache& cache, const std::vector<SubmissionPtr>& submissions,
                                    const std::optional<Names>& tests = std::nullopt);
RunDetails load_details(Cache& cache, const RunKey& key);
/// The run's page, or else its submission's.
std::string load_link(Cache& cache, const StoredSubmission& submission, const RunKey& key);

/// What a server needs to find a run again.
struct ServerRun {
  RunKey key;
  std::string url;
  std::int64_t test = 0;
  std::int64_t build = 0;
};
std::optional<ServerRun> load_server_run(Cache& cache, const RunKey& key);

/// The tests that ran, in one of the submissions, with a filter that excludes something.
std::set<TestId> tests_with_exclusions(Cache& cache, const std::vector<SubmissionPtr>& submissions);

/// Sets `StoredRun::details` for all of a test's runs.
void load_all_details(Cache& cache, TestHistory& test);

}  // namespace overrun
