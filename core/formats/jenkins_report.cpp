#include <algorithm>
#include <map>
#include "base/error.hpp"
#include "base/input_limits.hpp"
#include "base/pattern.hpp"
#include "formats/junit_words.hpp"
#include "formats/readers.hpp"

namespace overrun {
namespace {

Run run_of(const Json& result, bool own_output, OutputInflater& outputs) {
  auto name = result["name"].text();
  // The xunit plugin appends a gtest case's parameter, which is no part of its name.
  static const Pattern with_parameter(R"(^(\w+/\w+) \(.*\)\s*$)");
  if (std::string bare; with_parameter.find(name, &bare)) name = bare;
  Run run{.test = junit_test_name(result["className"].text(), name)};
  const auto status = result["status"].text();
  if (!has({"PASSED", "FIXED", "FAILED", "REGRESSION", "SKIPPED"}, status)) {
    throw Error("gives test {} the unknown status '{}'",
                shortened(run.test, input_limits::quoted_name_bytes),
                shortened(one_line(status), input_limits::quoted_word_bytes));
  }
  const auto message = result["errorDetails"].text();
  std::string output;
  if (own_output) output = junit_output(result["stdout"].text(), outputs);
  // The plugin calls a disabled test passed, since it has no <skipped> child.
  const bool disabled = trim(output) == "Disabled" || name.starts_with("DISABLED_") ||
                        result["className"].text().starts_with("DISABLED_");
  if (status == "FAILED" || status == "REGRESSION") {
    run.status = Status::failed;
    if (is_junit_timeout(message)) run.status = Status::timeout;
    const auto stack_trace = result["errorStackTrace"];
    output += stack_trace ? stack_trace.text() : message;
  } else if (status == "SKIPPED" || result["skipped"].flag() ||
             (disabled && !result["duration"].flag())) {
    run.status = Status::skipped;
  }
  if (run.status != Status::skipped) run.seconds = parse_seconds(result["duration"].text());
  if (!output.empty()) run.output = std::move(output);
  return run;
}

Submission submission_of(const std::vector<Json>& suites, OutputInflater& outputs) {
  Submission submission;
  for (const auto& suite : suites) {
    const auto cases = suite["cases"].items();
    const auto suite_output = suite["stdout"].text();
    for (const auto& result : cases) {
      // The plugin invents these for report files that it cannot read.
      static const Names invented{"[empty]", "[failed-to-read]", "<init>"};
      if (has(invented, result["name"].text()) || has(invented, result["className"].text())) {
        submission.extent = Extent::some;
        submission.note = "Jenkins could not read all of the job's report files";
      } else {
        // A case without output of its own repeats the whole suite's.
        const bool own_output = cases.size() == 1 || result["stdout"].text() != suite_output;
        submission.runs.push_back(run_of(result, own_output, outputs));
      }
    }
  }
  return submission;
}

std::string stage_of(const Json& suite) {
  std::string path;
  for (const auto& name : suite["enclosingBlockNames"].items()) {  // innermost first
    if (!path.empty()) path.insert(0, "/");
    path.insert(0, name.text());
  }
  return path;
}

void add_part(Submission part, Submission& whole) {
  whole.extent = std::min(whole.extent, part.extent);
  if (!part.note.empty()) whole.note = part.note;
  std::ranges::move(part.runs, std::back_inserter(whole.runs));
}

/// One submission for each stage if stages repeat a test, as those of a matrix do. Otherwise one.
ParsedResults read_stages(const std::vector<Json>& suites, OutputInflater& outputs) {
  std::vector<Submission> parts;
  std::map<std::string, Submission> stages;
  std::map<std::string, std::string> stage_of_test;
  bool repeats = false;
  for (const auto& suite : suites) {
    auto& part = parts.emplace_back(submission_of({suite}, outputs));
    part.stage = stage_of(suite);
    stages[part.stage].stage = part.stage;
    for (const auto& run : part.runs) {
      const auto& first_stage = stage_of_test.try_emplace(run.test, part.stage).first->second;
      if (first_stage != part.stage) repeats = true;
    }
  }
  if (!repeats) {
    Submission whole;
    if (stages.size() == 1) whole.stage = stages.begin()->first;
    for (auto& part : parts) add_part(std::move(part), whole);
    return results_of(std::move(whole));
  }
  for (auto& part : parts) {
    auto& stage = stages[part.stage];
    add_part(std::move(part), stage);
  }
  ParsedResults results;
  for (auto& [stage, own] : stages) {
    own.build = "pipeline";
    if (!stage.empty()) own.build += "/" + stage;
    results.submissions.push_back(std::move(own));
  }
  return results;
}

/// `job/axis=value` from `https://host/job/<job>/<axes>/<number>/`.
std::string configuration_in(const std::string& url) {
  const auto parts = split(url, "/");
  if (parts.size() < 3) return "";
  return parts[parts.size() - 3] + "/" + parts[parts.size() - 2];
}

}  // namespace

MaybeResults read_jenkins_report(const Json& root) {
  OutputInflater outputs;
  if (root["suites"].is_array()) return read_stages(root["suites"].items(), outputs);
  if (!root["childReports"].is_array()) return std::nullopt;
  ParsedResults results;
  for (const auto& child : root["childReports"].items()) {
    if (!child["result"]) continue;
    auto& submission =
        results.submissions.emplace_back(submission_of(child["result"]["suites"].items(), outputs));
    submission.build = configuration_in(child["child"]["url"].text());
    if (submission.build.empty())
      submission.build = "child-" + std::to_string(results.submissions.size());
  }
  return results;
}

}  // namespace overrun
