#include "workspace/comparisons.hpp"
#include <algorithm>
#include "compare/sides.hpp"
#include "report/comparison_records.hpp"
#include "report/comparison_text.hpp"

namespace overrun {

std::vector<ProjectComparison> compare(Workspace& workspace, const std::string& a,
                                       const std::string& b, const Filter& filter,
                                       const Observer& observer) {
  std::vector<ProjectComparison> results;
  bool found_a = false;
  bool found_b = false;
  for (const auto& project : workspace.projects(filter)) {
    const auto window = workspace.window(project, filter);
    const auto recent = list_submissions(workspace.cache(), project.name, window);
    const auto side_a = selector_for(a, recent);
    const auto side_b = selector_for(b, recent);
    const auto wanted =
        days_to_compare(side_a, side_b, window, workspace.policy().window_days, filter);
    const DayRange days{std::max(wanted.first, project.days.first),
                        std::min(wanted.last, project.days.last)};
    const auto nights = workspace.selected_nights(filter, project.name, days);

    ProjectComparison result;
    result.history = {project.name, days};
    result.pairing = pair_builds(nights, side_a, side_b, workspace.policy());
    auto& history = result.history;
    const auto& pairing = result.pairing;
    found_a |= !pairing.a.empty();
    found_b |= !pairing.b.empty();
    if (pairing.a.empty() || pairing.b.empty()) continue;
    for (const auto& night : nights) {
      if (pairing.a.contains(night.get()) || pairing.b.contains(night.get()))
        history.submissions.push_back(night);
    }
    observer.throw_if_cancelled();
    history.tests = load_tests(workspace.cache(), history.submissions);
    observer.throw_if_cancelled();
    result.comparison = compare_tests(history.tests, pairing);
    std::erase_if(result.comparison.tests, [&](const ComparedTest& test) {
      return !filter.has_test(test.history->test) || !filter.has_status(name_of(test.verdict));
    });
    result.notes = comparison_notes(pairing, days, result.comparison.overall);
    results.push_back(std::move(result));
  }
  if (results.empty() && found_a && found_b)
    throw Error("no project has builds for both '{}' and '{}'", a, b);
  if (results.empty())
    throw Error(
        "'{}' selects no build of its own on these days; `overrun builds` lists the builds and "
        "their facets",
        found_a ? b : a);
  return results;
}

CaseComparison compare_cases(Workspace& workspace, const ProjectComparison& compared,
                             TestHistory test) {
  workspace.load_details(test);
  CaseComparison result;
  result.cases = case_histories(test);
  result.comparison = compare_case_histories(result.cases, compared.pairing);
  return result;
}

Names each_comparison(Workspace& workspace, const std::string& a, const std::string& b,
                      Compare subject, const Filter& filter, const Observer& observer,
                      const RecordSink& sink) {
  // A case may have the wanted verdict although its test has another.
  auto test_filter = filter;
  if (subject == Compare::cases) test_filter.status.clear();
  Names notes;
  for (const auto& result : compare(workspace, a, b, test_filter, observer)) {
    const auto& project = result.history.project;
    for (const auto& note : result.notes) notes.push_back(project + ": " + note);
    for (const auto& row : result.comparison.tests) {
      const auto& test = *row.history;
      if (subject == Compare::tests) {
        sink(comparison_record(project, test.test, "", row, result.pairing,
                               result.comparison.overall));
        continue;
      }
      const auto cases = compare_cases(workspace, result, test);
      for (const auto& case_row : cases.comparison.tests) {
        if (filter.has_status(name_of(case_row.verdict)))
          sink(comparison_record(project, test.test, case_row.history->test, case_row,
                                 result.pairing, cases.comparison.overall));
      }
    }
  }
  return notes;
}

}  // namespace overrun
