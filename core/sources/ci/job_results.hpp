#pragma once

#include "sources/pull.hpp"

#include <map>

namespace overrun {

/// Gathers the results of one run of a CI job from its files and its log, and stores them.
class JobResults {
 public:
  /// `job` has names, times and an alias, but no runs.
  JobResults(Pull& pull, Submission job) : pull_(pull), job_(std::move(job)) {}

  const std::string& url() const { return job_.url; }
  bool has_runs() const { return !job_.runs.empty() || !separate_builds_.empty(); }
  /// Before CTest 3.27 a report cannot tell a timeout from a failure, but the console can.
  bool may_hide_a_timeout() const;

  /// Empty for a file without results. One that is damaged is noted, and makes the job partial.
  std::optional<ParsedResults> read(std::string file);
  void mark_as_partial() { job_.extent = std::min(job_.extent, Extent::some); }
  void set_note(std::string note) { job_.note = std::move(note); }

  /// A Test.xml gives the names by which CDash knows its build, and one job may run several builds.
  void add_under_its_own_names(Submission test_xml);
  /// A second format of the same results adds nothing. `is_all` means that nothing else will come.
  void add(Submission part, bool is_all);
  /// Adds to the runs so far what a file says of the same runs. Their verdicts stand.
  void add_details(const Submission& part);
  /// Adds the tests that the runs so far lack.
  void add_other_tests(Submission part);
  const std::vector<Run>& runs() const { return job_.runs; }
  void mark_timeouts(const ParsedResults& console);

  /// Only a job that has ended has a state.
  void store(std::optional<BuildState> state);

 private:
  void split_by_stage(bool is_running);
  void remember_names() const;
  void take_remembered_names();
  void store(Submission submission, std::optional<BuildState> state);

  Pull& pull_;
  Submission job_;
  Names stage_of_run_;
  bool has_whole_tests_ = false;                       // not only the cases of test programs
  std::map<std::string, Submission> separate_builds_;  // by stage, or by the names of a Test.xml
};

/// Whether the job has been found to report by stage, or under the names in its Test.xml.
bool reports_under_other_names(Cache& cache, const SubmissionHeader& job);

}  // namespace overrun
