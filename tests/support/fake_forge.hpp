#pragma once

#include "base/time.hpp"
#include "support/server.hpp"

#include <optional>

namespace overrun::test {

/// One repository, `team/solver`, served as GitHub Enterprise or as GitLab serves it.
struct FakeForge {
  struct Artifact {
    int id = 0;
    std::string name;
    std::string zip;  // empty once it has expired
  };
  struct Job {
    int id = 0;
    std::string name;
    Instant started{};
    std::string outcome = "success";  // or failure, timeout, running
    std::optional<std::string> log;   // none once it has expired
    std::vector<Artifact> artifacts;
    bool is_retried = false;
    std::string junit_cases;  // GitLab: its part of the pipeline's test report
  };
  struct Pipeline {
    int id = 0;
    Instant created{};
    std::string revision = "abc";
    std::string branch = "main";
    int pull_request = 0;
    bool is_from_a_fork = false;
    int attempt = 1;
    int parent = 0;  // GitLab
    std::vector<Job> jobs;
  };

  std::vector<Pipeline> pipelines;  // newest first
  std::string token;                // that it demands, if any
  std::string root;                 // GitLab: the path below which it is served
  std::string storage;              // the server to which downloads are redirected
  std::size_t page_size = 2;

  Handler github();
  Handler gitlab();
  /// For the server at `storage`.
  Handler files();
};

}  // namespace overrun::test
