#pragma once

#include "formats/jenkins.hpp"
#include "sources/pull.hpp"
#include "sources/url.hpp"

namespace overrun {

struct JenkinsJob {
  std::string url;        // made from the user's address, never from one that the server gives
  std::string name;       // with its folders, and a matrix configuration's axes
  std::string branch_of;  // the multibranch project that it belongs to
  std::string main_branch;
};

/// What a pasted Jenkins address points to: a server, folder, job or build.
struct JenkinsLink {
  JenkinsJob item;
  std::optional<std::int64_t> build;
};
/// The number in a branch job's name such as `PR-7`, `MR-7` or `PR-7-merge`; else empty.
std::string pull_request_of(std::string_view branch);
JenkinsLink read_jenkins_link(const Url& url);

/// Walks what the link points to and stores its builds. Finished builds are fetched only once.
void pull_jenkins(Pull& pull, const JenkinsLink& link, const DayChoice& choice);

/// Fetches one build's results by the best means that it offers, and stores them.
void pull_jenkins_build(Pull& pull, const JenkinsJob& job, const jenkins::Build& build,
                        const std::string& project);

}  // namespace overrun
