#include "support/fake_forge.hpp"

#include "base/pattern.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace overrun::test {
namespace {

using nlohmann::json;
using ForgeJob = FakeForge::Job;
using ForgePipeline = FakeForge::Pipeline;

constexpr std::chrono::minutes job_length{20};

std::optional<int> id_in(const std::string& path, const std::string& before,
                         const std::string& after = "") {
  int id = 0;
  if (!Pattern(("^" + before + R"((\d+))" + after + "$").c_str()).find(path, &id))
    return std::nullopt;
  return id;
}

bool is_running(const ForgePipeline& pipeline) {
  return std::ranges::count(pipeline.jobs, "running", &ForgeJob::outcome) > 0;
}

Reply page_of(const FakeForge& forge, const Request& request, const json& items,
              const std::string& key = "") {
  const auto first =
      std::min((std::stoul(request.parameter("page")) - 1) * forge.page_size, items.size());
  const auto end = std::min(first + forge.page_size, items.size());
  const json page(items.begin() + static_cast<std::ptrdiff_t>(first),
                  items.begin() + static_cast<std::ptrdiff_t>(end));
  Reply reply{200, (key.empty() ? page : json{{"total_count", items.size()}, {key, page}}).dump()};
  if (end < items.size())
    reply.headers["Link"] = R"(<http://internal.invalid/?page=9>; rel="next")";
  return reply;
}

Reply redirect_to(const FakeForge& forge, const char* kind, int id) {
  return {302, "", {{"Location", fmt::format("{}/{}/{}", forge.storage, kind, id)}}};
}

json github_run(const ForgePipeline& run) {
  json requests = json::array();
  if (run.pull_request != 0 && !run.is_from_a_fork)
    requests.push_back({{"number", run.pull_request}});
  return {{"id", run.id},
          {"name", "Run " + run.revision},
          {"path", ".github/workflows/ci.yml"},
          {"run_attempt", run.attempt},
          {"event", run.pull_request != 0 ? "pull_request" : "push"},
          {"status", is_running(run) ? "in_progress" : "completed"},
          {"created_at", instant_text(run.created)},
          {"head_branch", run.branch},
          {"head_sha", run.revision},
          {"head_commit",
           {{"id", run.revision}, {"message", "Title\n\nMore"}, {"author", {{"name", "author"}}}}},
          {"head_repository", {{"owner", {{"login", "fork"}}}}},
          {"pull_requests", requests}};
}

json github_job(const ForgeJob& job) {
  json entry{{"id", job.id},
             {"name", job.name},
             {"status", "in_progress"},
             {"conclusion", nullptr},
             {"started_at", instant_text(job.started)},
             {"completed_at", nullptr},
             {"runner_name", "runner"}};
  if (job.outcome == "running") return entry;
  entry["status"] = "completed";
  entry["conclusion"] = job.outcome == "timeout" ? "timed_out" : job.outcome;
  entry["completed_at"] = instant_text(job.started + job_length);
  return entry;
}

Reply github_part_of_run(const FakeForge& forge, const Request& request, const ForgePipeline& run,
                         bool wants_jobs) {
  json items = json::array();
  for (const auto& job : run.jobs) {
    if (wants_jobs && (!job.is_retried || request.parameter("filter") == "all"))
      items.push_back(github_job(job));
    if (wants_jobs) continue;
    for (const auto& artifact : job.artifacts) {
      items.push_back({{"id", artifact.id},
                       {"name", artifact.name},
                       {"size_in_bytes", artifact.zip.size()},
                       {"expired", artifact.zip.empty()},
                       {"created_at", instant_text(job.started + job_length)}});
    }
  }
  return page_of(forge, request, items, wants_jobs ? "jobs" : "artifacts");
}

json gitlab_pipeline(const ForgePipeline& pipeline) {
  return {{"id", pipeline.id},
          {"project_id", 5},
          {"sha", pipeline.revision},
          {"source", pipeline.parent != 0 ? "parent_pipeline" : "push"},
          {"status", is_running(pipeline) ? "running" : "success"},
          {"ref", pipeline.pull_request != 0
                      ? fmt::format("refs/merge-requests/{}/head", pipeline.pull_request)
                      : pipeline.branch},
          {"created_at", instant_text(pipeline.created)},
          {"updated_at", instant_text(pipeline.created + std::chrono::hours(pipeline.attempt))}};
}

json gitlab_job(const ForgePipeline& pipeline, const ForgeJob& job) {
  json entry{{"id", job.id},
             {"name", job.name},
             {"status", job.outcome},
             {"started_at", instant_text(job.started)},
             {"finished_at", instant_text(job.started + job_length)},
             {"runner", {{"description", "runner"}}},
             {"commit", {{"id", pipeline.revision}, {"title", "Title"}, {"author_name", "author"}}},
             {"pipeline", {{"id", pipeline.id}}},
             {"artifacts", json::array()}};
  if (job.outcome == "failure" || job.outcome == "timeout") {
    entry["status"] = "failed";
    entry["failure_reason"] = job.outcome == "timeout" ? "job_execution_timeout" : "script_failure";
  }
  if (!job.artifacts.empty())
    entry["artifacts"].push_back({{"file_type", "archive"}, {"size", job.artifacts[0].zip.size()}});
  if (!job.junit_cases.empty()) entry["artifacts"].push_back({{"file_type", "junit"}, {"size", 1}});
  return entry;
}

std::optional<Reply> gitlab_part_of_pipeline(const FakeForge& forge, const Request& request,
                                             const std::string& path,
                                             const ForgePipeline& pipeline) {
  json items = json::array();
  if (id_in(path, "/pipelines/") == pipeline.id)
    return Reply{200, gitlab_pipeline(pipeline).dump()};
  if (id_in(path, "/pipelines/", "/bridges") == pipeline.id) {
    for (const auto& child : forge.pipelines) {
      if (child.parent == pipeline.id)
        items.push_back({{"name", "machine"}, {"downstream_pipeline", gitlab_pipeline(child)}});
    }
    return page_of(forge, request, items);
  }
  json suites = json::array();
  for (const auto& job : pipeline.jobs) {
    if (id_in(path, "/jobs/") == job.id) return Reply{200, gitlab_job(pipeline, job).dump()};
    if (id_in(path, "/jobs/", "/trace") == job.id && job.log)
      return redirect_to(forge, "log", job.id);
    if (id_in(path, "/jobs/", "/artifacts") == job.id)
      return redirect_to(forge, "zip", job.artifacts.at(0).id);
    if (!job.is_retried || request.parameter("include_retried") == "true")
      items.push_back(gitlab_job(pipeline, job));
    if (!job.junit_cases.empty())
      suites.push_back({{"name", job.name}, {"test_cases", json::parse(job.junit_cases)}});
  }
  if (id_in(path, "/pipelines/", "/jobs") == pipeline.id) return page_of(forge, request, items);
  if (id_in(path, "/pipelines/", "/test_report") == pipeline.id)
    return Reply{200, json{{"test_suites", suites}}.dump()};
  return std::nullopt;
}

}  // namespace

Handler FakeForge::github() {
  return [this](const Request& request) -> Reply {
    const std::string api = "/api/v3/repos/team/solver";
    constexpr const char* unknown =
        R"({"message":"Not Found","documentation_url":"https://docs.github.com/rest"})";
    if (!request.path().starts_with(api)) return {404, "<html></html>"};
    if (!token.empty() && request.header("Authorization") != "Bearer " + token)
      return {404, unknown};
    const auto path = request.path().substr(api.size());
    if (path.empty()) return {200, R"({"default_branch":"main"})"};
    if (path.starts_with("/compare/")) {
      const json commit{{"sha", "between"},
                        {"commit", {{"message", "Culprit"}, {"author", {{"name", "author"}}}}}};
      return {200, json{{"commits", json::array({commit})}}.dump()};
    }
    if (const auto id = id_in(path, "/actions/artifacts/", "/zip"))
      return redirect_to(*this, "zip", *id);
    const auto created = request.parameter("created");
    json runs = json::array();
    for (const auto& run : pipelines) {
      const auto day = day_text(day_of(run.created));
      if (day >= created.substr(0, day.size()) && day <= created.substr(created.rfind('.') + 1))
        runs.push_back(github_run(run));
      if (path == "/pulls" && request.parameter("head") == "fork:" + run.branch &&
          run.pull_request != 0)
        return {
            200,
            json::array({{{"number", run.pull_request}, {"created_at", instant_text(run.created)}}})
                .dump()};
      if (id_in(path, "/actions/runs/") == run.id) return {200, github_run(run).dump()};
      if (id_in(path, "/actions/runs/", "/(?:jobs|artifacts)") == run.id)
        return github_part_of_run(*this, request, run, path.ends_with("jobs"));
      for (const auto& job : run.jobs) {
        if (id_in(path, "/actions/jobs/", "/logs") == job.id)
          return job.log ? redirect_to(*this, "log", job.id) : Reply{410, "{}"};
      }
    }
    if (path == "/actions/runs" || path == "/actions/workflows/ci.yml/runs")
      return page_of(*this, request, runs, "workflow_runs");
    return {404, unknown};
  };
}

Handler FakeForge::gitlab() {
  return [this](const Request& request) -> Reply {
    const auto api = root + "/api/v4/projects/team%2Fsolver";
    if (!request.path().starts_with(api)) return {404, "<html></html>"};
    if (!token.empty() && request.header("Authorization") != "Bearer " + token)
      return {404, R"({"message":"404 Project Not Found"})"};
    const auto path = request.path().substr(api.size());
    if (path.empty()) return {200, R"({"id":5,"default_branch":"main"})"};
    if (path == "/repository/commits")
      return {200, R"([{"id":"between","title":"Culprit","author_name":"author"}])"};
    json listed = json::array();
    for (const auto& pipeline : pipelines) {
      if (auto reply = gitlab_part_of_pipeline(*this, request, path, pipeline)) return *reply;
      if (pipeline.parent == 0) listed.push_back(gitlab_pipeline(pipeline));
    }
    if (path == "/pipelines") return page_of(*this, request, listed);
    return {404, R"({"message":"404 Not found"})"};
  };
}

Handler FakeForge::files() {
  return [this](const Request& request) -> Reply {
    for (const auto& pipeline : pipelines) {
      for (const auto& job : pipeline.jobs) {
        if (id_in(request.path(), "/log/") == job.id) return {200, *job.log};
        for (const auto& artifact : job.artifacts) {
          if (id_in(request.path(), "/zip/") == artifact.id && !artifact.zip.empty())
            return {200, artifact.zip};
        }
      }
    }
    return {404};
  };
}

}  // namespace overrun::test
