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
  std::optional<Instant> previous_ended;  // of the job's build before, where that is known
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

/// The cases' `stdout`, if it came apart from the report. The key is the place of the suite among
/// `suites_of` the report, and that of the case in it.
using CaseOutputs = std::map<std::pair<std::size_t, std::size_t>, std::string>;

/// Also those of an aggregated report's children.
std::vector<Json> suites_of(const Json& report);
/// Empty if it is no test report.
std::optional<ParsedResults> read_report(const Json& root, const CaseOutputs& case_outputs);

}  // namespace overrun::jenkins
