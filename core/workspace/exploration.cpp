#include "workspace/exploration.hpp"
#include <algorithm>
#include "cache/scans.hpp"
#include "compare/comparison.hpp"
#include "compare/steps.hpp"

namespace overrun {
namespace {

HeatMap heat_map_of(Cache& cache, const std::vector<SubmissionPtr>& submissions,
                    const Filter& filter, DayRange days, const Observer& observer) {
  HeatMapBuilder builder(days, submissions);
  for (const auto& submission : submissions) {
    observer.throw_if_cancelled();
    builder.start_submission(*submission);
    scan_runs(cache, submission->id, [&](TestId test, Status status, double seconds) {
      builder.add_run(test, status, seconds);
    });
  }
  std::map<std::string_view, SubmissionId> newest;
  for (const auto& submission : submissions) {
    if (submission->run_count > 0) newest[submission->build] = submission->id;
  }
  for (const auto& [build, id] : newest)
    scan_labels(cache, id,
                [&](TestId test, const std::string& labels) { builder.add_labels(test, labels); });
  auto map = std::move(builder).finish(filter.project,
                                       [&](TestId test) { return test_name(cache, test); });
  std::erase_if(map.rows, [&](const HeatMap::Row& row) { return !filter.has_test(row.test); });
  return map;
}

}  // namespace

HeatMap heat_map(Workspace& workspace, const Filter& filter, const Observer& observer) {
  const auto days = workspace.window(workspace.projects(filter).at(0), filter);
  return heat_map_of(workspace.cache(), workspace.timed_submissions(filter, filter.project, days),
                     filter, days, observer);
}

HeatMap heat_map_of_build(Workspace& workspace, const Filter& filter, const std::string& build,
                          DayRange days, const Observer& observer) {
  auto submissions = workspace.selected_nights(filter, filter.project, days);
  std::erase_if(submissions,
                [&](const SubmissionPtr& submission) { return submission->build != build; });
  return heat_map_of(workspace.cache(), submissions, filter, days, observer);
}

std::vector<CaseOfTest> known_cases(Workspace& workspace, const History& history) {
  return list_cases_of_tests(workspace.cache(), history.submissions);
}

std::string project_of_newest_results(Workspace& workspace) {
  return newest_project(workspace.cache());
}

std::vector<StepMark> step_marks(Workspace& workspace, const TestHistory& test,
                                 const std::string& build) {
  std::vector<StepMark> marks;
  for (const auto& step : find_past_steps(test, build, workspace.policy().baseline_nights)) {
    std::vector<Commit> commits;
    if (step.has_new_revision())
      commits = list_commits(workspace.cache(), step.night().project, step.night().revision);
    marks.push_back(step_mark(step, commits));
  }
  return marks;
}

History whole_history(Workspace& workspace, const Filter& filter, const std::string& project,
                      const std::string& test, const History* other) {
  History history{project};
  if (other != nullptr) {
    history.submissions = other->submissions;
  } else {
    history.submissions = workspace.timed_submissions(filter, project, filter.days());
  }
  if (history.submissions.empty()) return history;
  history.days = {history.submissions.front()->day, history.submissions.back()->day};
  history.tests = workspace.load_tests(history.submissions, Names{test});
  return history;
}

std::vector<TestHistory> cases_in_build(Workspace& workspace, const TestHistory& test,
                                        const std::string& build) {
  TestHistory in_build{test.test};
  std::ranges::copy_if(test.series, std::back_inserter(in_build.series),
                       [&](const Series& series) { return series.build() == build; });
  workspace.load_details(in_build);
  return case_histories(in_build);
}

}  // namespace overrun
