#include "workspace/comparisons.hpp"
#include <algorithm>
#include "report/comparison_records.hpp"

namespace overrun {
namespace {

Selector selector_for(const std::string& text, const std::vector<SubmissionPtr>& submissions) {
  const bool names_builds = std::ranges::any_of(
      submissions, [&](const SubmissionPtr& s) { return glob_matches(text, s->build); });
  return names_builds ? Selector::of_builds(text) : Selector(text);
}

/// A window's length on each side of a date that a selector names.
DayRange days_to_read(DayRange window, const Filter& filter, const Selector& a, const Selector& b,
                      int length) {
  std::optional<DayRange> days;
  for (const auto* side : {&a, &b}) {
    auto own = side->days();
    const bool has_first = own.first != DayRange::all().first;
    const bool has_last = own.last != DayRange::all().last;
    if (!has_first) own.first = has_last ? own.last - Days(length - 1) : window.first;
    if (!has_last) own.last = has_first ? own.first + Days(length - 1) : window.last;
    days = DayRange{std::min(own.first, days.value_or(own).first),
                    std::max(own.last, days.value_or(own).last)};
  }
  return {filter.from.value_or(days->first), filter.to.value_or(days->last)};
}

Names notes_on(const ProjectComparison& result, const Policy& policy,
               const std::vector<SubmissionPtr>& all) {
  const auto& pairing = result.pairing;
  Names notes;
  if (pairing.pairs.empty()) {
    notes.emplace_back(
        "Confounded: no two builds differ in one facet alone, so times are not compared.");
  } else {
    notes.push_back(
        fmt::format("{} of alike builds, {} to {}. Overall, B's time over A's: {}.",
                    counted(pairing.pairs.size(), "pair"), day_text(result.history.days.first),
                    day_text(result.history.days.last), ratio_text(result.comparison.overall)));
    if (!pairing.unpaired.empty())
      notes.push_back("Left out, with no alike build on the other side: " +
                      shortened(join(pairing.unpaired, ", "), 400) + ".");
  }
  if (!pairing.other_differences.empty())
    notes.push_back(
        "Other differences, each a possible cause: " + join(pairing.other_differences, "; ") + ".");
  std::set<std::string> unknown;
  for (const auto& submission : all) {
    if (pairing.compared == "cuda" &&
        facet(policy.for_build(submission->build).facets, "cuda") == unknown_version)
      unknown.insert(submission->build);
  }
  if (!unknown.empty())
    notes.push_back("The CUDA version is not known, and can be set as a facet, for " +
                    shortened(join({unknown.begin(), unknown.end()}, ", "), 300) + ".");
  return notes;
}

}  // namespace

std::vector<ProjectComparison> compare(Workspace& workspace, const std::string& a,
                                       const std::string& b, const Filter& filter,
                                       const Observer& observer) {
  std::vector<ProjectComparison> results;
  bool found_a = false;
  bool found_b = false;
  for (const auto& project : workspace.projects(filter)) {
    const auto window = workspace.window(project, filter);
    const auto recent = list_submissions(workspace.cache(), project.name, window);
    const auto first = selector_for(a, recent);
    const auto second = selector_for(b, recent);
    ProjectComparison result;
    auto& history = result.history;
    history = {project.name,
               days_to_read(window, filter, first, second, workspace.policy().window_days)};
    history.days = {std::max(history.days.first, project.days.first),
                    std::min(history.days.last, project.days.last)};
    auto all = workspace.selected_nights(filter, project.name, history.days);
    const auto& pairing = result.pairing = pair_builds(all, first, second, workspace.policy());
    found_a |= !pairing.a.empty();
    found_b |= !pairing.b.empty();
    if (pairing.a.empty() || pairing.b.empty()) continue;
    std::ranges::copy_if(all, std::back_inserter(history.submissions), [&](const SubmissionPtr& s) {
      return pairing.a.contains(s.get()) || pairing.b.contains(s.get());
    });
    observer.throw_if_cancelled();
    history.tests = load_tests(workspace.cache(), history.submissions);
    observer.throw_if_cancelled();
    result.comparison = compare_tests(history.tests, pairing);
    std::erase_if(result.comparison.tests, [&](const ComparedTest& test) {
      return !filter.has_test(test.history->test) || !filter.has_status(name_of(test.verdict));
    });
    result.notes = notes_on(result, workspace.policy(), all);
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
  result.comparison = compare_tests(result.cases, compared.pairing);
  for (auto& row : result.comparison.tests) {
    if (row.verdict <= Verdict::missing_in_b) row.note += " Only stored outputs show cases.";
  }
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
