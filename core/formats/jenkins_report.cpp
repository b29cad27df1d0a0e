#include <algorithm>
#include <map>
#include "base/error.hpp"
#include "base/input_limits.hpp"
#include "base/pattern.hpp"
#include "formats/jenkins.hpp"
#include "formats/junit_words.hpp"
#include "formats/readers.hpp"

namespace overrun {
namespace {

/// Hands out the outputs of a report's suites, which are read in their order.
struct ReportOutputs {
  const jenkins::CaseOutputs& fetched_apart;
  OutputInflater inflater;
  std::size_t suite = 0;
};

Run run_of(const Json& result, const std::string& output) {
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
  if (!output.empty()) run.output = output;
  // The plugin calls a disabled test passed, since it has no <skipped> child.
  const bool disabled = trim(output) == "Disabled" || name.starts_with("DISABLED_") ||
                        result["className"].text().starts_with("DISABLED_");
  if (status == "FAILED" || status == "REGRESSION") {
    read_junit_failure(run, message, "", result["errorStackTrace"].text());
  } else if (status == "SKIPPED" || result["skipped"].flag() ||
             (disabled && !result["duration"].flag())) {
    run.status = Status::skipped;
    run.detail =
        shortened(one_line(result["skippedMessage"].text()), input_limits::quoted_name_bytes);
  }
  if (run.status != Status::skipped) run.seconds = parse_seconds(result["duration"].text());
  return run;
}

Submission submission_of(const std::vector<Json>& suites, ReportOutputs& outputs) {
  Submission submission;
  for (const auto& suite : suites) {
    const auto cases = suite["cases"].items();
    const auto suite_output = suite["stdout"].text();
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const auto& result = cases[i];
      // The plugin invents these for report files that it cannot read.
      static const Names invented{"[empty]", "[failed-to-read]", "<init>"};
      if (has(invented, result["name"].text()) || has(invented, result["className"].text())) {
        submission.extent = Extent::some;
        submission.note = "Jenkins could not read all of the job's report files";
      } else {
        auto output = result["stdout"].text();
        const auto apart = outputs.fetched_apart.find({outputs.suite, i});
        if (apart != outputs.fetched_apart.end()) output = apart->second;
        // A case without output of its own repeats the whole suite's.
        if (output.empty() || output == suite_output)
          output = cases.size() == 1 ? suite_output : "";
        submission.runs.push_back(run_of(result, junit_output(output, outputs.inflater)));
      }
    }
    ++outputs.suite;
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
ParsedResults read_stages(const std::vector<Json>& suites, ReportOutputs& outputs) {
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
  auto results = jenkins::read_report(root, {});
  const auto count = [&](const char* name) {
    return std::clamp<std::int64_t>(root[name].integer().value_or(0), 0, INT32_MAX);
  };
  if (results && std::ranges::all_of(results->submissions,
                                     [](const Submission& part) { return part.note.empty(); }))
    check_totals(*results, count("passCount") + count("failCount") + count("skipCount"),
                 count("failCount"));
  return results;
}

std::vector<Json> jenkins::suites_of(const Json& report) {
  auto suites = report["suites"].items();
  for (const auto& child : report["childReports"].items())
    std::ranges::copy(child["result"]["suites"].items(), std::back_inserter(suites));
  return suites;
}

MaybeResults jenkins::read_report(const Json& root, const CaseOutputs& case_outputs) {
  ReportOutputs outputs{case_outputs};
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
