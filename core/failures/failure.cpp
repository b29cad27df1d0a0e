#include "failures/failure.hpp"
#include <algorithm>
#include <set>

namespace overrun {

std::string_view name_of(FailureState state) {
  switch (state) {
    case FailureState::fresh: return "new";
    case FailureState::persistent: return "persistent";
    case FailureState::flaky: return "flaky";
    case FailureState::inconclusive: return "inconclusive";
    case FailureState::infrastructure: return "infrastructure";
    case FailureState::fixed: return "fixed";
  }
  return "";
}

int urgency_rank(FailureState state) {
  switch (state) {
    case FailureState::fresh: return 0;
    case FailureState::persistent: return 1;
    case FailureState::flaky: return 2;
    case FailureState::inconclusive: return 3;
    case FailureState::infrastructure: return 4;
    case FailureState::fixed: return 5;
  }
  return 0;
}

RunList runs_by_night(const TestHistory& test) {
  RunList runs;
  for (const auto& series : test.series) {
    for (const auto& run : series.runs) runs.push_back(&run);
  }
  std::ranges::stable_sort(runs, {}, [](const StoredRun* run) {
    return std::pair(run->day(), run->submission->started);
  });
  return runs;
}

bool fails_within(RunSpan runs, DayRange window) {
  return std::ranges::any_of(
      runs, [&](const StoredRun* run) { return is_bad(*run) && window.contains(run->day()); });
}

void assign_to_pull_request(Failure& failure, const std::string& pull_request) {
  failure.pull_request = pull_request;
  if (failure.first_bad->pull_request.empty())
    failure.evidence.emplace_back(failure_evidence::BeganInBase{});
}

void add_broken_job(std::vector<Failure>& failures, const StoredSubmission& job) {
  if (job.state == BuildState::ok) return;
  const auto signature = broken_job_signature(job);
  if (signature.kind != FailureKind::infrastructure) return;
  auto failure = std::ranges::find_if(failures, [&](const Failure& other) {
    return other.build == job.build && other.pull_request == job.pull_request &&
           other.signature.text == signature.text;
  });
  if (failure == failures.end()) {
    failure = failures.insert(failure, {.project = job.project,
                                        .build = job.build,
                                        .pull_request = job.pull_request,
                                        .state = FailureState::infrastructure,
                                        .signature = signature,
                                        .first_bad = &job});
  }
  if (!has(failure->sites, job.site)) failure->sites.push_back(job.site);
  failure->last_bad = &job;
  failure->url = job.url;
  ++failure->runs;
  ++failure->failures;
  failure->evidence = {failure_evidence::JobsBroke{static_cast<std::size_t>(failure->failures)}};
}

Names suspect_revisions(const Failure& failure, const std::vector<SubmissionPtr>& submissions) {
  if (failure.last_good == nullptr) return {};
  Names revisions;
  std::set<std::string> seen{failure.last_good->revision};
  for (const auto& submission : submissions) {
    if (submission->started <= failure.last_good->started ||
        submission->started > failure.first_bad->started)
      continue;
    if (seen.insert(submission->revision).second) revisions.push_back(submission->revision);
  }
  return revisions;
}

}  // namespace overrun
