#include "sources/ci/hosted_jobs.hpp"

#include "cache/store.hpp"
#include "formats/job_console.hpp"
#include "sources/url.hpp"

#include <algorithm>
#include <utility>

namespace overrun {
namespace {

using DownloadOutcome = HostedApi::Download::Outcome;

/// How far before the sync's days a build's earlier runs are looked for.
constexpr Days look_back{31};
/// A log that is not there so soon may still come.
constexpr Days youngest_expired_log{1};
/// So many refused logs, and none that was given, mean that the token is at fault.
constexpr std::size_t most_refusals = 10;

bool is_broken(BuildState state) {
  return state == BuildState::job_failed || state == BuildState::job_timeout;
}

}  // namespace

struct HostedJobs::JobInProgress {
  HostedJob job;
  JobResults results;
  std::vector<HostedArtifact> artifacts;  // that are left
  DownloadOutcome log = DownloadOutcome::failed;
  bool log_has_results = false;
  bool is_final = true;  // nothing is missing that a later sync might get
};

/// The logs come first, as one may say whose an artifact is. Then each job takes its artifacts.
struct HostedJobs::Group {
  std::vector<JobInProgress> jobs;  // in the order in which they ended
  std::size_t logs_left = 0;
  std::size_t unsettled = 0;
  std::function<void()> done;

  /// A job that gathers the others' artifacts offers their results again.
  bool is_of_another_job(const Submission& part, const JobInProgress& job) const {
    return times_can_tell_executions_apart(part.runs) &&
           std::ranges::any_of(jobs, [&](const JobInProgress& other) {
             return &other != &job && other.job.header.ended <= job.job.header.started &&
                    same_execution(other.results.runs(), part.runs);
           });
  }
};

HostedJobs::HostedJobs(const HostedApi& api, std::string project, DayRange days, bool sees_all_runs)
    : api_(api),
      pull_(api.pull()),
      project_(std::move(project)),
      days_(days),
      sees_all_runs_(sees_all_runs) {
  for (const auto& submission : recent_submissions()) {
    if (submission->run_count > 0) builds_with_tests_.insert(submission->build);
  }
}

std::vector<SubmissionPtr> HostedJobs::recent_submissions() const {
  return list_submissions(
      pull_.cache, project_,
      sees_all_runs_ ? DayRange{days_.first - look_back, days_.last} : DayRange::all());
}

Fetch HostedJobs::fetch_of(const std::string& item) const {
  return {api_.root() + " in " + project_, item};
}

void HostedJobs::fetch(std::vector<HostedJob> jobs, const std::function<void()>& done) {
  std::erase_if(jobs, [&](const HostedJob& job) {
    return is_settled(pull_.cache, fetch_of(job.header.aliases.front()));
  });
  if (jobs.empty()) return done();
  std::ranges::stable_sort(jobs, {}, [](const HostedJob& job) { return job.header.ended; });
  const auto group = std::make_shared<Group>(Group{{}, jobs.size(), jobs.size(), done});
  for (auto& job : jobs) {
    job.header.project = project_;
    group->jobs.push_back({job, JobResults(pull_, job.header)});
  }
  for (auto& job : group->jobs) {
    api_.download(job.job.log_path, [this, group, &job](HostedApi::Download log) {
      read_log(job, std::move(log));
      if (--group->logs_left == 0) start_job(group, 0);
    });
  }
}

void HostedJobs::read_log(JobInProgress& job, HostedApi::Download log) {
  job.log = log.outcome;
  if (log.outcome == DownloadOutcome::gone && job.job.header.ended < now() - youngest_expired_log)
    return pull_.report.note("Some logs have expired on the server. Sync more often to keep them.");
  if (log.outcome == DownloadOutcome::refused && ++refused_logs_ == most_refusals &&
      builds_with_tests_.empty() && !has_read_a_log_)
    throw Error("{}", refusal_text());
  job.is_final = log.outcome == DownloadOutcome::received;
  if (!job.is_final) return;

  has_read_a_log_ = true;
  job.job.see_log(log.bytes);
  auto& state = job.job.state;
  if (state != BuildState::ok && job_timed_out(log.bytes)) state = BuildState::job_timeout;
  if (state != BuildState::ok) job.results.set_note(last_error_line(log.bytes));
  if (auto results = job.results.read(std::move(log.bytes))) {
    for (auto& part : results->submissions)
      job.results.add(std::move(part), results->submissions.size() == 1);
  }
  job.log_has_results = job.results.has_runs();
}

std::string HostedJobs::refusal_text() const {
  return fmt::format("{} refused {}; {}", origin_of(api_.root()), counted(refused_logs_, "log"),
                     access_advice(pull_));
}

void HostedJobs::start_job(const GroupPtr& group, std::size_t place) {
  // What is stored without the log could not be put right once that comes.
  while (place < group->jobs.size() && !group->jobs[place].is_final) ++place;
  if (place == group->jobs.size()) return;
  auto& job = group->jobs[place];
  job.artifacts = job.job.artifacts(job.log_has_results);
  if (job.job.state != BuildState::aborted || job.job.annotations_path.empty())
    return read_next_artifact(group, place);
  const auto read = [this, group, place, &job](const Json& annotations) {
    for (const auto& annotation : annotations.items()) {
      if (!contains(annotation["message"].view(), "exceeded the maximum execution time")) continue;
      job.job.state = BuildState::job_timeout;
    }
    read_next_artifact(group, place);
  };
  api_.ask(job.job.annotations_path, read, [this, group, place] { start_job(group, place + 1); });
}

void HostedJobs::read_next_artifact(const GroupPtr& group, std::size_t place) {
  auto& job = group->jobs[place];
  if (!job.artifacts.empty()) {
    api_.download(job.artifacts.back().path,
                  [this, group, place, &job](HostedApi::Download artifact) {
                    read_artifact(*group, job, std::move(artifact));
                    job.artifacts.pop_back();
                    read_next_artifact(group, place);
                  });
    return;
  }
  if (job.results.has_runs() || !job.job.last_resort) {
    conclude(group, job);
  } else {
    job.job.last_resort([this, group, &job](std::optional<ParsedResults> results) {
      if (!results) return;
      for (auto& part : results->submissions) job.results.add(std::move(part), false);
      conclude(group, job);
    });
  }
  start_job(group, place + 1);
}

void HostedJobs::read_artifact(const Group& group, JobInProgress& job,
                               HostedApi::Download artifact) {
  auto& report = pull_.report;
  if (artifact.outcome == DownloadOutcome::gone)
    return report.note(std::string(expired_artifacts_note));
  if (artifact.outcome == DownloadOutcome::refused)
    report.note("Artifacts were refused; " + access_advice(pull_) + ".");
  if (artifact.outcome != DownloadOutcome::received) {
    job.is_final = false;
    return;
  }
  std::vector<Submission> parts;
  try {
    parts = read_hosted_artifact(std::move(artifact.bytes), job.job.header, job.results);
  } catch (const Error& error) {
    if (!job.log_has_results) job.results.mark_as_partial();
    report.note(
        fmt::format("Skipped an artifact of {}, which {}", job.job.header.url, error.what()));
  }
  for (auto& part : parts) {
    job.results.add_details(part);
    if (!job.artifacts.back().is_shared && !group.is_of_another_job(part, job))
      job.results.add_other_tests(std::move(part));
  }
}

void HostedJobs::conclude(const GroupPtr& group, JobInProgress& job) {
  const auto& build = job.job.header.build;
  if (job.results.has_runs()) builds_with_tests_.insert(build);
  // Without its log or an artifact, nothing shows that a job failed before its tests.
  const bool broke =
      is_broken(job.job.state) && job.log == DownloadOutcome::received && job.is_final;
  if (broke && !builds_with_tests_.contains(build)) {
    broken_jobs_.emplace_back(group, &job);
    return;
  }
  if (broke || job.results.has_runs()) job.results.store(job.job.state);
  if (job.is_final) settle(job.job.header, *group);
}

void HostedJobs::settle(const Submission& job, Group& group) {
  record_fetch(pull_.cache, fetch_of(job.aliases.front()), true);
  if (--group.unsettled == 0) group.done();
}

void HostedJobs::run(const std::string& phase) {
  pull_.http.run(phase, pull_.observer);
  for (const auto& [group, job] : std::exchange(broken_jobs_, {})) {
    // A job that never runs tests, such as a check of formatting, is no build.
    const bool runs_tests = builds_with_tests_.contains(job->job.header.build);
    if (runs_tests) job->results.store(job->job.state);
    if (runs_tests || sees_all_runs_) {
      settle(job->job.header, *group);
    } else {
      pull_.report.note(
          "A job that failed without test results was left out, as it is not known to run tests.");
    }
  }
  if (refused_logs_ == 0) return;
  if (!has_read_a_log_ && builds_with_tests_.empty()) throw Error("{}", refusal_text());
  pull_.report.note(refusal_text() + ".");
}

void HostedJobs::fetch_commits(const CommitSource& source) {
  if (!sees_all_runs_) return;
  std::map<std::string, std::string> last_revision;    // by build
  std::set<std::pair<std::string, std::string>> seen;  // builds and revisions
  std::set<std::pair<std::string, std::string>> ranges;
  for (const auto& job : recent_submissions()) {
    if (!job->url.starts_with(source.web_root + "/") || !job->pull_request.empty() ||
        job->revision.empty())
      continue;
    // A rerun of an older revision is no step in the history.
    if (!seen.emplace(job->build, job->revision).second) continue;
    const auto before = std::exchange(last_revision[job->build], job->revision);
    if (!before.empty()) ranges.emplace(before, job->revision);
  }
  for (const auto& [base, head] : ranges) {
    const auto fetch = fetch_of(fmt::format("commits {}..{}", base, head));
    if (is_settled(pull_.cache, fetch)) continue;
    const auto commits = std::make_shared<std::vector<Commit>>();
    auto listing = source.listing(base, head);
    listing.read_item = [commits, &source](const Json& item) {
      commits->push_back(source.commit(item));
    };
    listing.done = [this, commits, fetch, revision = head] {
      store_commits(pull_.cache, project_, revision, *commits);
      record_fetch(pull_.cache, fetch, true);
    };
    api_.list(listing);
  }
  pull_.http.run("Fetching commits", pull_.observer);
}

}  // namespace overrun
