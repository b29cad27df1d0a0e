#include "sources/jenkins/jenkins_jobs.hpp"

#include "cache/records.hpp"
#include "sources/ci/job_results.hpp"
#include "sources/jenkins/jenkins_build.hpp"
#include "sources/jenkins/jenkins_naming.hpp"

#include <algorithm>
#include <set>

namespace overrun {
namespace {

constexpr int default_jenkins_days = 14;
constexpr int deepest_address = 100;  // in slashes; it ends a walk of folders that hold themselves
constexpr int page_size = 50;
constexpr std::string_view build_fields =
    "number,result,building,inProgress,timestamp,duration,builtOn,artifacts[relativePath],"
    "actions[_class,urlName,totalCount,parameters[name,value],lastBuiltRevision[SHA1],"
    "revision[hash,pullHash],causes[_class]],"
    "changeSet[items[commitId,msg,author[fullName]]],"
    "changeSets[items[commitId,msg,author[fullName]]]";

std::string api_url(const std::string& item_url, std::string_view tree) {
  return item_url + "api/json?tree=" + percent_encode(tree);
}

/// Jenkins has no projects, so the top folder or else the server stands for one.
std::string project_for(const Source& source, const JenkinsLink& link) {
  if (!source.project.empty()) return source.project;
  const auto folders = split(link.item.name, "/");
  if (folders.empty()) return parse_url(link.item.url).host;
  return folders.front();
}

class JobWalker {
 public:
  JobWalker(Pull& pull, const JenkinsLink& link, const DayChoice& choice)
      : pull_(pull),
        link_(link),
        days_(choice.resolve(day_of(now()), default_jenkins_days)),
        project_(project_for(pull.source, link)) {}

  void walk() {
    const auto document =
        json_reply(pull_.http.get(item_request(link_.item), pull_.observer), pull_, false);
    const auto root = document->root();
    if (!root["jobs"] && !root["allBuilds"] && !root["builds"] && !root["activeConfigurations"]) {
      throw Error("{} is neither a CDash page that names a project nor a Jenkins job or folder",
                  link_.item.url + link_.item.view);
    }
    read_item(link_.item, root);
    pull_.http.run("Fetching Jenkins builds", pull_.observer);
    for (const auto& [job, build] : pulled_as_one_build_) {
      if (!build.running && reports_under_other_names(pull_.cache, job))
        pull_jenkins_build(pull_, job, build);
    }
    pull_.http.run("Fetching Jenkins builds", pull_.observer);
    if (newest_ && *newest_ < days_.first && !link_.build) {
      pull_.report.note(fmt::format("The newest build is from {0}; give --to {0} to fetch it.",
                                    day_text(*newest_)));
    }
  }

 private:
  /// A job stays in its first project, whether a view or its own address leads to it.
  std::string project_of(const JenkinsJob& job) {
    if (!pull_.source.project.empty()) return project_;
    return load_setting(pull_.cache, "project of " + job.url).value_or(project_);
  }

  void pull_build(const JenkinsJob& job, const jenkins::Build& build) {
    auto submission = describe_jenkins_build(pull_, job, build, project_of(job));
    if (pull_.source.project.empty() && named_jobs_.insert(job.url).second)
      store_setting(pull_.cache, "project of " + job.url, submission.project);
    pull_jenkins_build(pull_, submission, build);
    if (!reports_under_other_names(pull_.cache, submission))
      pulled_as_one_build_.emplace_back(std::move(submission), build);
  }

  static std::string page_tree(int first) {
    return fmt::format("allBuilds[{}]{{{},{}}}", build_fields, first, first + page_size);
  }

  /// One request serves every kind of item, since Jenkins leaves out the fields that it lacks.
  std::string item_request(const JenkinsJob& item) const {
    const std::string children = "jobs[name,fullName],activeConfigurations[name],";
    if (link_.build) return api_url(item.url + item.view, children + "allBuilds[number]{0,1}");
    return api_url(item.url + item.view, children + page_tree(0));
  }

  template <typename Read>
  void ask(const JenkinsJob& item, const std::string& url, Read read) {
    pull_.http.add({.url = url, .on_reply = [this, item, read](HttpReply& reply) {
                      // A configuration need not have taken part in every build.
                      if (reply.status == 404 && item.url != link_.item.url)
                        return pull_.report.note(
                            fmt::format("Skipped {}: Jenkins no longer has it", item.name));
                      std::unique_ptr<JsonDocument> document;
                      try {
                        document = json_reply(reply, pull_, false);
                      } catch (const Error& error) {
                        return pull_.report.failures.push_back(
                            fmt::format("{}: {}", item.name, error.what()));
                      }
                      read(document->root());
                    }});
  }

  void read_item(const JenkinsJob& item, const Json& root) {
    auto children = root["activeConfigurations"].items();
    const bool is_matrix = !children.empty();
    if (!is_matrix) children = root["jobs"].items();
    for (const auto& entry : children) {
      auto child = child_of(item, entry["name"].text(), is_matrix);
      // A view may list the jobs of folders below it.
      if (!is_matrix && !item.view.empty() && entry["fullName"])
        child = job_named(link_.root, entry["fullName"].text());
      if (std::ranges::count(child.url, '/') > deepest_address) continue;
      if (contains(root["_class"].text(), "MultiBranch")) {
        child.branch_of = item.name;
        for (const auto* name : {"develop", "master", "main"}) {
          if (std::ranges::any_of(children,
                                  [&](const Json& job) { return job["name"].text() == name; }))
            child.main_branch = name;
        }
      }
      ask(child, item_request(child),
          [this, child](const Json& reply) { read_item(child, reply); });
    }
    // A matrix job's own builds only repeat those of its configurations.
    if (!children.empty() || root["jobs"]) return;
    if (!link_.build) return read_page(item, root, 0);
    ask(item, api_url(fmt::format("{}{}/", item.url, *link_.build), build_fields),
        [this, item](const Json& entry) {
          if (const auto build = jenkins::read_build(entry)) pull_build(item, *build);
        });
  }

  void read_page(const JenkinsJob& job, const Json& root, int first) {
    auto list = root["allBuilds"];
    if (!list) list = root["builds"];
    const auto entries = list.items();
    bool reached_start = std::ssize(entries) < page_size;
    bool any_new = false;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      auto build = jenkins::read_build(entries[i]);
      // A build that starts meanwhile shifts the pages.
      if (!build || !seen_.emplace(job.url, build->number).second) continue;
      any_new = true;
      if (i + 1 < entries.size()) {
        if (const auto previous = jenkins::read_build(entries[i + 1]))
          build->previous_ended = previous->ended;
      }
      const auto day = day_of(build->started);
      newest_ = std::max(newest_.value_or(day), day);
      reached_start |= day < days_.first;
      if (days_.contains(day)) pull_build(job, *build);
    }
    if (reached_start || !any_new) return;
    ask(job, api_url(job.url, page_tree(first + page_size)),
        [this, job, first](const Json& reply) { read_page(job, reply, first + page_size); });
  }

  Pull& pull_;
  const JenkinsLink& link_;
  DayRange days_;
  std::string project_;
  std::set<std::pair<std::string, std::int64_t>> seen_;
  std::set<std::string> named_jobs_;
  /// A later build of their job may show that it reports under other names.
  std::vector<std::pair<Submission, jenkins::Build>> pulled_as_one_build_;
  std::optional<Day> newest_;
};

}  // namespace

void pull_jenkins(Pull& pull, const JenkinsLink& link, const DayChoice& choice) {
  JobWalker(pull, link, choice).walk();
}

}  // namespace overrun
