#include "model/submission.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

namespace overrun {

std::string_view name_of(BuildState state) {
  constexpr std::array names{"ok",          "job_failed",   "aborted",
                             "job_timeout", "build_failed", "configure_failed"};
  return names.at(static_cast<std::size_t>(state));
}

bool is_named_by_jenkins(const SubmissionHeader& submission) {
  return submission.origin == Origin::ci_job && !contains(submission.url, "/actions/runs/") &&
         !contains(submission.url, "/-/jobs/");
}

void ParsedResults::add(ParsedResults more) {
  std::ranges::move(more.submissions, std::back_inserter(submissions));
  std::ranges::move(more.missing, std::back_inserter(missing));
  std::ranges::move(more.statements, std::back_inserter(statements));
  std::ranges::move(more.warnings, std::back_inserter(warnings));
}

bool ParsedResults::has_several_stages() const {
  return std::ranges::any_of(submissions, [&](const Submission& submission) {
    return submission.stage != submissions.front().stage;
  });
}

std::string totals_warning(std::int64_t stated_tests, std::int64_t stated_failures,
                           std::int64_t tests, std::int64_t failures) {
  const auto text = [](std::int64_t count, std::string_view noun) {
    return counted(static_cast<std::size_t>(count), noun);
  };
  if (stated_tests > tests)
    return fmt::format("counts {}, but has results for {}", text(stated_tests, "test"), tests);
  return fmt::format("counts {}, but names {}", text(stated_failures, "failure"), failures);
}

bool is_timed_verdict(const Run& run) {
  return run.seconds && !run.retried && run.status != Status::skipped;
}

bool same_execution(const std::vector<Run>& a, const std::vector<Run>& b) {
  using Result = std::pair<bool, double>;  // whether it passed, and its seconds
  std::unordered_map<std::string_view, std::set<Result>> by_test;
  for (const auto& run : a) {
    if (is_timed_verdict(run))
      by_test[run.test].emplace(run.status == Status::passed, *run.seconds);
  }
  bool shared = false;
  for (const auto& run : b) {
    const auto namesakes = by_test.find(run.test);
    if (!is_timed_verdict(run) || namesakes == by_test.end()) continue;
    const bool passed = run.status == Status::passed;
    const auto& results = namesakes->second;
    const auto nearest = results.upper_bound({passed, *run.seconds - printed_time_error});
    if (nearest == results.end() || *nearest >= Result(passed, *run.seconds + printed_time_error))
      return false;
    shared = true;
  }
  return shared;
}

bool times_can_tell_executions_apart(const std::vector<Run>& runs) {
  constexpr double telling_seconds = 1;
  double seconds = 0;
  for (const auto& run : runs) seconds += run.seconds.value_or(0);
  return seconds > telling_seconds;
}

bool is_log_of(const std::vector<Run>& log, Extent extent_of_log, const std::vector<Run>& report) {
  const auto in_log = std::ranges::count(log, false, &Run::retried);
  const auto in_report = std::ranges::count(report, false, &Run::retried);
  const bool counts_fit =
      extent_of_log == Extent::complete ? in_log == in_report : in_log <= in_report;
  return counts_fit && same_execution(report, log);
}

}  // namespace overrun
