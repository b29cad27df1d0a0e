#include "cache/store.hpp"

#include "cache/earlier_logs.hpp"
#include "cache/identity.hpp"
#include "cache/known_names.hpp"
#include "cache/outputs.hpp"
#include "cache/run_merge.hpp"

#include <algorithm>

namespace overrun {
namespace {

/// Moves a stored submission into another, once a third report has shown that they are one.
void merge_submission(Database& database, SubmissionId from, SubmissionId into) {
  std::vector<Run> runs;
  for (auto& [key, run] : load_runs(database, from)) {
    load_output_into(database, key, run);
    runs.push_back(std::move(run));
  }
  merge_runs(database, into, runs, {.ids_tell_runs_apart = true});
  std::vector<TestId> executables;
  for (auto rows = database.query("SELECT test FROM output WHERE submission = ? AND occurrence = 0 "
                                  "AND size >= 0 AND data IS NULL",
                                  from);
       rows.next();) {
    executables.push_back(rows.get<TestId>(0));
  }
  for (const auto test : executables)
    merge_cases(database, {into, test}, *load_case_details(database, {from, test}).log);
  database.run("UPDATE alias SET submission = ? WHERE submission = ?", into, from);
  for (const auto* sql :
       {"DELETE FROM case_result WHERE submission = ?", "DELETE FROM output WHERE submission = ?",
        "DELETE FROM run WHERE submission = ?", "DELETE FROM server_base WHERE submission = ?",
        "DELETE FROM submission WHERE id = ?"}) {
    database.run(sql, from);
  }
}

void insert_commits(Database& database, const std::string& project, const std::string& revision,
                    const std::vector<Commit>& commits) {
  for (const auto& commit : commits) {
    database.run("INSERT OR IGNORE INTO revision_commit VALUES (?,?,?,?,?)",
                 database.intern(NameKind::project, project), revision, commit.id, commit.author,
                 commit.message);
  }
}

}  // namespace

Stored store(Cache& cache, const Submission& submission) {
  auto& database = cache.for_writing();
  Transaction transaction(database);
  auto [row, aliases, matches] = identify(database, submission);
  // Without a revision, commits are filed under the last of them.
  if (row.revision.empty() && !submission.commits.empty())
    row.revision = submission.commits.back().id;
  // An Update.xml may have come before the Test.xml.
  const bool has_no_runs_yet = std::ranges::all_of(
      matches, [](const SubmissionRow& match) { return match.extent == Extent::none; });
  std::optional<SubmissionId> log;
  const bool is_named_file =
      submission.origin == Origin::ctest_file ||
      (submission.origin == Origin::undated_file && submission.build != local_project);
  if (is_named_file && has_no_runs_yet) log = find_earlier_log(database, submission);
  Stored stored{save_submission(database, row)};
  if (log) merge_submission(database, *log, stored.id);
  for (const auto& match : matches) {
    if (match.id != stored.id) merge_submission(database, match.id, stored.id);
  }
  for (const auto& alias : aliases)
    database.run("REPLACE INTO alias VALUES (?, ?)", alias, stored.id);
  stored.new_runs = merge_runs(
      database, stored.id, submission.runs,
      {.ids_tell_runs_apart = row.extent != Extent::complete, .read_cases = !submission.cases});
  if (submission.cases) {
    const auto test =
        static_cast<TestId>(database.intern(NameKind::test, submission.cases->executable));
    merge_cases(database, {stored.id, test}, submission.cases->log);
  }
  insert_commits(database, row.project, row.revision, submission.commits);
  for (const auto& statement : submission.statements)
    save_statement(database, {statement, row.build, row.started});
  transaction.commit();
  return stored;
}

void store_missing(Cache& cache, const std::vector<MissingBuild>& builds) {
  if (builds.empty()) return;
  auto& database = cache.for_writing();
  Transaction transaction(database);
  for (const auto& missing : builds) {
    database.run("INSERT OR IGNORE INTO missing_build VALUES (?,?,?,?,?)",
                 database.intern(NameKind::project, missing.project), missing.day,
                 database.intern(NameKind::build, missing.build),
                 database.intern(NameKind::site, missing.site), missing.group);
  }
  transaction.commit();
}

void store_statements(Cache& cache, const std::vector<DatedStatement>& statements) {
  if (statements.empty()) return;
  auto& database = cache.for_writing();
  Transaction transaction(database);
  for (const auto& statement : statements) save_statement(database, statement);
  transaction.commit();
}

void store_commits(Cache& cache, const std::string& project, const std::string& revision,
                   const std::vector<Commit>& commits) {
  auto& database = cache.for_writing();
  Transaction transaction(database);
  insert_commits(database, project, revision, commits);
  transaction.commit();
}

}  // namespace overrun
