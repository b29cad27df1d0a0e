#include "workspace/findings.hpp"

#include "model/configuration.hpp"
#include "workspace/nights.hpp"

#include "cache/past.hpp"
#include "report/advice_text.hpp"
#include "report/timing_text.hpp"
#include "workspace/evidence.hpp"
#include "workspace/policy_check.hpp"
#include "workspace/sample.hpp"
#include "workspace/tests_at_risk.hpp"
#include "workspace/types.hpp"

#include <algorithm>
#include <set>
#include "cache/measured_tests.hpp"

namespace overrun {
namespace {

bool selects(Workspace& workspace, const Filter& filter, const Risk& risk) {
  const auto is_selected = [&](const std::string& site) {
    return workspace.selects(filter, risk.build, site);
  };
  const auto has_selected_site = [&](const SiteRisk& site) {
    return site.series->has_site(is_selected);
  };
  const auto last_status = risk.worst().series->runs.back().status;
  return (filter.has_test(risk.test) || filter.has_test(risk.whole_test)) &&
         std::ranges::any_of(risk.sites, has_selected_site) &&
         (filter.has_status(name_of(risk.level())) || filter.has_status(name_of(last_status)));
}

void note_quiet_builds(Workspace& workspace, const History& history, const Filter& filter,
                       Names& notes) {
  std::set<Day> nights;
  for (const auto& submission : history.submissions) {
    if (history.days.contains(submission->day) && submission->run_count > 0)
      nights.insert(submission->day);
  }
  auto selected = history.submissions;
  std::erase_if(selected, [&](const SubmissionPtr& submission) {
    return !history.days.contains(submission->day) ||
           !workspace.selects(filter, submission->build, submission->site);
  });
  auto of_project = filter;
  of_project.project = history.project;
  Names expected;
  for (const auto& row : find_nights(workspace, of_project)) {
    // Pull requests are timed under the name of their configuration.
    if (configuration_of(row.build) == row.build) expected.push_back(row.build);
  }
  const auto quiet = find_quiet_builds(selected, expected, nights.size());
  if (!quiet.nights_by_build.empty()) notes.push_back(quiet_builds_text(quiet));
}

}  // namespace

const Survey& Findings::survey_of(const Risk& risk) const {
  return *std::ranges::find_if(
      surveys, [&](const Survey& survey) { return survey.history.project == risk.project; });
}

const Advice* Findings::advice_for(const std::string& project, const std::string& test,
                                   const std::string& build) const {
  for (const auto& survey : surveys) {
    if (survey.history.project == project) return survey.find_advice(test, build);
  }
  return nullptr;
}

Survey survey_project(Workspace& workspace, const Project& project, const Filter& filter,
                      std::optional<double> limit, const Observer& observer, Tests tests,
                      Measurements measurements) {
  auto history = load_evidence(workspace, project, filter);
  if (measurements == Measurements::used)
    history.measured = list_measured_tests(workspace.cache(), "*", WithTraces::no);
  history.references = reference_tests(workspace, history.submissions);
  const auto& rules = workspace.policy().tests;
  const auto filtered = tests_with_exclusions(workspace.cache(), history.submissions);
  PastReader past(workspace.cache(), history);
  const SurveyOptions options{
      limit,
      filter.test,
      filter.site,
      tests != Tests::all_without_advice,
      [&](const TestHistory& test) {
        return filtered.contains(test.series.front().runs.back().key.test) ||
               std::ranges::any_of(rules, [&](const TestRule& rule) {
                 return !rule.force.empty() && glob_matches(rule.match, test.test);
               });
      },
      [&](TestHistory& test) { workspace.load_details(test); },
      [&](Series& series) {
        if (!filter.from) past.fill_up(series, parameters::next_runs::record_runs);
      },
      [&](const Series& series, const std::string& present_filter) {
        return past.under_other_filters(series, present_filter,
                                        parameters::remedies::recalled_runs);
      },
      [&](const StoredRun& run) { return load_link(workspace.cache(), *run.submission, run.key); }};
  if (tests == Tests::at_risk && !history.references.empty()) {
    auto part = history;
    load_tests_at_risk(workspace, part, limit, filtered);
    auto result = survey(std::move(part), workspace.policy(), options, observer);
    // Where a test is one case, its twin is another test, which may not have been read.
    const auto needs_twin = [](const Advice& advice) {
      return advice.is_listed() && !advice.invocation.only_case.empty();
    };
    if (std::ranges::none_of(result.advice, [&](const auto& test) {
          return std::ranges::any_of(test.second, needs_twin);
        }))
      return result;
  }
  history.tests = workspace.load_tests(history.submissions, std::nullopt);
  return survey(std::move(history), workspace.policy(), options, observer);
}

Findings assess_timeouts(Workspace& workspace, const Filter& filter, std::optional<double> limit,
                         const Observer& observer, Tests tests, PatchTarget target) {
  Findings findings;
  findings.target = std::move(target);
  if (!findings.target.source) findings.target.source = default_checkout(workspace);
  findings.policy_warnings = unmatched_rules(workspace);
  findings.notes = findings.policy_warnings;
  for (const auto& project : workspace.projects(filter)) {
    const auto& survey = findings.surveys.emplace_back(
        survey_project(workspace, project, filter, limit, observer, tests));
    if (const auto day = survey.history.gap_ends) findings.notes.push_back(gap_text(*day));
    if (const auto future = future_submissions(workspace, project); !future.empty())
      findings.notes.push_back(future_submissions_text(future));
  }
  for (auto& survey : findings.surveys) {
    add_type_options(workspace, survey, observer);
    auto builds = describe_builds(survey.history, workspace.policy());
    std::vector<Advice*> all_advice;
    for (auto& [test, advice_by_build] : survey.advice) {
      for (auto& advice : advice_by_build) all_advice.push_back(&advice);
    }
    fit_to_target(all_advice, builds, findings.target);
    findings.builds.merge(builds);
    note_quiet_builds(workspace, survey.history, filter, findings.notes);
    for (const auto& risk : survey.risks) {
      if (selects(workspace, filter, risk)) findings.risks.push_back(&risk);
    }
  }
  put_most_urgent_first(findings.risks);
  for (const auto* risk : findings.risks) {
    if (const auto* advice = findings.advice_for(*risk); advice != nullptr && advice->is_listed())
      findings.advice.push_back(advice);
  }
  return findings;
}

}  // namespace overrun
