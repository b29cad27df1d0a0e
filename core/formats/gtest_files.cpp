#include <algorithm>
#include <map>
#include <set>
#include "base/encoding.hpp"
#include "base/input_limits.hpp"
#include "base/pattern.hpp"
#include "formats/readers.hpp"
#include "frameworks/catch2/catch2_framework.hpp"
#include "frameworks/frameworks.hpp"

namespace overrun {
namespace {

CaseStatus as_case_status(Status status) {
  if (status == Status::passed) return CaseStatus::passed;
  if (status == Status::skipped) return CaseStatus::skipped;
  return CaseStatus::failed;
}

/// What stands between each case's start and the next, by name.
std::multimap<std::string_view, std::string_view> outputs_of_cases(std::string_view text) {
  constexpr std::string_view start = "[ RUN      ] ";
  std::multimap<std::string_view, std::string_view> outputs;
  for (auto begin = text.find(start); begin != std::string_view::npos;) {
    const auto next = text.find(start, begin + 1);
    const auto own = text.substr(begin, next - begin);
    auto name = own.substr(start.size());
    outputs.emplace(take_line(name), own.substr(0, own.find("\n[----------]")));
    begin = next;
  }
  return outputs;
}

/// Each search reads the log, so only so many failed cases get their output by one.
constexpr std::size_t most_cases_searched = 50;

/// As much as an error takes.
constexpr std::size_t kept_bytes = 4096;

/// gtest's closing list names a suite whose set-up failed. For a global one it lists nothing.
void add_failures_outside_cases(std::string_view text, std::vector<Run>& runs) {
  static const Pattern in_suite(R"(\[  FAILED  \] (\S+): SetUpTestSuite or TearDownTestSuite)");
  if (!contains(text, "[  FAILED  ] ")) return;
  const auto error =
      std::string(text.substr(text.rfind('\n', text.find(": Failure\n")) + 1, kept_bytes));
  std::set<std::string> suites;
  re2::StringPiece rest(text.data(), text.size());
  for (std::string suite; RE2::FindAndConsume(&rest, in_suite, &suite);) suites.insert(suite);
  if (suites.empty() && contains(text, "[  FAILED  ] 0 tests, listed below")) suites.insert("");
  for (const auto& suite : suites) runs.push_back(failure_outside_cases(suite, repair_utf8(error)));
}

std::string_view from_start_of_case(std::string_view text, const CaseLog& log,
                                    const CaseResult& result) {
  const auto start = framework_with(log.framework)->find_case(text, result.name);
  return start ? text.substr(*start, kept_bytes) : "";
}

}  // namespace

Run failure_outside_cases(std::string_view suite, std::string output) {
  Run run{.test = "(outside any case)", .status = Status::failed, .output = std::move(output)};
  if (!suite.empty() && suite != "NonTestSuiteFailure")
    run.test.insert(0, std::string(suite) + " ");
  return run;
}

void add_runs_as_cases(Submission& submission, const Names& types) {
  CaseLog log{.framework = Framework::gtest};
  for (std::size_t i = 0; i < submission.runs.size(); ++i) {
    const auto& run = submission.runs[i];
    log.cases.push_back({run.test, as_case_status(run.status), run.seconds});
    // Without RTTI, gtest cannot name the type.
    if (types[i] != "<type>" && types[i].size() <= input_limits::name_bytes)
      log.cases.back().type = types[i];
  }
  submission.cases = ExecutableCases{.log = std::move(log)};
}

MaybeResults read_gtest_json(const Json& root) {
  Submission submission;
  Names types;
  std::vector<Run> other_failures;
  for (const auto& suite : root["testsuites"].items()) {
    for (const auto& result : suite["testsuite"].items()) {
      if (!result["status"]) continue;  // a listing of cases
      Run run{.test = suite["name"].text() + "." + result["name"].text()};
      const auto outcome = result["result"].text();
      if (result["status"].text() == "NOTRUN" || outcome == "SKIPPED" || outcome == "SUPPRESSED") {
        run.status = Status::skipped;
      } else {
        run.seconds = parse_seconds(result["time"].text());
      }
      for (const auto& failure : result["failures"].items()) {
        run.status = Status::failed;
        if (!run.output) run.output.emplace();
        *run.output += failure["failure"].text() + "\n";
      }
      if (result["name"].text().empty()) {
        if (run.output)
          other_failures.push_back(failure_outside_cases(suite["name"].text(), *run.output));
        continue;
      }
      submission.runs.push_back(std::move(run));
      types.push_back(result["type_param"].text());
    }
  }
  if (submission.runs.empty() && other_failures.empty()) return std::nullopt;
  submission.started = parse_instant(root["timestamp"].text()).value_or(Instant{});
  add_runs_as_cases(submission, types);
  std::ranges::move(other_failures, std::back_inserter(submission.runs));
  auto results = results_of(std::move(submission));
  check_totals(results, root["tests"].integer().value_or(0),
               root["failures"].integer().value_or(0));
  return results;
}

MaybeResults read_framework_log(std::string_view text) {
  auto log = read_case_log(text);
  if (log.cases.empty()) return std::nullopt;
  // Any program may print lines like these.
  if (log.framework == Framework::catch2_v2 && catch2_v2_framework().may_list_sections(log))
    return std::nullopt;
  Submission submission;
  auto outputs = outputs_of_cases(text);
  const bool outputs_are_unmarked = outputs.empty();
  std::size_t searches = 0;
  for (const auto& result : log.cases) {
    Run run{.test = result.name, .seconds = result.seconds};
    if (result.status == CaseStatus::skipped) run.status = Status::skipped;
    // Taken for a pass too, or a repeat that fails would get the output of the pass.
    const auto own = outputs.lower_bound(result.name);
    std::string_view output;
    if (own != outputs.end() && own->first == result.name) output = outputs.extract(own).mapped();
    if (result.status >= CaseStatus::failed) {
      run.status = Status::failed;
      // The log alone cannot tell a crash from a kill.
      if (result.status == CaseStatus::interrupted) run.detail = "The log ends inside this case";
      if (outputs_are_unmarked && ++searches <= most_cases_searched)
        output = from_start_of_case(text, log, result);
      if (!output.empty()) run.output = output;
    }
    submission.runs.push_back(std::move(run));
  }
  if (log.truncated || log.interrupted() != nullptr) submission.extent = Extent::some;
  add_failures_outside_cases(text, submission.runs);
  const int announced = log.shard ? 0 : log.announced.value_or(0);
  submission.cases = ExecutableCases{.log = std::move(log)};
  auto results = results_of(std::move(submission));
  check_totals(results, announced, 0);
  return results;
}

}  // namespace overrun
