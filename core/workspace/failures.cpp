#include "workspace/failures.hpp"
#include <algorithm>
#include <set>
#include "base/bytes.hpp"
#include "base/embedded.hpp"
#include "cache/outputs.hpp"
#include "cache/tracking.hpp"
#include "compare/pull_request.hpp"
#include "formats/hints_file.hpp"

namespace overrun {
namespace {

std::vector<Hint> load_hints(const Workspace& workspace) {
  const auto file = Path(workspace.policy_path()).replace_filename("hints.toml");
  std::error_code absent;
  auto hints = std::filesystem::exists(file, absent) ? read_hints(read_settings_file(file), file)
                                                     : std::vector<Hint>();
  std::ranges::move(read_hints(embedded_files().at("hints.toml"), "default hints"),
                    std::back_inserter(hints));
  return hints;
}

/// A build, and the pull request that it tests, if any. Each has a history of its own.
using Line = std::pair<std::string, std::string>;

class ProjectFailures {
 public:
  ProjectFailures(Workspace& workspace, const Project& project, const Filter& filter,
                  Failures& result)
      : workspace_(workspace),
        cache_(workspace.cache()),
        filter_(filter),
        result_(result),
        project_(project.name),
        window_(workspace.window(project, filter)) {}

  void find(const Observer& observer) {
    // Jobs that broke, and pull requests, may be newer than the newest nightly run.
    const DayRange reach{window_.first, filter_.days().last};
    const auto all = list_submissions(cache_, project_, {DayRange::all().first, reach.last});

    std::map<Line, std::set<std::string>> failing;
    for (const auto& submission : all) {
      const Line line{submission->build, submission->pull_request};
      lines_[line].push_back(submission);
      if (!reach.contains(submission->day) ||
          !workspace_.selects(filter_, submission->build, submission->site))
        continue;
      observer.throw_if_cancelled();
      for (const auto& test : read_failures(*submission)) failing[line].insert(test);
      note_broken_job(*submission);
    }
    std::set<std::string> tests;
    for (const auto& [line, names] : failing) {
      observer.throw_if_cancelled();
      judge(line, {names.begin(), names.end()});
      tests.insert(names.begin(), names.end());
    }
    keep_what_is_pointed_to(all);
    const auto links = list_issue_links(cache_);
    for (auto& failure : failures_) {
      for (const auto& link : links) {
        if (covers(link, failure)) failure.issue = link;
      }
    }
    std::erase_if(failures_, [&](const Failure& failure) {
      return !filter_.has_status(name_of(failure.state)) &&
             (failure.latest == nullptr || !filter_.has_status(name_of(failure.latest->status)));
    });
    const auto& window = result_.windows.emplace_back(
        workspace_.history(project_, window_, Names(tests.begin(), tests.end())));
    std::ranges::move(
        group_failures(std::move(failures_), window, workspace_.policy(), load_hints(workspace_)),
        std::back_inserter(result_.groups));
  }

 private:
  /// A year of a large project's submissions is too much to hold for the few that matter.
  void keep_what_is_pointed_to(const std::vector<SubmissionPtr>& all) {
    std::set<const StoredSubmission*> needed;
    for (const auto& failure : failures_)
      needed.insert({failure.last_good, failure.first_bad, failure.last_bad});
    std::ranges::copy_if(all, std::back_inserter(result_.submissions),
                         [&](const SubmissionPtr& s) { return needed.contains(s.get()); });
  }

  std::string gpu_of(const StoredSubmission& submission, std::string_view output) const {
    const auto named = gpu_named_in(output);
    return named.empty()
               ? facet(workspace_.policy().facets_of(submission.build, submission.site), "gpu")
               : named;
  }

  /// Reads the outputs of a submission's failures, and returns the selected tests among them.
  Names read_failures(const StoredSubmission& submission) {
    auto runs = list_runs(cache_, submission, Status::skipped);
    std::erase_if(runs, [](const ListedRun& listed) {
      return listed.run.status == Status::skipped && !not_run_signature(listed.run.detail);
    });
    bool full_disk = failure_signature(submission.note, "", false).is_full_disk();
    for (const auto& [key, run, url] : runs) {
      urls_[key] = url;
      if (run.status == Status::skipped) {
        facts_[key].signature = *not_run_signature(run.detail);
        continue;
      }
      const auto output = clean_output(load_output(cache_, key).value_or(""));
      facts_[key] = {failure_signature(output, run.detail, run.status == Status::timeout),
                     gpu_of(submission, output)};
      full_disk |= facts_[key].signature.is_full_disk();
    }
    Names tests;
    for (const auto& listed : runs) {
      facts_[listed.key].beside_full_disk = full_disk;
      if (filter_.has_test(listed.run.test)) tests.push_back(listed.run.test);
    }
    return tests;
  }

  /// A job that failed for another reason may be a compiler error. It shows among the nights.
  void note_broken_job(const StoredSubmission& job) {
    if (job.state == BuildState::ok || !filter_.has_test("")) return;
    auto signature = failure_signature(job.note, "", false);
    if (job.state == BuildState::job_timeout)
      signature = {FailureKind::infrastructure, "The job reached its time limit", job.note};
    if (signature.kind != FailureKind::infrastructure) return;
    auto failure = std::ranges::find_if(failures_, [&](const Failure& other) {
      return other.build == job.build && other.pull_request == job.pull_request &&
             other.signature.text == signature.text;
    });
    if (failure == failures_.end()) {
      failure = failures_.insert(failure, {.project = project_,
                                           .build = job.build,
                                           .pull_request = job.pull_request,
                                           .state = FailureState::infrastructure,
                                           .signature = signature,
                                           .first_bad = &job});
    }
    if (!has(failure->sites, job.site)) failure->sites.push_back(job.site);
    failure->last_bad = &job;
    failure->url = job.url;
    failure->runs = ++failure->failures;
    failure->evidence = counted(static_cast<std::size_t>(failure->failures), "job") +
                        " broke. Tests that did not run have no result, which is not a pass.";
  }

  /// A pull request continues the nights of its base, which tells old failures from its own.
  std::vector<SubmissionPtr> submissions_of(const Line& line) {
    auto submissions = lines_[line];
    if (!line.second.empty()) {
      const auto first = submissions.front();
      const auto base = base_build_of(*first, [&](const std::string& build) {
        return !lines_[{build, ""}].empty();
      });
      std::ranges::copy_if(
          lines_[{base, ""}], std::back_inserter(submissions),
          [&](const SubmissionPtr& night) { return night->started < first->started; });
    }
    std::erase_if(submissions, [&](const SubmissionPtr& s) { return !filter_.has_site(s->site); });
    std::ranges::stable_sort(submissions, {},
                             [](const SubmissionPtr& s) { return std::pair(s->day, s->started); });
    return submissions;
  }

  void judge(const Line& line, const Names& tests) {
    const auto submissions = submissions_of(line);
    const DayRange window{
        window_.first,
        std::max(window_.last, line.second.empty() ? window_.last : submissions.back()->day)};
    for (auto& test : load_tests(cache_, submissions, tests)) {
      RunList runs;
      for (auto& series : test.series) {
        fail_if_it_cannot_start(series);
        for (const auto& run : series.runs) runs.push_back(&run);
      }
      std::ranges::stable_sort(runs, {}, [](const StoredRun* run) {
        return std::pair(run->day(), run->submission->started);
      });
      if (std::ranges::none_of(runs, [&](const StoredRun* run) {
            return is_bad(*run) && window.contains(run->day());
          }))
        continue;
      read_hardware_of_passes(runs);
      auto failure = judge_failure(runs, window, facts_);
      failure.latest = &result_.latest_runs.emplace_back(*failure.latest);
      failure.test = test.test;
      std::tie(failure.build, failure.pull_request) = line;
      failure.url = urls_[failure.latest->key];
      if (!line.second.empty() && failure.first_bad->pull_request.empty())
        failure.evidence += " It began in the base, not in this pull request.";
      failure.commits = commits_between(submissions, failure);
      failures_.push_back(std::move(failure));
    }
  }

  /// A test that CTest can no longer start has failed, as when it does not compile. One night of
  /// that in the past is only a gap.
  void fail_if_it_cannot_start(Series& series) {
    const auto facts = facts_.find(series.runs.back().key);
    if (facts == facts_.end() || facts->second.signature.kind != FailureKind::not_run) return;
    for (auto run = series.runs.rbegin();
         run != series.runs.rend() && run->status == Status::skipped; ++run) {
      run->status = Status::failed;
      facts_[run->key] = facts->second;
    }
  }

  void read_hardware_of_passes(const RunList& runs) {
    for (auto run = runs.rbegin(); run != runs.rend() && !is_bad(**run); ++run)
      facts_[(*run)->key].gpu =
          gpu_of(*(*run)->submission, load_output(cache_, (*run)->key).value_or(""));
  }

  /// Nights without a result for the test bring commits too.
  std::vector<Commit> commits_between(const std::vector<SubmissionPtr>& submissions,
                                      const Failure& failure) {
    std::vector<Commit> commits;
    if (failure.last_good == nullptr) return commits;
    std::set<std::string> seen{failure.last_good->revision};
    for (const auto& submission : submissions) {
      if (submission->started > failure.last_good->started &&
          submission->started <= failure.first_bad->started &&
          seen.insert(submission->revision).second)
        std::ranges::move(list_commits(cache_, project_, submission->revision),
                          std::back_inserter(commits));
    }
    return commits;
  }

  Workspace& workspace_;
  Cache& cache_;
  const Filter& filter_;
  Failures& result_;
  std::string project_;
  DayRange window_;
  std::map<Line, std::vector<SubmissionPtr>> lines_;
  FactsByRun facts_;
  std::map<RunKey, std::string> urls_;
  std::vector<Failure> failures_;
};

}  // namespace

const TestHistory* Failures::history_of(const Failure& failure) const {
  const auto& tests = std::ranges::find(windows, failure.project, &History::project)->tests;
  const auto found = std::ranges::find(tests, failure.test, &TestHistory::test);
  return found == tests.end() ? nullptr : &*found;
}

const FailureGroup& Failures::only_group(std::string_view signature) const {
  const auto fits = [&](const FailureGroup& group) {
    return contains(group.lead().signature.text, signature);
  };
  if (const auto count = std::ranges::count_if(groups, fits); count != 1)
    throw Error("{} match; pick one with --signature, --test and the other filters",
                counted(static_cast<std::size_t>(count), "failure group"));
  return *std::ranges::find_if(groups, fits);
}

Failures find_failures(Workspace& workspace, const Filter& filter, const Observer& observer) {
  Failures result;
  for (const auto& project : workspace.projects(filter))
    ProjectFailures(workspace, project, filter, result).find(observer);
  std::ranges::stable_sort(result.groups, {}, [](const FailureGroup& group) {
    return std::pair(group.is_known(), group.lead().state);
  });
  result.nights = find_nights(workspace, filter);
  return result;
}

}  // namespace overrun
