#include "cache/scans.hpp"
#include <limits>
#include "cache/rows.hpp"

namespace overrun {

void scan_runs(Cache& cache, SubmissionId submission,
               const std::function<void(TestId, Status, double)>& visit) {
  for (auto rows = cache.for_reading().query(
           "SELECT test, status, duration FROM run WHERE submission = ? AND occurrence >= 0",
           submission);
       rows.next();)
    visit(rows.get<TestId>(0), rows.get<Status>(1), *to_seconds(rows.get<std::int64_t>(2)));
}

void scan_labels(Cache& cache, SubmissionId submission,
                 const std::function<void(TestId, const std::string&)>& visit) {
  auto& database = cache.for_reading();
  for (auto rows = database.query(
           "SELECT test, labels FROM run WHERE submission = ? AND labels NOT NULL", submission);
       rows.next();)
    visit(rows.get<TestId>(0), database.name(rows.get<std::int64_t>(1)));
}

std::vector<CaseOfTest> list_cases_of_tests(Cache& cache,
                                            std::span<const SubmissionPtr> submissions) {
  auto& database = cache.for_reading();
  std::set<std::pair<std::int64_t, std::int64_t>> ids;
  for (const auto& submission : submissions) {
    for (auto rows = database.query("SELECT test, name FROM case_result WHERE submission = ?",
                                    submission->id);
         rows.next();)
      ids.emplace(rows.get<std::int64_t>(0), rows.get<std::int64_t>(1));
  }
  std::vector<CaseOfTest> cases;
  for (const auto& [test, name] : ids) cases.push_back({database.name(test), database.name(name)});
  return cases;
}

std::string newest_project(Cache& cache) {
  return cache.for_reading()
      .value<std::string>(
          "SELECT text FROM submission JOIN name ON name.id = project "
          "ORDER BY submission.id DESC LIMIT 1")
      .value_or("");
}

bool ran_any_test(Cache& cache, SubmissionId submission) {
  return cache.for_reading()
      .value<int>("SELECT 1 FROM run WHERE submission = ? AND status <> ? LIMIT 1", submission,
                  Status::skipped)
      .has_value();
}

std::map<TestId, double> slow_tests(Cache& cache, std::span<const SubmissionPtr> submissions,
                                    double least_seconds, double near_share) {
  std::map<TestId, double> longest;
  for (const auto& submission : submissions) {
    for (auto rows =
             cache.for_reading().query(R"sql(
        SELECT test, duration, status = ?4 OR duration >= stated_limit * ?3 FROM run
        WHERE submission = ?1 AND (duration >= ?2 OR status = ?4 OR duration >= stated_limit * ?3))sql",
                                       submission->id, to_duration(least_seconds),
                                       near_share * microseconds_per_second, Status::timeout);
         rows.next();) {
      auto& seconds = longest[rows.get<TestId>(0)];
      seconds = std::max(seconds, *to_seconds(rows.get<std::int64_t>(1)));
      const bool is_near_limit = rows.get<bool>(2);
      if (is_near_limit) seconds = std::numeric_limits<double>::infinity();
    }
  }
  return longest;
}

std::set<TestId> draw_tests(Cache& cache, SubmissionId submission, int count) {
  constexpr double least_seconds = 2;  // shorter times are mostly noise
  std::set<TestId> tests;
  // The order is a hash of the id: scattered, but the same for every submission.
  auto rows = cache.for_reading().query(
      "SELECT test FROM run WHERE submission = ? AND status = ? AND duration >= ? "
      "ORDER BY test * 40503 % 65521 LIMIT ?",
      submission, Status::passed, to_duration(least_seconds), count);
  while (rows.next()) tests.insert(rows.get<TestId>(0));
  return tests;
}

std::vector<std::pair<TestId, std::string>> list_test_names(Cache& cache) {
  std::vector<std::pair<TestId, std::string>> tests;
  for (auto rows =
           cache.for_reading().query("SELECT id, text FROM name WHERE kind = ?", NameKind::test);
       rows.next();)
    tests.emplace_back(rows.get<TestId>(0), rows.get<std::string>(1));
  return tests;
}

std::optional<TestId> find_test(Cache& cache, const std::string& name) {
  const auto id = cache.for_reading().find_name(NameKind::test, name);
  if (!id) return std::nullopt;
  return static_cast<TestId>(*id);
}

const std::string& test_name(Cache& cache, TestId test) {
  return cache.for_reading().name(static_cast<std::int64_t>(test));
}

}  // namespace overrun
