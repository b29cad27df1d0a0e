#include "workspace/nights.hpp"
#include <algorithm>
#include "cache/query.hpp"
#include "cache/scans.hpp"
#include "cache/tracking.hpp"

namespace overrun {
namespace {

/// A complete submission whose tests were all skipped has delivered nothing.
void mark_those_without_tests(Cache& cache, std::vector<SubmissionPtr>& submissions) {
  for (auto& submission : submissions) {
    if (submission->extent != Extent::complete || ran_any_test(cache, submission->id)) continue;
    auto idle = std::make_shared<StoredSubmission>(*submission);
    idle->extent = Extent::none;
    submission = std::move(idle);
  }
}

}  // namespace

std::vector<BuildNights> find_nights(Workspace& workspace, const Filter& filter) {
  std::vector<BuildNights> rows;
  auto& cache = workspace.cache();
  for (const auto& project : workspace.projects(filter)) {
    auto days = workspace.window(project, filter);
    const auto last = std::min(filter.days().last, project.last_credible_day());
    // The window before shows the builds that have been silent throughout this one.
    auto submissions = list_submissions(cache, project.name,
                                        {days.first - Days(workspace.policy().window_days), last});
    auto missing = list_missing(cache, project.name, {days.first, last});
    auto expected = list_expected_builds(cache, project.name);
    std::erase_if(submissions, [](const SubmissionPtr& submission) {
      return !submission->pull_request.empty();
    });
    // A night on which everything broke has no runs, and lies past the analyses' window.
    if (!submissions.empty()) days.last = std::max(days.last, submissions.back()->day);
    for (const auto& build : missing) days.last = std::max(days.last, build.day);
    if (filter.to) days.last = std::max(days.last, std::min(*filter.to, day_of(now())));
    days.first = std::max(days.first, project.days.first);
    mark_those_without_tests(cache, submissions);
    drop_jobs_that_report_by_stage(submissions);
    const auto unwanted = [&](const auto& entry) {
      return !workspace.selects(filter, entry.build, entry.site);
    };
    std::erase_if(submissions,
                  [&](const SubmissionPtr& submission) { return unwanted(*submission); });
    std::erase_if(missing, unwanted);
    std::erase_if(expected, unwanted);
    std::ranges::move(build_nights(project.name, days, submissions, missing, expected),
                      std::back_inserter(rows));
  }
  return rows;
}

}  // namespace overrun
