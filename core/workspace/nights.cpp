#include "workspace/nights.hpp"
#include <algorithm>
#include "cache/query.hpp"
#include "cache/scans.hpp"
#include "cache/tracking.hpp"

namespace overrun {
namespace {

/// A Jenkins job whose stages are builds has its own name only on nights without them. It is not a
/// build that has gone silent once they are back.
void drop_jobs_that_report_by_stage(std::vector<SubmissionPtr>& submissions) {
  std::map<std::string, Instant> latest;
  for (const auto& submission : submissions) {
    if (submission->origin == Origin::jenkins) latest[submission->build] = submission->started;
  }
  std::erase_if(submissions, [&](const SubmissionPtr& job) {
    if (job->origin != Origin::jenkins) return false;
    const auto prefix = job->build + "/";
    for (auto stage = latest.lower_bound(prefix);
         stage != latest.end() && stage->first.starts_with(prefix); ++stage) {
      if (stage->second > latest.at(job->build)) return true;
    }
    return false;
  });
}

}  // namespace

std::vector<BuildNights> find_nights(Workspace& workspace, const Filter& filter) {
  std::vector<BuildNights> rows;
  auto& cache = workspace.cache();
  for (const auto& project : workspace.projects(filter)) {
    auto days = workspace.window(project, filter);
    // The window before shows the builds that have been silent throughout this one.
    auto submissions =
        list_submissions(cache, project.name,
                         {days.first - Days(workspace.policy().window_days), filter.days().last});
    auto missing = list_missing(cache, project.name, {days.first, filter.days().last});
    auto expected = list_expected_builds(cache, project.name);
    std::erase_if(submissions, [](const SubmissionPtr& s) { return !s->pull_request.empty(); });
    // A night on which everything broke has no runs, and lies past the analyses' window.
    if (!submissions.empty()) days.last = std::max(days.last, submissions.back()->day);
    for (const auto& build : missing) days.last = std::max(days.last, build.day);
    if (filter.to) days.last = std::max(days.last, std::min(*filter.to, day_of(now())));
    days.first = std::max(days.first, project.days.first);
    for (auto& submission : submissions) {
      if (submission->extent != Extent::complete || ran_any_test(cache, submission->id)) continue;
      auto idle = std::make_shared<StoredSubmission>(*submission);
      idle->extent = Extent::none;
      submission = std::move(idle);
    }
    drop_jobs_that_report_by_stage(submissions);
    const auto unwanted = [&](const auto& entry) {
      return !workspace.selects(filter, entry.build, entry.site);
    };
    std::erase_if(submissions, [&](const SubmissionPtr& s) { return unwanted(*s); });
    std::erase_if(missing, unwanted);
    std::erase_if(expected, unwanted);
    std::ranges::move(build_nights(project.name, days, submissions, missing, expected),
                      std::back_inserter(rows));
  }
  return rows;
}

}  // namespace overrun
