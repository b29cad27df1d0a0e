#pragma once

#include "model/change.hpp"
#include "model/submission.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include "model/measured.hpp"

namespace overrun {

enum class SubmissionId : std::int64_t {};
enum class TestId : std::int32_t {};

struct StoredSubmission : SubmissionHeader {
  SubmissionId id{};
  std::size_t run_count = 0;
  /// Set for a pull request that stands under the name of its configuration: its own name.
  std::string reported_build;
};
using SubmissionPtr = std::shared_ptr<const StoredSubmission>;

struct RunKey {
  SubmissionId submission{};
  TestId test{};
  std::int32_t occurrence = 0;  // counts repeats of a name; negative for attempts that were retried

  auto operator<=>(const RunKey&) const = default;
};

/// What is known of a run beyond its outcome. Loaded only for tests that need a closer look.
struct RunDetails {
  std::string command;
  std::optional<CaseLog> log;  // empty while the output has not been fetched
};

/// A stored run.
struct StoredRun {
  RunKey key;
  const StoredSubmission* submission = nullptr;  // owned by the History or list that holds this
  Status status = Status::passed;
  std::optional<double> seconds;
  std::optional<float> stated_limit;
  /// How slow the submission's tests were on the whole, against the usual night of its site.
  float machine = 1;
  /// As how many tests its program ran in this submission, after a split.
  int parts = 1;
  std::shared_ptr<const RunDetails> details;

  Day day() const { return submission->day; }
  bool retried() const { return key.occurrence < 0; }
  bool timed_out() const { return status == Status::timeout; }
  /// Whether the time tells how long the test needs. A failure may have stopped early.
  bool timed() const { return seconds && (status == Status::passed || timed_out()); }
  const CaseLog* log() const { return details && details->log ? &*details->log : nullptr; }
};

/// The runs of one test in one build at one site, oldest first.
struct Series {
  std::vector<StoredRun> runs;
  bool pooled = false;  // from all sites of a build that changes its agent nightly
  /// The last runs before those, with their filters but without cases. Loaded only where needed.
  std::vector<StoredRun> past;
  std::shared_ptr<const std::vector<SubmissionPtr>> past_submissions;

  const std::string& build() const { return runs.front().submission->build; }
  /// If pooled, that of the latest timeout, or else of the latest run.
  const std::string& site() const {
    if (pooled) {
      const auto timeout = std::ranges::find_if(runs.rbegin(), runs.rend(), &StoredRun::timed_out);
      if (timeout != runs.rend()) return timeout->submission->site;
    }
    return runs.back().submission->site;
  }
  /// Whether `wanted` takes the site of any of its runs.
  bool has_site(const auto& wanted) const {
    if (!pooled) return wanted(site());
    return std::ranges::any_of(runs,
                               [&](const StoredRun& run) { return wanted(run.submission->site); });
  }
};

/// Runs from before a history, with the submissions that they point to.
struct OlderRuns {
  std::vector<SubmissionPtr> submissions;
  std::vector<StoredRun> runs;
};

/// Why a run is no evidence of how the next night will go.
enum class SideReason {
  experimental,
  partial,       // its submission has few of the build's tests
  picked,        // by status or time
  after_gap,     // it is dated long after all others
  other_filter,  // it ran other cases than the runs around it
};

struct SideRun {
  StoredRun run;
  SideReason reason{};
};

struct TestHistory {
  std::string test;
  std::vector<Series> series;  // by build, then site
  std::string part_of;         // the test that it was split off, if any
  std::vector<SideRun> set_aside;

  /// The name under which it and its other parts are advised together.
  const std::string& whole_test() const { return part_of.empty() ? test : part_of; }
};

/// What showed a test's limit before a history begins.
struct OlderLimit {
  SubmissionPtr submission;
  double seconds = 0;  // of the timeout, or as a log stated it
  bool is_timeout = false;
};

/// A project's nightly runs over some days.
struct History {
  std::string project;
  DayRange days{};
  /// Oldest first. Some may lie before `days`, where those hold too few nights.
  std::vector<SubmissionPtr> submissions;
  /// Set if the last night or two came long after all others: the first of them.
  std::optional<Day> gap_ends;
  std::vector<TestHistory> tests;  // by name
  /// If there are any, these tests alone measure the speed of the machines.
  std::set<TestId> references;
  /// By test, oldest first. These do not expire.
  std::map<std::string, std::vector<OlderLimit>> older_limits;
  /// The saved patches that raise a limit, oldest first.
  std::vector<SavedChange> raised_limits;
  /// From build folders, newest first. They only help to estimate cases that a build did not
  /// finish.
  std::vector<MeasuredTest> measured;

  /// `days`, and as many before as the test's runs need.
  DayRange days_with(const TestHistory& test) const {
    auto all = days;
    for (const auto& series : test.series) all.first = std::min(all.first, series.runs[0].day());
    return all;
  }
  bool is_reference(const TestHistory& test) const {
    return references.empty() || references.contains(test.series.front().runs.back().key.test);
  }
};

}  // namespace overrun
