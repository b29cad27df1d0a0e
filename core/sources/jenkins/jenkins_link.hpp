#pragma once

#include "sources/url.hpp"

namespace overrun {

struct JenkinsJob {
  std::string url;        // made from the user's address, never from one that the server gives
  std::string name;       // with its folders, and a matrix configuration's axes
  std::string branch_of;  // the multibranch project that it belongs to
  std::string main_branch;
  std::string view;  // `view/NAME/`, which selects among its jobs but is no part of their addresses
};

/// What a pasted Jenkins address points to: a server, folder, job or build.
struct JenkinsLink {
  JenkinsJob item;
  std::optional<std::int64_t> build;
  std::string root;
};

/// A job in a folder, or a configuration of a matrix job.
JenkinsJob child_of(const JenkinsJob& parent, const std::string& name, bool is_configuration);
/// By the name with its folders.
JenkinsJob job_named(const std::string& root, const std::string& full_name);
/// The number in a branch job's name such as `PR-7`, `MR-7` or `PR-7-merge`; else empty.
std::string pull_request_of(std::string_view branch);
JenkinsLink read_jenkins_link(const Url& url);

}  // namespace overrun
