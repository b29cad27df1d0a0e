#include "formats/jenkins.hpp"

#include "formats/bytes.hpp"
#include "formats/junit_words.hpp"
#include "formats/readers.hpp"
#include "model/error.hpp"
#include "model/pattern.hpp"

#include <algorithm>

namespace overrun::jenkins {
namespace {

void add_commits(const Json& change_set, std::vector<Commit>& commits) {
  for (const auto& item : change_set["items"].items()) {
    Commit commit{item["commitId"].text(), item["author"]["fullName"].text(),
                  one_line(item["msg"].text())};
    if (!commit.id.empty() && std::ranges::find(commits, commit) == commits.end())
      commits.push_back(std::move(commit));
  }
}

void read_action(const Json& action, Build& build) {
  build.has_report |= action["urlName"].text() == "testReport" || action["totalCount"] ||
                      action["_class"].text().ends_with("TestResultAction");
  // A pipeline checks out its shared libraries first, so the last revision is the project's.
  if (const auto revision = action["lastBuiltRevision"]["SHA1"]) build.revision = revision.text();
  for (const auto& parameter : action["parameters"].items()) {
    build.parameters[parameter["name"].text()] = parameter["value"].text();
  }
  for (const auto& cause : action["causes"].items()) {
    if (cause["_class"].text().ends_with("$ExceededTimeout")) build.state = BuildState::job_timeout;
  }
}

}  // namespace

std::optional<Build> read_build(const Json& entry) {
  const auto number = entry["number"].integer();
  const auto started = instant_from_epoch(entry["timestamp"].number().value_or(0) / 1000);
  if (!number || !started) return std::nullopt;
  Build build{.number = *number, .started = *started};
  build.ended = *started + Seconds(entry["duration"].integer().value_or(0) / 1000);
  build.running = entry["building"].flag() || entry["inProgress"].flag();
  const auto result = entry["result"].text();
  if (result == "ABORTED") build.state = BuildState::aborted;
  if (result == "FAILURE") build.state = BuildState::job_failed;
  build.node = entry["builtOn"].text();
  for (const auto& action : entry["actions"].items()) read_action(action, build);
  add_commits(entry["changeSet"], build.commits);
  for (const auto& change_set : entry["changeSets"].items()) add_commits(change_set, build.commits);
  for (const auto& artifact : entry["artifacts"].items())
    build.artifacts.push_back(artifact["relativePath"].text());
  return build;
}

bool job_timed_out(std::string_view console) {
  return contains(console, "Cancelling nested steps due to timeout") ||
         contains(console, "Build timed out (after");
}

std::string last_error_line(std::string_view console) {
  static const Pattern error(R"((?i)\b(?:error|fatal|failed|no space left)\b)");
  std::string_view last;
  while (!console.empty()) {
    const auto line = take_line(console);
    if (error.find(line)) last = line;
  }
  return shortened(one_line(clean_output(std::string(last))), 300);
}

}  // namespace overrun::jenkins

namespace overrun {
namespace {

Run run_of(const Json& result, bool own_output) {
  auto name = result["name"].text();
  // The xunit plugin appends a gtest case's parameter, which is no part of its name.
  static const Pattern with_parameter(R"(^(\w+/\w+) \(.*\)\s*$)");
  if (std::string bare; with_parameter.find(name, &bare)) name = bare;
  Run run{.test = junit_test_name(result["className"].text(), name)};
  const auto status = result["status"].text();
  if (!has({"PASSED", "FIXED", "FAILED", "REGRESSION", "SKIPPED"}, status)) {
    throw Error("gives test {} the unknown status '{}'", shortened(run.test, 200),
                shortened(one_line(status), 40));
  }
  const auto message = result["errorDetails"].text();
  auto output = own_output ? junit_output(result["stdout"].text()) : "";
  // The plugin calls a disabled test passed, since it has no <skipped> child.
  const bool disabled = trim(output) == "Disabled" || name.starts_with("DISABLED_") ||
                        result["className"].text().starts_with("DISABLED_");
  if (status == "FAILED" || status == "REGRESSION") {
    run.status = is_junit_timeout(message) ? Status::timeout : Status::failed;
    output += result["errorStackTrace"] ? result["errorStackTrace"].text() : message;
  } else if (status == "SKIPPED" || result["skipped"].flag() ||
             (disabled && !result["duration"].flag())) {
    run.status = Status::skipped;
  }
  if (run.status != Status::skipped) run.seconds = parse_seconds(result["duration"].text());
  if (!output.empty()) run.output = std::move(output);
  return run;
}

Submission submission_of(const Json& report) {
  Submission submission;
  for (const auto& suite : report["suites"].items()) {
    const auto results = suite["cases"].items();
    const auto suite_output = suite["stdout"].text();
    for (const auto& result : results) {
      // The plugin invents these for report files that it cannot read.
      static const Names invented{"[empty]", "[failed-to-read]", "<init>"};
      if (has(invented, result["name"].text()) || has(invented, result["className"].text())) {
        submission.extent = Extent::some;
        submission.note = "Jenkins could not read all of the job's report files";
      } else {
        // A case without output of its own repeats the whole suite's.
        const bool own_output = results.size() == 1 || result["stdout"].text() != suite_output;
        submission.runs.push_back(run_of(result, own_output));
      }
    }
  }
  return submission;
}

/// `job/axis=value` from `https://host/job/<job>/<axes>/<number>/`.
std::string configuration_in(const std::string& url) {
  const auto parts = split(url, "/");
  return parts.size() < 3 ? "" : parts[parts.size() - 3] + "/" + parts[parts.size() - 2];
}

}  // namespace

MaybeReading read_jenkins_report(const Json& root) {
  if (root["suites"].is_array()) return reading_of(submission_of(root));
  if (!root["childReports"].is_array()) return std::nullopt;
  Reading reading;
  for (const auto& child : root["childReports"].items()) {
    if (!child["result"]) continue;
    auto& submission = reading.submissions.emplace_back(submission_of(child["result"]));
    submission.build = configuration_in(child["child"]["url"].text());
    if (submission.build.empty())
      submission.build = "child-" + std::to_string(reading.submissions.size());
  }
  return reading;
}

}  // namespace overrun
