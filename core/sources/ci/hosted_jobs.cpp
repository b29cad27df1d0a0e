#include "sources/ci/hosted_jobs.hpp"

#include "base/archive.hpp"
#include "base/input_limits.hpp"
#include "cache/store.hpp"
#include "formats/job_console.hpp"
#include "sources/files/candidates.hpp"

#include <algorithm>
#include <utility>

namespace overrun {
namespace {

/// How far before the sync's days a build's earlier runs are looked for.
constexpr Days look_back{31};

}  // namespace

bool is_worth_downloading(std::int64_t bytes, bool is_likely_to_hold_results) {
  return std::cmp_less_equal(bytes, is_likely_to_hold_results ? input_limits::likely_artifact_bytes
                                                              : input_limits::other_artifact_bytes);
}

void name_hosted_job(Submission& job, const std::string& name, const Trigger& trigger,
                     const std::string& main_branch) {
  job.origin = Origin::ci_job;
  job.build = shortened(one_line(name), input_limits::name_bytes);
  job.day = day_of(job.started);
  job.pull_request = trigger.pull_request;
  const bool is_other_branch =
      !trigger.branch.empty() && !main_branch.empty() && trigger.branch != main_branch;
  if (job.pull_request.empty() && is_other_branch) {
    if (trigger.is_scheduled) {
      job.build += "@" + trigger.branch;
    } else {
      job.pull_request = trigger.branch;
    }
  }
  if (!job.pull_request.empty()) job.base_build = job.build;
}

HostedJobs::HostedJobs(const HostedApi& api, std::string project, DayRange days)
    : api_(api), pull_(api.pull()), project_(std::move(project)), days_(days) {
  for (const auto& submission : recent_submissions()) {
    if (submission->run_count > 0) builds_with_tests_.insert(submission->build);
  }
}

std::vector<SubmissionPtr> HostedJobs::recent_submissions() const {
  return list_submissions(pull_.cache, project_, {days_.first - look_back, days_.last});
}

Fetch HostedJobs::fetch_of(const std::string& item) const {
  return {api_.root() + " in " + project_, item};
}

void HostedJobs::fetch(std::vector<HostedJob> jobs, const std::function<void()>& done) {
  std::erase_if(jobs, [&](const HostedJob& job) {
    return is_settled(pull_.cache, fetch_of(job.header.aliases.front()));
  });
  if (jobs.empty()) return done();
  const auto left = std::make_shared<std::size_t>(jobs.size());
  const auto count_one = [left, done] {
    if (--*left == 0) done();
  };
  for (auto& job : jobs) {
    job.header.project = project_;
    const auto started = std::make_shared<JobInProgress>(
        JobInProgress{job, JobResults(pull_, job.header), count_one});
    api_.download(job.log_path, HostedApi::File::log,
                  [this, started](std::string log) { read_log(started, std::move(log)); });
  }
}

void HostedJobs::read_log(const JobPtr& job, std::string log) {
  auto& state = job->job.state;
  if (state != BuildState::ok && job_timed_out(log)) state = BuildState::job_timeout;
  if (state != BuildState::ok) job->results.set_note(last_error_line(log));
  if (auto results = job->results.read(log)) {
    for (auto& part : results->submissions)
      job->results.add(std::move(part), results->submissions.size() == 1);
  }
  job->log_has_results = job->results.has_runs();
  job->artifacts = job->job.artifacts(log, job->log_has_results);
  read_next_artifact(job);
}

void HostedJobs::read_next_artifact(const JobPtr& job) {
  if (!job->artifacts.empty()) {
    api_.download(job->artifacts.back(), HostedApi::File::artifact, [this, job](std::string bytes) {
      job->artifacts.pop_back();
      read_artifact(*job, std::move(bytes));
      read_next_artifact(job);
    });
  } else if (!job->results.has_runs() && job->job.last_resort) {
    job->job.last_resort([this, job](ParsedResults results) {
      for (auto& part : results.submissions) job->results.add(std::move(part), false);
      conclude(job);
    });
  } else {
    conclude(job);
  }
}

void HostedJobs::read_artifact(JobInProgress& job, std::string bytes) {
  std::vector<ArchiveMember> files;
  try {
    if (is_archive(bytes)) files = unpack(std::exchange(bytes, {}), member_may_hold_results);
  } catch (const Error& error) {
    if (!job.log_has_results) job.results.mark_as_partial();
    return pull_.report.note(
        fmt::format("Skipped an artifact of {}, which {}", job.results.url(), error.what()));
  }
  if (!bytes.empty()) files.push_back({.bytes = std::move(bytes)});
  std::vector<Submission> parts;
  for (auto& file : files) {
    if (auto results = job.results.read(std::move(file.bytes)))
      std::ranges::move(results->submissions, std::back_inserter(parts));
  }
  // A runner that keeps its build folder uploads earlier nights again.
  std::erase_if(parts, [&](const Submission& part) {
    constexpr std::chrono::hours clock_leeway{1};
    return part.runs.empty() || (part.origin == Origin::ctest_file &&
                                 part.ended < job.job.header.started - clock_leeway);
  });
  // CTest's own files come before those of single test programs, whose cases they hold.
  std::ranges::stable_sort(parts, {}, [](const Submission& part) {
    return std::pair(part.cases.has_value(), part.origin != Origin::ctest_file);
  });
  for (auto& part : parts) job.results.add_details(std::move(part));
}

void HostedJobs::conclude(const JobPtr& job) {
  const auto& build = job->job.header.build;
  if (job->results.has_runs()) builds_with_tests_.insert(build);
  const bool is_broken =
      job->job.state == BuildState::job_failed || job->job.state == BuildState::job_timeout;
  if (is_broken && !builds_with_tests_.contains(build)) return broken_jobs_.push_back(job);
  if (is_broken || job->results.has_runs()) job->results.store(job->job.state);
  settle(*job);
}

void HostedJobs::settle(JobInProgress& job) {
  record_fetch(pull_.cache, fetch_of(job.job.header.aliases.front()), true);
  job.done();
}

void HostedJobs::run(const std::string& phase) {
  pull_.http.run(phase, pull_.observer);
  // A job that never runs tests, such as a check of formatting, is no build.
  for (const auto& job : std::exchange(broken_jobs_, {})) {
    if (builds_with_tests_.contains(job->job.header.build)) job->results.store(job->job.state);
    settle(*job);
  }
}

void HostedJobs::fetch_commits(const CommitSource& source) {
  std::map<std::string, std::string> last_revision;  // by build
  std::set<std::pair<std::string, std::string>> ranges;
  for (const auto& job : recent_submissions()) {
    if (!job->url.starts_with(source.web_root + "/") || !job->pull_request.empty() ||
        job->revision.empty())
      continue;
    const auto before = std::exchange(last_revision[job->build], job->revision);
    if (!before.empty() && before != job->revision) ranges.emplace(before, job->revision);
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
    api_.list(std::move(listing));
  }
  pull_.http.run("Fetching commits", pull_.observer);
}

}  // namespace overrun
