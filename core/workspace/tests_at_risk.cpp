#include "workspace/tests_at_risk.hpp"
#include <algorithm>
#include <future>
#include "cache/scans.hpp"
#include "timing/parts.hpp"
#include "timing/risk.hpp"

namespace overrun {
namespace {

using parameters::risks::large_project_runs;

/// Each test's longest run, if that took `least_seconds`. A timeout, or a run near a limit that its
/// log states, counts as endless.
std::map<TestId, double> longest_runs(const Workspace& workspace,
                                      const std::vector<SubmissionPtr>& submissions,
                                      double least_seconds) {
  std::map<TestId, double> longest;
  const auto scan = [&](std::span<const SubmissionPtr> part) {
    Cache cache(workspace.cache_path());
    return slow_tests(cache, part, least_seconds, closer_look_share(workspace.policy()));
  };
  const std::span all(submissions);
  auto other = std::async(std::launch::async, scan, all.subspan(all.size() / 2));
  for (const auto& found : {scan(all.first(all.size() / 2)), other.get()}) {
    for (const auto& [test, seconds] : found) longest[test] = std::max(longest[test], seconds);
  }
  return longest;
}

/// The parts of a split test are only understood together.
void add_other_parts(Cache& cache, std::set<TestId>& tests) {
  std::set<std::string> wholes;
  for (const auto test : tests) wholes.emplace(whole_test_name(test_name(cache, test)));
  for (const auto& [id, name] : list_test_names(cache)) {
    if (wholes.contains(std::string(whole_test_name(name)))) tests.insert(id);
  }
}

/// Adds the tests whose limit was once seen to be under `seconds`.
void add_tests_with_low_limits(Cache& cache, const History& history, double seconds,
                               std::set<TestId>& tests) {
  for (const auto& [test, limits] : history.older_limits) {
    if (outlasts(seconds, std::ranges::min(limits, {}, &OlderLimit::seconds).seconds))
      tests.insert(*find_test(cache, test));
  }
}

}  // namespace

std::set<TestId> reference_tests(Workspace& workspace,
                                 const std::vector<SubmissionPtr>& submissions) {
  std::map<std::string_view, const StoredSubmission*> fullest_by_build;
  std::size_t runs = 0;
  for (const auto& submission : submissions) {
    if (submission->extent != Extent::complete) continue;
    runs += submission->run_count;
    auto& fullest = fullest_by_build[submission->build];
    if (fullest == nullptr || submission->run_count >= fullest->run_count)
      fullest = submission.get();
  }
  std::set<TestId> tests;
  if (runs <= large_project_runs) return tests;
  for (const auto& [build, fullest] : fullest_by_build)
    tests.merge(draw_tests(workspace.cache(), fullest->id, parameters::risks::reference_tests));
  return tests;
}

void load_tests_at_risk(Workspace& workspace, History& history, std::optional<double> limit,
                        std::set<TestId> wanted) {
  const auto& policy = workspace.policy();
  auto& cache = workspace.cache();
  wanted.insert(history.references.begin(), history.references.end());
  for (const auto& rule : policy.tests) {
    if (rule.force.empty() && !rule.limit) continue;
    for (const auto& [id, name] : list_test_names(cache)) {
      if (glob_matches(rule.match, name)) wanted.insert(id);
    }
  }
  // The limits follow from the timeouts and from the passes that outlast them. So start with the
  // slowest tests, and take in more for as long as the lowest limit falls.
  double scanned_from = parameters::risks::first_scan_seconds;
  auto longest = longest_runs(workspace, history.submissions, scanned_from);
  const SideSubmissions sides(history.submissions, history.gap_ends, policy.baseline_nights);
  std::set<TestId> loaded;
  for (double from = closer_look_share(policy) * limit.value_or(policy.default_limit);;) {
    if (from < scanned_from) {
      scanned_from = from;
      longest = longest_runs(workspace, history.submissions, scanned_from);
    }
    for (const auto& [test, seconds] : longest) {
      if (seconds >= from) wanted.insert(test);
    }
    if (!limit) add_tests_with_low_limits(cache, history, from / closer_look_share(policy), wanted);
    add_other_parts(cache, wanted);
    Names names;
    for (const auto test : wanted) {
      if (loaded.insert(test).second) names.push_back(test_name(cache, test));
    }
    std::ranges::move(workspace.load_tests(history.submissions, names),
                      std::back_inserter(history.tests));
    for (auto& test : history.tests) sides.set_aside(test);
    const double needed = closer_look_share(policy) *
                          LimitFinder(history, sides, policy, limit).lowest_general_limit();
    if (needed >= from) break;
    from = needed;
  }
  std::ranges::sort(history.tests, {}, &TestHistory::test);
}

}  // namespace overrun
