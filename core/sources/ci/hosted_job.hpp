#pragma once

#include "sources/ci/hosted_api.hpp"
#include "sources/ci/job_results.hpp"

// One finished job on GitHub Actions or GitLab.
namespace overrun {

/// Whether an artifact is worth its download. Most large ones are programs.
bool is_worth_downloading(std::int64_t bytes, bool is_likely_to_hold_results);

/// What a pipeline or a workflow's run was made for.
struct Trigger {
  std::string branch;
  std::string pull_request;
  bool has_own_history = false;  // it runs on a schedule, or the user asked for its branch
};

/// Gives the job its build and pull request. The history is that of `main_branch`. Another branch
/// has builds of its own if it has a history, and is otherwise compared as a pull request is.
void name_hosted_job(Submission& job, const std::string& name, const Trigger& trigger,
                     const std::string& main_branch);

using ResultsTaker = std::function<void(std::optional<ParsedResults>)>;

struct HostedArtifact {
  std::string path;
  bool is_shared = false;  // with other jobs, so a test that only it has may be theirs
};

struct HostedJob {
  Submission header;
  BuildState state = BuildState::ok;
  std::string log_path;
  std::string annotations_path;  // GitHub: they tell a job that reached its limit from one that was
                                 // cancelled
  std::function<void(std::string_view log)> see_log = [](std::string_view) {};
  /// Called once the logs of all jobs of its group have been seen.
  std::function<std::vector<HostedArtifact>(bool log_has_results)> artifacts;
  /// Results from elsewhere, if neither has any. It gives none after a failure.
  std::function<void(ResultsTaker)> last_resort;
};

/// The results in an artifact that are not older than the job, CTest's own first.
std::vector<Submission> read_hosted_artifact(std::string bytes, const SubmissionHeader& job,
                                             JobResults& results);

}  // namespace overrun
