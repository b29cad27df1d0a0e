#pragma once

#include "sources/url.hpp"

namespace overrun {

/// What a pasted GitLab address points to: a project, a pipeline or a job.
struct GitlabLink {
  std::string project;  // its name, without the groups
  std::string web_root;
  /// The server may itself stand below a path, which looks like a group.
  Names possible_api_roots;
  std::optional<std::int64_t> pipeline;
  std::optional<std::int64_t> job;
  std::string branch;
  std::string source;       // what started a pipeline, such as `schedule`
  bool is_certain = false;  // no other kind of server has such addresses
};

/// Empty if the address cannot be one of GitLab.
std::optional<GitlabLink> read_gitlab_link(const Url& url);

}  // namespace overrun
