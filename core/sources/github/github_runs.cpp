#include "sources/github/github_runs.hpp"

#include "base/files.hpp"
#include "base/pattern.hpp"
#include "sources/ci/hosted_jobs.hpp"
#include "sources/github/github_artifacts.hpp"

#include <algorithm>

namespace overrun {
namespace {

constexpr std::int64_t most_runs_of_a_search = 1000;  // GitHub's limit

Commit github_commit(std::string id, const Json& commit) {
  auto message = commit["message"].view();
  return {std::move(id), commit["author"]["name"].text(), one_line(take_line(message))};
}

BuildState state_of_conclusion(const std::string& conclusion) {
  if (conclusion == "timed_out") return BuildState::job_timeout;
  if (conclusion == "cancelled") return BuildState::aborted;
  if (conclusion == "failure") return BuildState::job_failed;
  return BuildState::ok;
}

struct WorkflowRun {
  std::int64_t id = 0;
  std::string workflow;
  Trigger trigger;
  Commit commit;
  std::optional<Fetch> fetch;  // for a run that has ended, and of which all jobs are wanted

  std::vector<HostedJob> jobs;
  std::vector<GithubJobSpan> spans;  // of `jobs`, and then of those that still run
  std::vector<GithubArtifact> artifacts;
  std::map<std::pair<std::string, std::string>, int> executions;  // by attempt, and name with times
  std::map<std::int64_t, std::set<std::size_t>> uploaders;  // of each artifact, going by the logs
  std::set<std::int64_t> placed_artifacts;
  std::size_t jobs_asked = 0;
};
using WorkflowRunPtr = std::shared_ptr<WorkflowRun>;

/// The file's name, since a run's own name may change with every run.
std::string workflow_of(const Json& run) {
  const auto path = run["path"].text();
  if (path.empty()) return run["name"].text();
  return Path(path.substr(0, path.find('@'))).stem();
}

class GithubWalker {
 public:
  GithubWalker(Pull& pull, const GithubLink& link, const DayChoice& choice)
      : link_(link),
        api_(pull, link.api_root),
        days_(choice.resolve(day_of(now()), default_hosted_days)),
        jobs_(api_, pull.source.project.empty() ? link.repository : pull.source.project, days_,
              !link.run) {}

  void walk() {
    const auto repository = api_.get("");
    main_branch_ = repository->root()["default_branch"].text();
    repository_id_ = repository->root()["id"].integer();
    if (link_.run) {
      read_run(api_.get(fmt::format("/actions/runs/{}", *link_.run))->root());
    } else {
      list_runs(days_);
    }
    jobs_.run("Fetching GitHub jobs");
    if (seen_.empty() && api_.pull().report.failures.empty())
      api_.pull().report.note("No workflow ran on those days; --from and --to select others.");
    jobs_.fetch_commits(
        {link_.web_root,
         [](const std::string& base, const std::string& head) {
           return HostedApi::Listing{
               fmt::format("/compare/{}...{}", percent_encode(base), percent_encode(head)),
               "commits"};
         },
         [](const Json& item) { return github_commit(item["sha"].text(), item["commit"]); }});
  }

 private:
  void list_runs(DayRange days) {
    std::string path = "/actions";
    if (!link_.workflow.empty()) path += "/workflows/" + link_.workflow;
    path += fmt::format("/runs?created={}..{}", day_text(days.first), day_text(days.last));
    if (!link_.branch.empty()) path += "&branch=" + percent_encode(link_.branch);
    if (!link_.event.empty()) path += "&event=" + percent_encode(link_.event);
    api_.list({.path = path,
               .key = "workflow_runs",
               .read_item = [this](const Json& run) { read_run(run); },
               .accepts = [this, days](const Json& page) { return fits_one_search(page, days); }});
  }

  bool fits_one_search(const Json& page, DayRange days) {
    if (!page) throw Error("{} has no such workflow", link_.web_root);
    if (page["total_count"].integer() <= most_runs_of_a_search) return true;
    if (days.length() == 1) {
      api_.pull().report.note(
          fmt::format("GitHub lists only {} runs of {}; paste the address of one workflow.",
                      most_runs_of_a_search, day_text(days.first)));
      return true;
    }
    const auto middle = days.first + Days(days.length() / 2);
    list_runs({middle, days.last});
    list_runs({days.first, middle - Days(1)});
    return false;
  }

  void read_run(const Json& entry) {
    const auto id = entry["id"].integer();
    const auto created = parse_instant(entry["created_at"].text());
    if (!link_.run && created && !days_.contains(day_of(*created))) return;
    // A run that starts meanwhile shifts the pages.
    if (!id || !seen_.insert(*id).second) return;
    const auto run = std::make_shared<WorkflowRun>(
        WorkflowRun{.id = *id,
                    .workflow = workflow_of(entry),
                    .trigger = {.branch = entry["head_branch"].text(),
                                .has_own_history =
                                    entry["event"].text() == "schedule" || !link_.branch.empty()},
                    .commit = github_commit(entry["head_sha"].text(), entry["head_commit"])});
    const auto fetch = jobs_.fetch_of(
        fmt::format("run {} attempt {} {}", *id, entry["run_attempt"].text(), link_.branch));
    if (is_settled(api_.pull().cache, fetch)) return;
    if (entry["status"].text() == "completed" && !link_.job) run->fetch = fetch;
    find_pull_request(run, entry);
  }

  void find_pull_request(const WorkflowRunPtr& run, const Json& entry) {
    static const Pattern merge_queue(R"(^gh-readonly-queue/.*/pr-(\d+)-)");
    auto& trigger = run->trigger;
    merge_queue.find(trigger.branch, &trigger.pull_request);
    // Other runs list pull requests too, even those from this branch into somebody's fork.
    if (!entry["event"].text().starts_with("pull_request")) return list_jobs(run);
    for (const auto& listed : entry["pull_requests"].items()) {
      const auto base = listed["base"]["repo"]["id"].integer();
      if (base && repository_id_ && base != repository_id_) continue;
      trigger.pull_request = listed["number"].text();
      return list_jobs(run);
    }
    // It lists none that comes from a fork, or that is closed.
    trigger.pull_request = entry["head_repository"]["owner"]["login"].text() + ":" + trigger.branch;
    const auto created = entry["created_at"].text();
    api_.ask("/pulls?state=all&head=" + percent_encode(trigger.pull_request),
             [this, run, created](const Json& newest_first) {
               for (const auto& request : newest_first.items()) {
                 if (request["created_at"].text() > created)
                   continue;  // a later one from the same branch
                 run->trigger.pull_request = request["number"].text();
                 break;
               }
               list_jobs(run);
             });
  }

  void list_jobs(const WorkflowRunPtr& run) {
    const auto running = std::make_shared<std::vector<GithubJobSpan>>();
    api_.list(
        {.path = fmt::format("/actions/runs/{}/jobs?filter=all", run->id),
         .key = "jobs",
         .read_item = [this, run, running](const Json& job) { read_job(*run, job, *running); },
         .done =
             [this, run, running] {
               run->spans.insert(run->spans.end(), running->begin(), running->end());
               list_artifacts(run);
             }});
  }

  void read_job(WorkflowRun& run, const Json& entry, std::vector<GithubJobSpan>& running) const {
    const auto id = entry["id"].integer();
    const auto started = parse_instant(entry["started_at"].text());
    const auto name = entry["name"].text();
    if (!id || !started || entry["conclusion"].text() == "skipped") return;
    if (entry["status"].text() != "completed") return running.push_back({name, *started, now()});
    HostedJob job{.state = state_of_conclusion(entry["conclusion"].text()),
                  .log_path = fmt::format("/actions/jobs/{}/logs", *id),
                  .annotations_path = fmt::format("/check-runs/{}/annotations?per_page=100", *id)};
    // Cancelled in the queue, it has no log.
    if (entry["steps"].is_array() && entry["steps"].items().empty() &&
        job.state == BuildState::aborted)
      return;
    auto& header = job.header;
    header.site = parse_url(link_.web_root).host;
    header.node = entry["runner_name"].text();
    header.started = *started;
    header.ended = parse_instant(entry["completed_at"].text()).value_or(*started);
    header.revision = run.commit.id;
    if (!run.commit.id.empty()) header.commits = {run.commit};
    header.url = fmt::format("{}/actions/runs/{}/job/{}", link_.web_root, run.id, *id);
    // A rerun lists the jobs that it did not repeat once more, under new ids.
    const auto execution = fmt::format("{} {} {} {}", name, header.node,
                                       epoch_seconds(header.started), epoch_seconds(header.ended));
    const int namesakes =
        entry["run_attempt"] ? run.executions[{entry["run_attempt"].text(), execution}]++ : 0;
    header.aliases = {
        fmt::format("github:{}/{} {} {}", link_.api_root, run.id, execution, namesakes)};
    name_hosted_job(header, run.workflow + "/" + name, run.trigger, main_branch_);
    const auto is_same = [&](const HostedJob& other) {
      return other.header.aliases == header.aliases;
    };
    if (const auto same = std::ranges::find_if(run.jobs, is_same); same != run.jobs.end()) {
      if (link_.job == id) *same = std::move(job);
      return;
    }
    run.spans.push_back({name, header.started, header.ended});
    run.jobs.push_back(std::move(job));
  }

  void list_artifacts(const WorkflowRunPtr& run) {
    if (run->jobs.empty()) return fetch_jobs(run);
    const auto read_artifact = [this, run](const Json& entry) {
      if (entry["expired"].flag())
        return api_.pull().report.note(std::string(expired_artifacts_note));
      if (!entry["id"].integer()) return;
      run->artifacts.push_back({*entry["id"].integer(), entry["name"].text(),
                                entry["size_in_bytes"].integer().value_or(0),
                                parse_instant(entry["created_at"].text())});
    };
    api_.list({.path = fmt::format("/actions/runs/{}/artifacts", run->id),
               .key = "artifacts",
               .read_item = read_artifact,
               .done = [this, run] { fetch_jobs(run); },
               .urgent = true});
  }

  void fetch_jobs(const WorkflowRunPtr& run) {
    auto jobs = std::exchange(run->jobs, {});
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      jobs[i].see_log = [this, run, i](std::string_view log) { note_uploads(*run, i, log); };
      jobs[i].artifacts = [this, run, i](bool) { return artifacts_of(*run, i); };
    }
    if (link_.job) {
      std::erase_if(jobs, [&](const HostedJob& job) {
        return !job.header.url.ends_with(fmt::format("/{}", *link_.job));
      });
      if (jobs.empty())
        api_.pull().report.note("That run has no such job, or the job has not ended.");
    }
    jobs_.fetch(std::move(jobs), [this, run] { conclude(*run); });
  }

  /// Remembered, since a later sync of a run that goes on does not read this log again.
  Fetch claim_of(const GithubArtifact& artifact) const {
    return jobs_.fetch_of(fmt::format("uploader of artifact {}", artifact.id));
  }

  void note_uploads(WorkflowRun& run, std::size_t job, std::string_view log) const {
    for (const auto& artifact : artifacts_named_in(log, run.artifacts)) {
      run.uploaders[artifact.id].insert(job);
      record_fetch(api_.pull().cache, claim_of(artifact), true);
    }
  }

  std::vector<HostedArtifact> artifacts_of(WorkflowRun& run, std::size_t job) const {
    ++run.jobs_asked;
    const bool names_its_own = std::ranges::any_of(
        run.uploaders, [&](const auto& entry) { return entry.second.contains(job); });
    std::vector<HostedArtifact> own;
    for (const auto& artifact : run.artifacts) {
      const auto& uploaders = run.uploaders[artifact.id];
      const bool may_guess = !names_its_own && !is_settled(api_.pull().cache, claim_of(artifact));
      if (!uploaders.contains(job) && !(may_guess && likely_maker(artifact, run.spans) == job))
        continue;
      run.placed_artifacts.insert(artifact.id);
      if (is_worth_downloading(artifact.bytes, artifact.is_likely_to_hold_results())) {
        own.push_back(
            {fmt::format("/actions/artifacts/{}/zip", artifact.id), uploaders.size() > 1});
      } else if (artifact.is_likely_to_hold_results()) {
        api_.pull().report.note(
            fmt::format("The artifact {} is too large to download.", one_line(artifact.name)));
      }
    }
    return own;
  }

  void conclude(const WorkflowRun& run) const {
    if (run.fetch) record_fetch(api_.pull().cache, *run.fetch, true);
    if (run.jobs_asked < run.spans.size()) return;
    for (const auto& artifact : run.artifacts) {
      if (artifact.is_likely_to_hold_results() && !run.placed_artifacts.contains(artifact.id))
        api_.pull().report.note(
            fmt::format("The artifact {} was left out, as nothing shows which job made it.",
                        one_line(artifact.name)));
    }
  }

  const GithubLink& link_;
  HostedApi api_;
  DayRange days_;
  HostedJobs jobs_;
  std::string main_branch_;
  std::optional<std::int64_t> repository_id_;
  std::set<std::int64_t> seen_;
};

}  // namespace

void pull_github(Pull& pull, const GithubLink& link, const DayChoice& choice) {
  GithubWalker(pull, link, choice).walk();
}

}  // namespace overrun
