#pragma once

#include "sources/url.hpp"

namespace overrun {

/// What a pasted GitHub address points to: a repository, a workflow, a run or a job.
struct GithubLink {
  std::string repository;  // its name, without the owner
  std::string web_root;
  std::string api_root;
  std::string workflow;  // its file
  std::optional<std::int64_t> run;
  std::optional<std::int64_t> job;
  std::string branch;
  std::string event;
  bool is_certain = false;  // no other kind of server has such addresses
};

/// Empty if the address cannot be one of GitHub.
std::optional<GithubLink> read_github_link(const Url& url);

}  // namespace overrun
