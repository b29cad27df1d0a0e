#pragma once

#include "base/time.hpp"
#include "model/run.hpp"

namespace overrun {

// The cache stores the values of the enums in this file.

/// Who described a submission. Where two disagree on its name, start or day, the higher wins.
enum class Origin : std::uint8_t {
  undated_file = 0,  // a log or JUnit file: its start is a guess
  ci_job = 1,        // of Jenkins, GitHub Actions or GitLab
  ctest_file = 2,
  cdash_rows = 3,  // test rows alone, whose start may be that of a sub-project
  cdash_index = 4,
};

/// Which of a submission's runs are known.
enum class Extent : std::uint8_t {
  none = 0,
  by_outcome = 1,  // picked by status or time: never a basis for a rate
  some = 2,
  complete = 3,  // only this proves that a test is absent
};

enum class BuildState : std::uint8_t {
  ok = 0,
  job_failed = 1,  // the job failed before any test ran
  aborted = 2,
  job_timeout = 3,
  build_failed = 4,
  configure_failed = 5,
};

std::string_view name_of(BuildState state);

/// The project of files that name none.
inline constexpr std::string_view local_project = "local";

struct SubmissionHeader {
  std::string project;
  std::string site;
  std::string build;
  std::string group;
  Instant started{};
  Instant ended{};  // not after `started` when unknown
  Day day{};
  Origin origin = Origin::undated_file;
  Extent extent = Extent::complete;
  BuildState state = BuildState::ok;
  bool has_parts = false;  // a CDash parent build
  std::string stamp;
  std::string revision;
  std::string node;
  std::string pull_request;
  std::string base_build;  // the build that a pull request is to be compared with
  std::string url;
  std::string run_link;  // a run's page, with {test} and {build} for the server's ids
  std::string note;      // why the job broke, in the source's words
};

/// Jenkins gives a job's name to its commands, which the other CI systems need not.
bool is_named_by_jenkins(const SubmissionHeader& submission);

/// Results that belong to one executable, from a file that is not CTest's.
struct ExecutableCases {
  std::string executable;
  CaseLog log;
};

struct Commit {
  std::string id;
  std::string author;
  std::string message;

  bool operator==(const Commit&) const = default;
};

/// What a report says of its build, beyond the name.
struct BuildStatement {
  // The cache stores these keys.
  static constexpr std::string_view compiler = "compiler";
  static constexpr std::string_view ini_section = "ini_section";

  std::string_view key;
  std::string value;
};

/// A statement from a file that has no results.
struct DatedStatement : BuildStatement {
  std::string build;
  Instant started{};
};

/// One execution of a build, as a source reports it.
struct Submission : SubmissionHeader {
  Names aliases;  // ids under which the source knows it
  /// The project is only a default, which yields to that of the same build from another source.
  bool project_is_default = false;
  std::string stage;  // of a pipeline, as `outer/inner`, or the label before a log's lines
  std::vector<Run> runs;
  std::optional<ExecutableCases> cases;
  std::vector<Commit> commits;
  std::vector<BuildStatement> statements;
};

/// A build that the server expected on a day and did not get.
struct MissingBuild {
  std::string project;
  std::string site;
  std::string build;
  std::string group;
  Day day{};
};

/// What one file or one server request yields.
struct ParsedResults {
  std::vector<Submission> submissions;
  std::vector<MissingBuild> missing;
  std::vector<DatedStatement> statements;
  Names warnings;  // each continues a sentence that starts with the file's name

  void add(ParsedResults more);
  bool has_several_stages() const;
};

/// For a file whose own totals are higher than what could be read from it.
std::string totals_warning(std::int64_t stated_tests, std::int64_t stated_failures,
                           std::int64_t tests, std::int64_t failures);

/// Logs print times to a hundredth of a second.
inline constexpr double printed_time_error = 0.011;

bool is_timed_verdict(const Run& run);
/// Whether two lists of runs come from one execution: they share timed verdicts, and all of those
/// agree.
bool same_execution(const std::vector<Run>& a, const std::vector<Run>& b);

/// Tests that take no time agree by chance.
bool times_can_tell_executions_apart(const std::vector<Run>& runs);
/// Whether a log's runs are those of a report: all of them, or some if the log is partial.
bool is_log_of(const std::vector<Run>& log, Extent extent_of_log, const std::vector<Run>& report);

}  // namespace overrun
