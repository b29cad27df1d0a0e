#include "cache/measured_tests.hpp"

#include "cache/database.hpp"

namespace overrun {
namespace {

void delete_measured_test(Database& database, const MeasuredTest& test) {
  const auto id = database.value<std::int64_t>(
      "SELECT id FROM measured_test WHERE project = ? AND build = ? AND test = ? AND folder = ?",
      test.project, test.build, test.test, test.folder);
  if (!id) return;
  database.run("DELETE FROM measured_activity WHERE test = ?", *id);
  database.run("DELETE FROM measured_case WHERE test = ?", *id);
  database.run("DELETE FROM measured_test WHERE id = ?", *id);
}

void store_breakdown(Database& database, std::int64_t test, int position,
                     const Breakdown& breakdown) {
  database.run(
      "UPDATE measured_case SET (limited_by, has_gpu_times, processes, overhead) = (?,?,?,?) "
      "WHERE test = ? AND position = ?",
      breakdown.limited_by, breakdown.has_gpu_times, breakdown.processes, breakdown.overhead, test,
      position);
  int rank = 0;
  for (const auto& activity : breakdown.activities) {
    database.run("INSERT INTO measured_activity VALUES (?,?,?,?,?,?,?,?)", test, position, rank++,
                 activity.kind, activity.name, activity.calls, activity.seconds, activity.bytes);
  }
}

void load_measured_cases(Database& database, std::int64_t id, MeasuredTest& test) {
  for (auto rows = database.query(
           "SELECT name, status, seconds, outside_seconds, detail FROM measured_case WHERE "
           "test = ? ORDER BY position",
           id);
       rows.next();) {
    auto& measured = test.cases.emplace_back();
    rows.into(measured.name, measured.status, measured.seconds, measured.outside_seconds,
              measured.detail);
  }
}

void load_breakdowns(Database& database, std::int64_t id, MeasuredTest& test) {
  std::size_t position = 0;
  for (auto rows = database.query(
           "SELECT position, limited_by, has_gpu_times, processes, overhead FROM measured_case "
           "WHERE test = ? AND limited_by NOT NULL",
           id);
       rows.next();) {
    Breakdown breakdown;
    rows.into(position, breakdown.limited_by, breakdown.has_gpu_times, breakdown.processes,
              breakdown.overhead);
    test.cases.at(position).breakdown = breakdown;
  }
  for (auto rows = database.query(
           "SELECT case_position, kind, name, calls, seconds, bytes FROM measured_activity "
           "WHERE test = ? ORDER BY case_position, position",
           id);
       rows.next();) {
    Activity activity;
    rows.into(position, activity.kind, activity.name, activity.calls, activity.seconds,
              activity.bytes);
    test.cases.at(position).breakdown.value().activities.push_back(activity);
  }
}

}  // namespace

void store_measured_test(Cache& cache, const MeasuredTest& test) {
  auto& database = cache.for_writing();
  Transaction transaction(database);
  delete_measured_test(database, test);
  database.run("INSERT INTO measured_test VALUES (NULL,?,?,?,?,?,?,?,?)", test.project, test.build,
               test.test, test.folder, test.started, test.mode, test.gpu, test.program_stamp);
  const auto id = database.last_id();
  int position = 0;
  for (const auto& measured : test.cases) {
    database.run("INSERT INTO measured_case VALUES (?,?,?,?,?,?,?,NULL,NULL,NULL,NULL)", id,
                 position, measured.name, measured.status, measured.seconds,
                 measured.outside_seconds, measured.detail);
    if (measured.breakdown) store_breakdown(database, id, position, *measured.breakdown);
    ++position;
  }
  transaction.commit();
}

void forget_measured_test(Cache& cache, const MeasuredTest& test) {
  auto& database = cache.for_writing();
  Transaction transaction(database);
  delete_measured_test(database, test);
  transaction.commit();
}

std::vector<MeasuredTest> list_measured_tests(Cache& cache, const std::string& test_glob,
                                              WithTraces with_traces) {
  auto& database = cache.for_reading();
  const Snapshot snapshot(database);
  std::vector<MeasuredTest> tests;
  for (auto rows = database.query("SELECT * FROM measured_test ORDER BY started DESC, id DESC");
       rows.next();) {
    std::int64_t id = 0;
    MeasuredTest test;
    rows.into(id, test.project, test.build, test.test, test.folder, test.started, test.mode,
              test.gpu, test.program_stamp);
    if (!glob_matches(test_glob, test.test)) continue;
    load_measured_cases(database, id, test);
    if (with_traces == WithTraces::yes) load_breakdowns(database, id, test);
    tests.push_back(std::move(test));
  }
  return tests;
}

}  // namespace overrun
