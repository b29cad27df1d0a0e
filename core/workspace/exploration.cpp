#include "workspace/exploration.hpp"
#include <algorithm>
#include "cache/scans.hpp"
#include "compare/comparison.hpp"
#include "compare/steps.hpp"

namespace overrun {

HeatMap heat_map(Workspace& workspace, const Filter& filter, const std::string& project,
                 const Observer& observer) {
  auto& cache = workspace.cache();
  const auto days = workspace.window(workspace.projects({.project = project}).at(0), filter);
  const auto submissions = workspace.timed_submissions(filter, project, days);
  HeatMapBuilder builder(days, submissions);
  for (const auto& submission : submissions) {
    observer.throw_if_cancelled();
    builder.start_submission(*submission);
    scan_runs(cache, submission->id, [&](TestId test, Status status, double seconds) {
      builder.add_run(test, status, seconds);
    });
  }
  return std::move(builder).finish(project, [&](TestId test) { return test_name(cache, test); });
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
