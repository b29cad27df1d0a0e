#include "workspace/listings.hpp"
#include <algorithm>
#include <map>
#include "base/bytes.hpp"
#include "cache/outputs.hpp"
#include "cache/scans.hpp"
#include "frameworks/case_vocabulary.hpp"
#include "report/records.hpp"

namespace overrun {
namespace {

template <typename Visit>
void each_submission(Workspace& workspace, const Filter& filter, Visit visit) {
  for (const auto& project : workspace.projects(filter)) {
    for (const auto& submission :
         list_submissions(workspace.cache(), project.name, filter.days())) {
      if (workspace.selects(filter, submission->build, submission->site)) visit(*submission);
    }
  }
}

/// By test. Each learns from all selected runs, as one that was cut has too few names.
std::map<std::string, CaseVocabulary> vocabularies_of_tests(Workspace& workspace,
                                                            const Filter& filter) {
  std::map<std::string, std::pair<Framework, std::set<TypedName>>> cases;
  each_submission(workspace, filter, [&](const StoredSubmission& submission) {
    for (const auto& [test, log] : list_case_logs(workspace.cache(), submission.id)) {
      if (!filter.has_test(test)) continue;
      auto& [framework, names] = cases[test];
      framework = log.framework;
      for (const auto& result : log.cases) names.insert({result.name, result.type});
    }
  });
  std::map<std::string, CaseVocabulary> vocabularies;
  for (const auto& [test, known] : cases)
    vocabularies.try_emplace(test, known.first, known.second, workspace.policy().types);
  return vocabularies;
}

}  // namespace

void each_run(Workspace& workspace, const Filter& filter, const RecordSink& sink) {
  each_submission(workspace, filter, [&](const StoredSubmission& submission) {
    for (const auto& [key, run, url] : list_runs(workspace.cache(), submission)) {
      if (filter.has_test(run.test) && filter.has_status(name_of(run.status)))
        sink(run_record(submission, run, url));
    }
  });
}

std::size_t each_case(Workspace& workspace, const Filter& filter, const RecordSink& sink) {
  auto vocabularies = vocabularies_of_tests(workspace, filter);
  std::size_t truncated = 0;
  each_submission(workspace, filter, [&](const StoredSubmission& submission) {
    for (const auto& [test, log] : list_case_logs(workspace.cache(), submission.id)) {
      if (!filter.has_test(test)) continue;
      if (log.truncated) ++truncated;
      // A sync may have brought this test meanwhile.
      const auto& vocabulary =
          vocabularies.try_emplace(test, log, workspace.policy().types).first->second;
      for (const auto& result : log.cases) {
        if (!filter.has_status(name_of(result.status))) continue;
        sink(case_record(submission, test, result, vocabulary.split(result.name, result.type),
                         log.truncated));
      }
    }
  });
  return truncated;
}

Names each_build(Workspace& workspace, const Filter& filter, const RecordSink& sink) {
  std::set<std::string> without_mode;
  std::map<std::pair<std::string, std::string>, std::string> revisions;
  each_submission(workspace, filter, [&](const StoredSubmission& submission) {
    auto& previous = revisions[{submission.build, submission.site}];
    const bool is_new_revision = previous != submission.revision;
    previous = submission.revision;
    if (!filter.has_status(name_of(submission.state))) return;
    std::vector<Commit> commits;
    if (is_new_revision)
      commits = list_commits(workspace.cache(), submission.project, submission.revision);
    const auto facets = workspace.policy().facets_of(submission.build, submission.site);
    if (!facets.contains("mode")) without_mode.insert(submission.build);
    sink(build_record(submission, facets, commits));
  });
  for (const auto& project : workspace.projects(filter)) {
    for (const auto& missing : list_missing(workspace.cache(), project.name, filter.days())) {
      if (workspace.selects(filter, missing.build, missing.site) && filter.has_status("missing"))
        sink(build_record(missing, workspace.policy().facets_of(missing.build, missing.site)));
    }
  }
  return {without_mode.begin(), without_mode.end()};
}

bool has_test(Workspace& workspace, const Filter& filter) {
  return filter.test.empty() ||
         std::ranges::any_of(list_test_names(workspace.cache()),
                             [&](const auto& test) { return filter.has_test(test.second); });
}

RunView view_run(Workspace& workspace, const StoredSubmission& submission, const RunKey& key,
                 bool failed) {
  RunView view{load_details(workspace.cache(), key), load_link(workspace.cache(), submission, key)};
  if (auto raw = load_output(workspace.cache(), key))
    view.output = std::make_shared<OutputText>(clean_output(std::move(*raw)));
  if (view.output && failed) view.trouble = view.output->trouble(view.details.log);
  view.can_fetch = !view.output && load_server_run(workspace.cache(), key);
  return view;
}

}  // namespace overrun
