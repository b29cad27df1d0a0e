#include "workspace/findings.hpp"
#include "workspace/tests_at_risk.hpp"

#include <algorithm>

namespace overrun {
namespace {

bool selects(Workspace& workspace, const Filter& filter, const Risk& risk) {
  const auto& site = risk.worst();
  return filter.has_test(risk.test) &&
         std::ranges::any_of(risk.sites,
                             [&](const SiteRisk& s) {
                               return s.series->has_site([&](const std::string& name) {
                                 return workspace.selects(filter, risk.build, name);
                               });
                             }) &&
         (filter.has_status(name_of(risk.level())) ||
          filter.has_status(name_of(site.series->runs.back().status)));
}

void note_quiet_builds(Workspace& workspace, const History& history, const Filter& filter,
                       Names& notes) {
  std::map<std::string, std::set<Day>> nights;
  std::set<Day> all;
  for (const auto& submission : history.submissions) {
    if (!workspace.selects(filter, submission->build, submission->site)) continue;
    auto& own = nights[submission->build];
    if (submission->extent != Extent::none) own.insert(*all.insert(submission->day).first);
  }
  Names quiet;
  for (const auto& [build, own] : nights) {
    if (own.size() * 2 < all.size()) quiet.push_back(fmt::format("{} ({})", build, own.size()));
  }
  if (quiet.empty()) return;
  notes.push_back(
      fmt::format("No result is not a pass: {} had results on fewer than half of {}: {}",
                  counted(quiet.size(), "build"), counted(all.size(), "night"),
                  shortened(join(quiet, ", "), 300)));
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

Survey survey_days(Workspace& workspace, const std::string& project, DayRange days,
                   const Filter& filter, std::optional<double> limit, const Observer& observer,
                   Tests tests) {
  auto history = workspace.history(project, days, Names{});
  history.references = reference_tests(workspace, history.submissions);
  const auto& rules = workspace.policy().tests;
  const auto filtered = tests_with_exclusions(workspace.cache(), history.submissions);
  const SurveyOptions options{
      limit,
      filter.test,
      filter.site,
      [&](const TestHistory& test) {
        return filtered.contains(test.series.front().runs.front().key.test) ||
               std::ranges::any_of(rules, [&](const TestRule& rule) {
                 return !rule.force.empty() && glob_matches(rule.match, test.test);
               });
      },
      [&](TestHistory& test) { workspace.load_details(test); },
      [&](const StoredRun& run) { return load_link(workspace.cache(), *run.submission, run.key); }};
  if (tests == Tests::at_risk && !history.references.empty()) {
    auto part = history;
    load_tests_at_risk(workspace, part, limit, filtered);
    auto result = survey(std::move(part), workspace.policy(), options, observer);
    // Where a test is one case, its twin is another test, which may not have been read.
    const auto needs_twin = [](const Advice& advice) {
      return advice.is_listed() && split_case_name(advice.only_case).instantiated;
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
                         const Observer& observer, Tests tests) {
  Findings findings;
  for (const auto& project : workspace.projects(filter)) {
    const auto days = workspace.window(project, filter);
    findings.surveys.push_back(
        survey_days(workspace, project.name, days, filter, limit, observer, tests));
  }
  for (const auto& survey : findings.surveys) {
    findings.builds.merge(describe_builds(survey.history, workspace.policy()));
    note_quiet_builds(workspace, survey.history, filter, findings.notes);
    for (const auto& risk : survey.risks) {
      if (selects(workspace, filter, risk)) findings.risks.push_back(&risk);
    }
  }
  std::ranges::sort(findings.risks,
                    [](const Risk* a, const Risk* b) { return more_urgent(*a, *b); });
  for (const auto* risk : findings.risks) {
    if (const auto* advice = findings.advice_for(*risk); advice != nullptr && advice->is_listed())
      findings.advice.push_back(advice);
  }
  return findings;
}

}  // namespace overrun
