#include "sources/gitlab/gitlab_pipelines.hpp"

#include "base/pattern.hpp"
#include "formats/gitlab_report.hpp"
#include "sources/ci/hosted_jobs.hpp"

#include <algorithm>
#include <utility>

namespace overrun {
namespace {

bool has_ended(const Json& entry) {
  return has({"success", "failed", "canceled", "skipped", "manual"}, entry["status"].text());
}

Commit gitlab_commit(const Json& commit) {
  return {commit["id"].text(), commit["author_name"].text(), one_line(commit["title"].text())};
}

BuildState state_of_job(const Json& job) {
  if (job["status"].text() == "canceled") return BuildState::aborted;
  if (job["status"].text() != "failed") return BuildState::ok;
  if (contains(job["failure_reason"].text(), "timeout")) return BuildState::job_timeout;
  return BuildState::job_failed;
}

Trigger trigger_of(const Json& pipeline) {
  static const Pattern merge_request(R"(^refs/merge-requests/(\d+)/)");
  Trigger trigger{.branch = pipeline["ref"].text(),
                  .has_own_history = pipeline["source"].text() == "schedule"};
  merge_request.find(trigger.branch, &trigger.pull_request);
  return trigger;
}

/// The size of the job's file of that type, if it has one.
std::optional<std::int64_t> artifact_size(const Json& job, std::string_view type) {
  for (const auto& artifact : job["artifacts"].items()) {
    if (artifact["file_type"].text() == type) return artifact["size"].integer().value_or(0);
  }
  if (type == "archive" && job["artifacts_file"])
    return job["artifacts_file"]["size"].integer().value_or(0);
  return std::nullopt;
}

std::string find_api_root(Pull& pull, const GitlabLink& link) {
  const auto& roots = link.possible_api_roots;
  if (roots.size() == 1) return roots.front();
  const auto first = pull.http.get(roots.front(), pull.observer);
  const bool answers_as_api = trim(first.body).starts_with('{');
  if (first.status == 0 || (first.status == 200 && answers_as_api)) return roots.front();
  if (!answers_as_api || pull.http.get(roots.back(), pull.observer).status == 200)
    return roots.back();
  return roots.front();
}

struct Pipeline {
  std::int64_t id = 0;
  Trigger trigger;
  bool is_wanted = true;    // and not just on the way to a child that is
  std::string name_prefix;  // for a child pipeline, the jobs that started it
  std::optional<Fetch> fetch;
  std::vector<HostedJob> jobs;
};
using PipelinePtr = std::shared_ptr<Pipeline>;

class GitlabWalker {
 public:
  GitlabWalker(Pull& pull, const GitlabLink& link, const DayChoice& choice)
      : link_(link),
        days_(choice.resolve(day_of(now()), default_hosted_days)),
        api_(pull, find_api_root(pull, link)),
        jobs_(api_, pull.source.project.empty() ? link.project : pull.source.project, days_,
              !link.pipeline && !link.job) {}

  void walk() {
    const auto project = api_.get("");
    project_id_ = project->root()["id"].integer();
    main_branch_ = project->root()["default_branch"].text();
    auto pipeline = link_.pipeline;
    if (link_.job)
      pipeline = api_.get(fmt::format("/jobs/{}", *link_.job))
                     ->root()["pipeline"]["id"]
                     .integer()
                     .value_or(0);
    if (pipeline) {
      read_linked_pipeline(api_.get(fmt::format("/pipelines/{}", *pipeline))->root());
    } else {
      list_pipelines();
    }
    jobs_.run("Fetching GitLab jobs");
    if (seen_.empty() && api_.pull().report.failures.empty())
      api_.pull().report.note("No pipeline ran on those days; --from and --to select others.");
    jobs_.fetch_commits({link_.web_root,
                         [](const std::string& base, const std::string& head) {
                           return HostedApi::Listing{"/repository/commits?ref_name=" +
                                                     percent_encode(base + ".." + head)};
                         },
                         gitlab_commit});
  }

 private:
  /// A child does not say what started it, which is part of its jobs' names. So it is found from
  /// above.
  void read_linked_pipeline(const Json& entry) {
    if (entry["source"].text() != "parent_pipeline") return read_pipeline(entry);
    only_child_ = entry["id"].integer();
    api_.list({.path = "/pipelines?sha=" + percent_encode(entry["sha"].text()),
               .read_item = [this](const Json& parent) { read_pipeline(parent); }});
  }

  void list_pipelines() {
    // By the last change, so that an older pipeline in which a job was retried is among them.
    auto path = fmt::format("/pipelines?updated_after={}&created_before={}",
                            percent_encode(instant_text(days_.first)),
                            percent_encode(instant_text(days_.last + Days(1))));
    if (!link_.branch.empty()) path += "&ref=" + percent_encode(link_.branch);
    if (!link_.source.empty()) path += "&source=" + percent_encode(link_.source);
    api_.list({.path = path, .read_item = [this](const Json& entry) {
                 const auto created = parse_instant(entry["created_at"].text());
                 const auto updated = parse_instant(entry["updated_at"].text());
                 if (created < days_.last + Days(1) && (!updated || updated >= days_.first))
                   read_pipeline(entry);
               }});
  }

  void read_pipeline(const Json& entry, const Pipeline* parent = nullptr,
                     const std::string& bridge = "") {
    const auto id = entry["id"].integer();
    if (!id || !seen_.insert(*id).second) return;
    const auto pipeline = std::make_shared<Pipeline>(Pipeline{*id, trigger_of(entry)});
    pipeline->trigger.has_own_history |= !link_.branch.empty();
    pipeline->is_wanted =
        !only_child_ || only_child_ == id || (parent != nullptr && parent->is_wanted);
    if (parent != nullptr) {
      pipeline->trigger = parent->trigger;
      pipeline->name_prefix = parent->name_prefix + bridge + "/";
    }
    const auto fetch = jobs_.fetch_of(
        fmt::format("pipeline {} as of {} {}", *id, entry["updated_at"].text(), link_.branch));
    if (is_settled(api_.pull().cache, fetch)) return;
    if (has_ended(entry) && !link_.job) pipeline->fetch = fetch;
    list_children(pipeline);
  }

  /// A child can go on, or be retried, without a change to its parent. So a parent is never
  /// settled.
  void list_children(const PipelinePtr& pipeline) {
    const auto read_bridge = [this, pipeline](const Json& bridge) {
      const auto child = bridge["downstream_pipeline"];
      if (!child || (child["project_id"] && child["project_id"].integer() != project_id_)) return;
      pipeline->fetch.reset();
      read_pipeline(child, pipeline.get(), bridge["name"].text());
    };
    api_.list({.path = fmt::format("/pipelines/{}/bridges", pipeline->id),
               .read_item = read_bridge,
               .done = [this, pipeline] { list_jobs(pipeline); }});
  }

  void list_jobs(const PipelinePtr& pipeline) {
    if (!pipeline->is_wanted) return;
    const auto fetch_jobs = [this, pipeline] {
      jobs_.fetch(std::exchange(pipeline->jobs, {}), [this, pipeline] {
        if (pipeline->fetch) record_fetch(api_.pull().cache, *pipeline->fetch, true);
      });
    };
    api_.list({.path = fmt::format("/pipelines/{}/jobs?include_retried=true", pipeline->id),
               .read_item = [this, pipeline](const Json& job) { read_job(pipeline, job); },
               .done = fetch_jobs,
               .urgent = true});
  }

  void read_job(const PipelinePtr& pipeline, const Json& entry) {
    const auto id = entry["id"].integer();
    const auto started = parse_instant(entry["started_at"].text());
    // A job that may fail, or one that was started by hand, can outlast its pipeline.
    if (started && !has_ended(entry)) pipeline->fetch.reset();
    if (!id || !started || !has_ended(entry) || (link_.job && link_.job != id)) return;
    const auto name = entry["name"].text();
    HostedJob job{.state = state_of_job(entry), .log_path = fmt::format("/jobs/{}/trace", *id)};
    auto& header = job.header;
    header.site = parse_url(link_.web_root).host;
    header.node = entry["runner"]["description"].text();
    header.started = *started;
    header.ended = parse_instant(entry["finished_at"].text()).value_or(*started);
    header.revision = entry["commit"]["id"].text();
    if (!header.revision.empty()) header.commits = {gitlab_commit(entry["commit"])};
    header.url = fmt::format("{}/-/jobs/{}", link_.web_root, *id);
    header.aliases = {"gitlab:" + header.url};
    name_hosted_job(header, pipeline->name_prefix + name, pipeline->trigger, main_branch_);

    const auto archive = artifact_size(entry, "archive");
    const bool has_junit = artifact_size(entry, "junit").has_value();
    job.artifacts = [id, archive, has_junit](bool log_has_results) -> std::vector<HostedArtifact> {
      if (!archive || !is_worth_downloading(*archive, has_junit || log_has_results)) return {};
      return {{fmt::format("/jobs/{}/artifacts", *id)}};
    };
    // The report is that of the jobs' last attempts, which are listed first.
    const bool is_last_attempt = std::ranges::none_of(
        pipeline->jobs, [&](const HostedJob& other) { return other.header.build == header.build; });
    if (has_junit && is_last_attempt) {
      job.last_resort = [this, pipeline_id = pipeline->id, name](const ResultsTaker& take) {
        ask_for_report(pipeline_id, name, take);
      };
    }
    pipeline->jobs.push_back(std::move(job));
  }

  /// Jobs that ask while the report is on its way share it.
  void ask_for_report(std::int64_t pipeline, const std::string& job, const ResultsTaker& take) {
    auto& waiting = waiting_for_report_[pipeline];
    waiting.emplace_back(job, take);
    if (waiting.size() > 1) return;
    api_.ask(
        fmt::format("/pipelines/{}/test_report", pipeline), [this, pipeline](const Json& report) {
          for (const auto& [name, take_results] : std::exchange(waiting_for_report_[pipeline], {}))
            take_results(read_gitlab_report(report, name));
        });
  }

  const GitlabLink& link_;
  DayRange days_;
  HostedApi api_;
  HostedJobs jobs_;
  std::string main_branch_;
  std::optional<std::int64_t> project_id_;
  std::optional<std::int64_t> only_child_;
  std::set<std::int64_t> seen_;
  std::map<std::int64_t, std::vector<std::pair<std::string, ResultsTaker>>> waiting_for_report_;
};

}  // namespace

void pull_gitlab(Pull& pull, const GitlabLink& link, const DayChoice& choice) {
  GitlabWalker(pull, link, choice).walk();
}

}  // namespace overrun
