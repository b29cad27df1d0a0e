#pragma once

#include "formats/json.hpp"
#include "model/submission.hpp"

#include <map>

namespace overrun::jenkins {

/// One entry of a job's list of builds.
struct Build {
  std::int64_t number = 0;
  Instant started{};
  Instant ended{};
  bool running = false;
  bool has_report = false;
  BuildState state = BuildState::ok;
  std::string node;
  std::string revision;
  std::map<std::string, std::string> parameters;
  std::vector<Commit> commits;
  Names artifacts;  // relative paths
};

/// Empty if the entry lacks a number or a time.
std::optional<Build> read_build(const Json& entry);

/// Whether a console log says that the job ran into its own time limit.
bool job_timed_out(std::string_view console);
/// The console's last line that names an error, to say why a job has no results.
std::string last_error_line(std::string_view console);

}  // namespace overrun::jenkins
