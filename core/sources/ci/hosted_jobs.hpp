#pragma once

#include "cache/records.hpp"
#include "sources/ci/hosted_api.hpp"
#include "sources/ci/job_results.hpp"

#include <set>

// What the clients of GitHub Actions and GitLab share, once they know of a job.
namespace overrun {

inline constexpr int default_hosted_days = 14;

/// Whether an artifact is worth its download. Most large ones are programs.
bool is_worth_downloading(std::int64_t bytes, bool is_likely_to_hold_results);

/// What a pipeline or a workflow's run was made for.
struct Trigger {
  std::string branch;
  std::string pull_request;
  bool is_scheduled = false;
};

/// Gives the job its build and pull request. The history is that of `main_branch`. A schedule on
/// another branch has builds of its own, and any other branch is compared as a pull request is.
void name_hosted_job(Submission& job, const std::string& name, const Trigger& trigger,
                     const std::string& main_branch);

using ResultsTaker = std::function<void(ParsedResults)>;

struct HostedJob {
  Submission header;
  BuildState state = BuildState::ok;
  std::string log_path;
  /// The paths of its artifacts.
  std::function<Names(std::string_view log, bool log_has_results)> artifacts;
  /// Results from elsewhere, if neither has any.
  std::function<void(ResultsTaker)> last_resort;
};

/// Reads finished jobs from their logs and artifacts, each once.
class HostedJobs {
 public:
  HostedJobs(const HostedApi& api, std::string project, DayRange days);

  const std::string& project() const { return project_; }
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
  struct JobInProgress {
    HostedJob job;
    JobResults results;
    std::function<void()> done;
    Names artifacts;  // that are left
    bool log_has_results = false;
  };
  using JobPtr = std::shared_ptr<JobInProgress>;

  void read_log(const JobPtr& job, std::string log);
  void read_next_artifact(const JobPtr& job);
  void read_artifact(JobInProgress& job, std::string bytes);
  void conclude(const JobPtr& job);
  void settle(JobInProgress& job);
  std::vector<SubmissionPtr> recent_submissions() const;

  const HostedApi& api_;
  Pull& pull_;
  std::string project_;
  DayRange days_;
  std::set<std::string> builds_with_tests_;
  std::vector<JobPtr> broken_jobs_;  // it is not yet known whether they ever run tests
};

}  // namespace overrun
