#include "workspace/hindsight.hpp"

#include "cache/records.hpp"
#include "report/follow_up_text.hpp"
#include "workspace/findings.hpp"

#include <algorithm>

namespace overrun {
namespace {

FollowUp follow(Workspace& workspace, const Change& change) {
  auto later = workspace.timed_submissions(
      {}, change.project, {day_of(change.newest_run) - Days(1), DayRange::all().last});
  std::erase_if(later, [&](const SubmissionPtr& s) {
    return s->build != change.build || s->started <= change.newest_run;
  });
  auto tests = load_tests(workspace.cache(), later, tests_to_follow(change));
  for (auto& test : tests) workspace.load_details(test);
  return follow_up(change, later, std::move(tests));
}

}  // namespace

std::vector<FollowUp> follow_ups(Workspace& workspace, const Filter& filter) {
  workspace.learn_builds();
  std::map<std::tuple<std::string, std::string, std::string>, Change> newest;
  for (const auto& change : list_changes(workspace.cache())) {
    if ((filter.project.empty() || filter.project == change.project) &&
        (filter.build.empty() || workspace.policy().names_build(filter.build, change.build)) &&
        filter.has_test(change.test)) {
      newest[{change.project, change.test, change.build}] = Change::restore(change);
    }
  }
  std::vector<FollowUp> results;
  for (const auto& [key, change] : newest) results.push_back(follow(workspace, change));
  return results;
}

Names follow_up_news(Workspace& workspace) {
  Names lines;
  for (const auto& result : follow_ups(workspace, {})) {
    if (result.is_news()) lines.push_back(follow_up_headline(result));
  }
  return lines;
}

std::vector<StaleEntry> stale_entries(Workspace& workspace, const Filter& filter,
                                      const Path& source) {
  KnownTests known;

  bool complete = false;
  for (const auto& project : workspace.projects(filter)) {
    const auto history = workspace.history(project.name, workspace.window(project, filter));
    for (const auto& test : history.tests) known.tests.insert(test.test);
    for (const auto& submission : history.submissions) {
      known.places += lower(submission->build + " " + submission->site + " ");
      complete |= submission->extent == Extent::complete;
      for (const auto& listed : list_case_logs(workspace.cache(), submission->id))
        known.learn(listed.test, listed.log);
    }
  }
  if (!complete)
    throw Error("only a complete submission proves that a test is gone, and these days hold none");

  auto entries = find_stale_entries(source, known);
  std::erase_if(entries, [&](const StaleEntry& entry) { return !filter.has_test(entry.test); });
  return entries;
}

std::vector<Backtest> backtest(Workspace& workspace, const Filter& filter,
                               std::optional<double> limit, const Observer& observer) {
  std::vector<Backtest> scores;
  for (const auto& project : workspace.projects(filter)) {
    std::set<Day> nights;
    for (const auto& submission :
         list_submissions(workspace.cache(), project.name, filter.days())) {
      if (submission->day > project.days.first && submission->day <= project.days.last)
        nights.insert(submission->day);
    }
    auto& score = scores.emplace_back(Backtest{project.name});
    for (const auto night : nights) {
      observer.progress(
          {"Replaying nights", static_cast<std::size_t>(score.nights), nights.size()});
      auto until_then = filter;
      until_then.from.reset();
      until_then.to = night - Days(1);
      const auto before = survey_project(workspace, project, until_then, limit, observer,
                                         Tests::all, Measurements::ignored);
      History next{.submissions = workspace.timed_submissions({}, project.name, {night, night})};
      next.tests = workspace.load_tests(next.submissions, std::nullopt);
      std::erase_if(next.tests,
                    [&](const TestHistory& test) { return !filter.has_test(test.test); });
      for (auto& test : next.tests) {
        std::erase_if(test.series, [&](const Series& series) {
          return !workspace.selects({.build = filter.build, .site = filter.site}, series.build(),
                                    series.site());
        });
        if (before.advice.contains(test.test)) workspace.load_details(test);
      }
      score.add(before, next.tests, workspace.policy());
    }
  }
  return scores;
}

std::vector<PullRequestFinding> pull_request_findings(Workspace& workspace, const Filter& filter) {
  std::vector<PullRequestFinding> findings;
  auto& cache = workspace.cache();
  for (const auto& project : workspace.projects(filter)) {
    for (const auto& submission : list_submissions(cache, project.name, filter.days())) {
      if (submission->pull_request.empty() || !filter.has_build(submission->build) ||
          !filter.has_site(submission->site))
        continue;
      SubmissionHeader header(static_cast<const SubmissionHeader&>(*submission));

      auto base = list_submissions(cache, project.name,
                                   DayRange::ending(header.day, workspace.policy().window_days));
      header.base_build = base_build_of(header, [&](const std::string& build) {
        return std::ranges::any_of(base, [&](const SubmissionPtr& s) { return s->build == build; });
      });
      std::erase_if(base, [&](const SubmissionPtr& s) {
        return s->build != header.base_build || !s->pull_request.empty() ||
               s->started > header.started;
      });
      for (auto& finding :
           compare_with_base(header, load_tests(cache, {submission}), load_tests(cache, base))) {
        if (filter.has_test(finding.test) && filter.has_status(name_of(finding.verdict)))
          findings.push_back(std::move(finding));
      }
    }
  }
  return findings;
}

}  // namespace overrun
