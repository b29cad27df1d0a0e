#include "sources/jenkins/jenkins_naming.hpp"

#include <algorithm>

namespace overrun {
namespace {

std::string first_parameter(const jenkins::Build& build, std::initializer_list<const char*> names) {
  for (const auto* name : names) {
    const auto found = build.parameters.find(name);
    if (found != build.parameters.end() && !found->second.empty()) return found->second;
  }
  return "";
}

/// Some jobs use these parameters as a switch.
std::string pull_request_parameter(const jenkins::Build& build) {
  bool is_switched_on = false;
  for (const auto* name : {"CHANGE_ID", "ghprbPullId", "PULL_REQUEST", "PULL_REQUESTS",
                           "PULLREQUESTNUM", "PR_NUMBER", "gitlabMergeRequestIid"}) {
    auto value = first_parameter(build, {name});
    if (value.find_first_of("123456789") != std::string::npos && !value.starts_with('-'))
      return value;
    is_switched_on |= has({"true", "yes", "on"}, lower(value));
  }
  return is_switched_on ? fmt::format("of build {}", build.number) : "";
}

/// Fills `{job}` and `{PARAMETER}` into the source's template.
std::string build_name(const std::string& name_template, const JenkinsJob& job,
                       const jenkins::Build& build) {
  if (name_template.empty()) {
    // One job often runs several architectures, which must not share a history.
    const auto architecture = first_parameter(build, {"ARCHITECTURE", "SCRAM_ARCH", "ARCH"});
    if (architecture.empty()) return job.name;
    return job.name + "/" + architecture;
  }
  std::string name;
  std::string_view rest = name_template;
  while (true) {
    const auto open = rest.find('{');
    const auto close = rest.find('}', open);
    if (close == std::string_view::npos) break;
    name += rest.substr(0, open);
    const std::string key(rest.substr(open + 1, close - open - 1));
    name += key == "job" ? job.name : first_parameter(build, {key.c_str()});
    rest.remove_prefix(close + 1);
  }
  name += rest;
  if (name.empty()) return job.name;
  return name;
}

/// The branch that a pull request's job would merge into.
std::string target_branch(const JenkinsJob& job, const jenkins::Build& build) {
  auto target = first_parameter(build, {"CHANGE_TARGET"});
  if (!target.empty()) return target;
  if (!job.main_branch.empty()) return job.main_branch;
  return "main";
}

}  // namespace

Submission describe_jenkins_build(const Pull& pull, const JenkinsJob& job,
                                  const jenkins::Build& build, const std::string& project) {
  Submission submission;
  submission.project = project;
  submission.project_is_default = pull.source.project.empty();
  submission.build = build_name(pull.source.build_template, job, build);
  submission.node = build.node;
  submission.site = build.node;
  if (submission.site.empty()) submission.site = parse_url(job.url).host;
  submission.started = build.started;
  submission.ended = build.ended;
  submission.day = day_of(build.started);
  submission.origin = Origin::ci_job;
  submission.revision = build.revision;
  submission.commits = build.commits;
  submission.url = fmt::format("{}{}/", job.url, build.number);
  // A job that is deleted and made again starts over at 1.
  submission.aliases = {fmt::format("jenkins:{}@{}", submission.url, epoch_seconds(build.started))};
  submission.pull_request = pull_request_parameter(build);
  if (!submission.pull_request.empty()) submission.base_build = submission.build;
  const auto branch = job.name.substr(std::min(job.branch_of.size() + 1, job.name.size()));
  if (const auto number = pull_request_of(branch); !job.branch_of.empty() && !number.empty()) {
    submission.pull_request = number;
    auto base = job;
    base.name = job.branch_of + "/" + target_branch(job, build);
    submission.base_build = build_name(pull.source.build_template, base, build);
  }
  return submission;
}

}  // namespace overrun
