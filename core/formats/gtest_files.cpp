#include "formats/bytes.hpp"
#include "formats/case_log.hpp"
#include "formats/readers.hpp"

namespace overrun {

void add_runs_as_cases(Submission& submission) {
  CaseLog log{.framework = Framework::gtest};
  for (const auto& run : submission.runs) {
    const auto status = run.status == Status::passed    ? CaseStatus::passed
                        : run.status == Status::skipped ? CaseStatus::skipped
                                                        : CaseStatus::failed;
    log.cases.push_back({run.test, status, run.seconds});
  }
  submission.cases = ExecutableCases{.log = std::move(log)};
}

MaybeReading read_gtest_json(const Json& root) {
  Submission submission;
  for (const auto& suite : root["testsuites"].items()) {
    for (const auto& result : suite["testsuite"].items()) {
      // A listing of cases has no status, and a set-up failure has no name.
      if (!result["status"] || result["name"].text().empty()) continue;
      Run run{.test = suite["name"].text() + "." + result["name"].text()};
      const auto outcome = result["result"].text();
      if (result["status"].text() == "NOTRUN" || outcome == "SKIPPED" || outcome == "SUPPRESSED") {
        run.status = Status::skipped;
      } else {
        run.seconds = parse_seconds(result["time"].text());
      }
      for (const auto& failure : result["failures"].items()) {
        run.status = Status::failed;
        run.output = run.output.value_or("") + failure["failure"].text() + "\n";
      }
      submission.runs.push_back(std::move(run));
    }
  }
  if (submission.runs.empty()) return std::nullopt;
  submission.started = parse_instant(root["timestamp"].text()).value_or(Instant{});
  add_runs_as_cases(submission);
  return reading_of(std::move(submission));
}

MaybeReading read_gtest_console(std::string_view text) {
  auto log = read_case_log(text);
  if (log.cases.empty()) return std::nullopt;
  Submission submission;
  std::size_t position = 0;
  for (const auto& result : log.cases) {
    Run run{.test = result.name, .seconds = result.seconds};
    if (result.status == CaseStatus::skipped) run.status = Status::skipped;
    if (result.status >= CaseStatus::failed) {
      run.status = Status::failed;
      // The log alone cannot tell a crash from a kill.
      if (result.status == CaseStatus::interrupted) run.detail = "The log ends inside this case";
      if (const auto begin = text.find("[ RUN      ] " + result.name + "\n", position);
          begin != std::string_view::npos) {
        position = std::min(text.find("[ RUN      ]", begin + 1), text.size());
        const auto own = text.substr(begin, position - begin);
        run.output = own.substr(0, own.find("\n[----------]"));
      }
    }
    submission.runs.push_back(std::move(run));
  }
  if (log.truncated || log.interrupted() != nullptr) submission.extent = Extent::some;
  submission.cases = ExecutableCases{.log = std::move(log)};
  return reading_of(std::move(submission));
}

}  // namespace overrun
