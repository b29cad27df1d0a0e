#pragma once

#include "cache/records.hpp"
#include "sources/ci/hosted_job.hpp"

#include <set>

// What the clients of GitHub Actions and GitLab share, once they know of a job.
namespace overrun {

inline constexpr int default_hosted_days = 14;
inline constexpr std::string_view expired_artifacts_note =
    "Some artifacts have expired on the server. Sync more often to keep them.";

/// Reads finished jobs from their logs and artifacts, each once.
class HostedJobs {
 public:
  /// `sees_all_runs` is false for the address of one run or job.
  HostedJobs(const HostedApi& api, std::string project, DayRange days, bool sees_all_runs);

  /// For a group of jobs, such as a pipeline in one state.
  Fetch fetch_of(const std::string& item) const;

  /// Calls `done` once all are stored, and not if one failed.
  void fetch(std::vector<HostedJob> jobs, const std::function<void()>& done);
  /// Runs the requests that wait, and those that follow from them.
  void run(const std::string& phase);

  /// The range between two revisions as a listing, and a commit from one of its items.
  struct CommitSource {
    std::string web_root;  // that the jobs' links start with
    std::function<HostedApi::Listing(const std::string& base, const std::string& head)> listing;
    std::function<Commit(const Json&)> commit;
  };
  /// A job names only its last commit, but any since the build's run before may be a cause.
  void fetch_commits(const CommitSource& source);

 private:
  struct JobInProgress;
  struct Group;
  using GroupPtr = std::shared_ptr<Group>;

  void read_log(JobInProgress& job, HostedApi::Download log);
  void start_job(const GroupPtr& group, std::size_t place);
  void read_next_artifact(const GroupPtr& group, std::size_t place);
  void read_artifact(const Group& group, JobInProgress& job, HostedApi::Download artifact);
  void conclude(const GroupPtr& group, JobInProgress& job);
  void settle(const Submission& job, Group& group);
  std::string refusal_text() const;
  std::vector<SubmissionPtr> recent_submissions() const;

  const HostedApi& api_;
  Pull& pull_;
  std::string project_;
  DayRange days_;
  bool sees_all_runs_;
  std::set<std::string> builds_with_tests_;
  /// It is not yet known whether they ever run tests.
  std::vector<std::pair<GroupPtr, JobInProgress*>> broken_jobs_;
  std::size_t refused_logs_ = 0;
  bool has_read_a_log_ = false;
};

}  // namespace overrun
