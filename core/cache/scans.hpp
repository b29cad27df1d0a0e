#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include "cache/cache.hpp"
#include "model/history.hpp"

namespace overrun {

// Passes over many runs that keep little of each.

void scan_runs(Cache& cache, SubmissionId submission,
               const std::function<void(TestId, Status, double seconds)>& visit);
void scan_labels(Cache& cache, SubmissionId submission,
                 const std::function<void(TestId, const std::string&)>& visit);

struct CaseOfTest {
  std::string test;
  std::string name;
};
/// Each once.
std::vector<CaseOfTest> list_cases_of_tests(Cache& cache,
                                            std::span<const SubmissionPtr> submissions);

/// That of the submission which arrived last. Empty for an empty cache.
std::string newest_project(Cache& cache);

bool ran_any_test(Cache& cache, SubmissionId submission);
/// Each test's longest run, if that took `least_seconds`. It is infinite if a run timed out or used
/// `near_share` of a limit that its log states.
std::map<TestId, double> slow_tests(Cache& cache, std::span<const SubmissionPtr> submissions,
                                    double least_seconds, double near_share);
/// Some tests that passed after two seconds or more. Submissions with the same tests draw the same.
std::set<TestId> draw_tests(Cache& cache, SubmissionId submission, int count);
std::vector<std::pair<TestId, std::string>> list_test_names(Cache& cache);
std::optional<TestId> find_test(Cache& cache, const std::string& name);
const std::string& test_name(Cache& cache, TestId test);

}  // namespace overrun
