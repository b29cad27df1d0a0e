#include "workspace/failures.hpp"
#include <algorithm>
#include <set>
#include <utility>
#include "base/embedded.hpp"
#include "cache/outputs.hpp"
#include "cache/tracking.hpp"
#include "compare/pull_request.hpp"
#include "failures/issue_links.hpp"
#include "formats/hints_file.hpp"
#include "timing/side_runs.hpp"
#include "workspace/evidence.hpp"

namespace overrun {
namespace {

std::vector<Hint> load_hints(const Workspace& workspace) {
  const auto file = Path(workspace.policy_path()).replace_filename("hints.toml");
  std::error_code absent;
  std::vector<Hint> hints;
  if (std::filesystem::exists(file, absent)) hints = read_hints(read_settings_file(file), file);
  std::ranges::move(read_hints(embedded_files().at("hints.toml"), "default hints"),
                    std::back_inserter(hints));
  return hints;
}

/// Adds one project's failures to a result.
class FailureFinder {
 public:
  FailureFinder(Workspace& workspace, const Project& project, const Filter& filter,
                Failures& result)
      : workspace_(workspace),
        cache_(workspace.cache()),
        filter_(filter),
        result_(result),
        project_(project.name),
        evidence_(evidence_days(workspace, project, filter)),
        window_(evidence_.days),
        last_day_(std::min(filter.days().last, project.last_credible_day())) {}

  void find(const Observer& observer) {
    // Jobs that broke, and pull requests, may be newer than the newest nightly run.
    const auto all = list_submissions(cache_, project_, {DayRange::all().first, last_day_});
    std::map<Branch, std::set<std::string>> failing_tests;
    for (const auto& submission : all) {
      branches_.add(submission);
      if (submission->day < window_.first ||
          !workspace_.selects(filter_, submission->build, submission->site))
        continue;
      observer.throw_if_cancelled();
      for (const auto& test : read_failed_runs(*submission))
        failing_tests[{submission->build, submission->pull_request}].insert(test);
      if (filter_.has_test("")) add_broken_job(failures_, *submission);
    }

    std::set<std::string> all_failing_tests;
    for (const auto& [branch, tests] : failing_tests) {
      observer.throw_if_cancelled();
      judge_tests(branch, {tests.begin(), tests.end()});
      all_failing_tests.insert(tests.begin(), tests.end());
    }
    keep_cited_submissions(all);
    attach_issues(failures_, list_issue_links(cache_));
    std::erase_if(failures_, [&](const Failure& failure) { return !has_wanted_status(failure); });

    const auto& window = result_.windows.emplace_back(workspace_.history(
        project_, window_, Names(all_failing_tests.begin(), all_failing_tests.end())));
    std::ranges::move(
        group_failures(std::move(failures_), window, workspace_.policy(), load_hints(workspace_)),
        std::back_inserter(result_.groups));
  }

 private:
  bool has_wanted_status(const Failure& failure) const {
    if (filter_.has_status(name_of(failure.state))) return true;
    return failure.latest != nullptr && filter_.has_status(name_of(failure.latest->status));
  }

  /// A year of a large project's submissions is too much to hold for the few that matter.
  void keep_cited_submissions(const std::vector<SubmissionPtr>& all) {
    std::set<const StoredSubmission*> cited;
    for (const auto& failure : failures_)
      cited.insert({failure.last_good, failure.first_bad, failure.last_bad});
    for (const auto& submission : all) {
      if (cited.contains(submission.get())) result_.submissions.push_back(submission);
    }
  }

  std::string output_of(const RunKey& key) { return load_output(cache_, key).value_or(""); }

  /// Reads the outputs of a submission's failures, and returns the selected tests among them.
  Names read_failed_runs(const StoredSubmission& submission) {
    Names tests;
    std::vector<RunKey> keys;
    for (const auto& [key, run, url] : list_runs(cache_, submission, Status::skipped)) {
      if (!went_wrong(run)) continue;
      facts_[key] = read_run_facts(submission, run, output_of(key), workspace_.policy());
      urls_[key] = url;
      keys.push_back(key);
      if (filter_.has_test(run.test)) tests.push_back(run.test);
    }
    mark_full_disk(submission, keys, facts_);
    return tests;
  }

  /// A pass after the last failure shows a fix only if it was on the same GPU.
  void read_gpus_of_latest_passes(const RunList& runs) {
    for (auto position = runs.rbegin(); position != runs.rend(); ++position) {
      const auto& run = **position;
      if (is_bad(run)) return;
      facts_[run.key].gpu = gpu_of(*run.submission, output_of(run.key), workspace_.policy());
    }
  }

  /// Reads back only as far as each test needs, as most failures are young. The passes of `sides`,
  /// if given, are set aside.
  std::vector<TestHistory> load_from_clean_start(const std::vector<SubmissionPtr>& submissions,
                                                 Names tests, const SideSubmissions* sides) {
    constexpr int growth = 4;
    std::vector<TestHistory> loaded;
    for (int days = growth * window_.length(); !tests.empty(); days *= growth) {
      auto recent = submissions;
      const auto first = DayRange::ending(window_.last, days).first;
      std::erase_if(recent, [&](const SubmissionPtr& each) { return each->day < first; });
      const bool is_all = recent.size() == submissions.size();
      for (auto& test : load_tests(cache_, recent, std::exchange(tests, {}))) {
        if (sides != nullptr) sides->set_passes_aside(test);
        if (is_all || has_clean_start(runs_by_night(test), window_)) {
          loaded.push_back(std::move(test));
        } else {
          tests.push_back(test.test);
        }
      }
    }
    std::ranges::sort(loaded, {}, &TestHistory::test);
    return loaded;
  }

  void judge_tests(const Branch& branch, const Names& tests) {
    auto submissions = branches_.history_of(branch);
    std::erase_if(submissions, [&](const SubmissionPtr& submission) {
      return !filter_.has_site(submission->site);
    });
    const bool is_pull_request = !branch.pull_request.empty();
    auto window = window_;
    if (is_pull_request) window.last = std::max(window.last, submissions.back()->day);
    const SideSubmissions sides(submissions, evidence_.gap_ends,
                                workspace_.policy().baseline_nights);

    for (auto& test :
         load_from_clean_start(submissions, tests, is_pull_request ? nullptr : &sides)) {
      for (auto& series : test.series) fail_if_it_cannot_start(series, facts_);
      const auto runs = runs_by_night(test);
      if (!fails_within(runs, window)) continue;
      read_gpus_of_latest_passes(runs);

      auto failure = judge_failure(runs, window, facts_);
      failure.latest = &result_.latest_runs.emplace_back(*failure.latest);  // `test` will not last
      failure.test = test.test;
      failure.build = branch.build;
      failure.url = urls_[failure.latest->key];
      if (is_pull_request) assign_to_pull_request(failure, branch.pull_request);
      for (const auto& revision : suspect_revisions(failure, submissions))
        std::ranges::move(list_commits(cache_, project_, revision),
                          std::back_inserter(failure.commits));
      failures_.push_back(std::move(failure));
    }
  }

  Workspace& workspace_;
  Cache& cache_;
  const Filter& filter_;
  Failures& result_;
  std::string project_;
  EvidenceDays evidence_;
  DayRange window_;
  Day last_day_;
  Branches branches_;
  FactsByRun facts_;
  std::map<RunKey, std::string> urls_;
  std::vector<Failure> failures_;
};

}  // namespace

const TestHistory* Failures::history_of(const Failure& failure) const {
  const auto& tests = std::ranges::find(windows, failure.project, &History::project)->tests;
  const auto found = std::ranges::find(tests, failure.test, &TestHistory::test);
  if (found == tests.end()) return nullptr;
  return &*found;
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
    FailureFinder(workspace, project, filter, result).find(observer);
  sort_by_urgency(result.groups);
  result.nights = find_nights(workspace, filter);
  return result;
}

}  // namespace overrun
