#include "formats/gitlab_report.hpp"

#include "formats/junit_words.hpp"

namespace overrun {

ParsedResults read_gitlab_report(const Json& report, const std::string& job) {
  ParsedResults results;
  for (const auto& suite : report["test_suites"].items()) {
    if (suite["name"].text() != job) continue;
    auto& submission = results.submissions.emplace_back();
    if (suite["suite_error"]) submission.extent = Extent::some;
    for (const auto& result : suite["test_cases"].items()) {
      Run run{.test = shortened(junit_test_name(result["classname"].text(), result["name"].text()),
                                input_limits::name_bytes)};
      const auto status = result["status"].text();
      if (status == "skipped") {
        run.status = Status::skipped;
      } else {
        run.seconds = parse_seconds(result["execution_time"].text());
        if (status != "success") read_junit_failure(run, "", "", result["system_output"].text());
      }
      submission.runs.push_back(std::move(run));
    }
  }
  return results;
}

}  // namespace overrun
