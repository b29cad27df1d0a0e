#include "cache/query.hpp"

#include "cache/outputs.hpp"
#include "cache/rows.hpp"
#include "frameworks/frameworks.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <unordered_map>
#include <utility>

namespace overrun {
namespace {

std::string url_of(const SubmissionHeader& submission, std::optional<std::int64_t> test,
                   std::optional<std::int64_t> build) {
  if (submission.run_link.empty() || !test) return submission.url;
  return replace_all(replace_all(submission.run_link, "{test}", std::to_string(*test)), "{build}",
                     std::to_string(build.value_or(0)));
}

/// A testing day may begin before the day of its date does.
Day tomorrow() {
  return day_of(now()) + Days(1);
}

/// Retries come first, in their order, and then the verdicts.
std::pair<bool, int> attempt_order(const RunKey& key) {
  return {key.occurrence >= 0, std::abs(key.occurrence)};
}

/// The rows bring a submission's last retry first.
void put_retries_in_order(std::vector<StoredRun>& runs) {
  auto first = runs.begin();
  while ((first = std::find_if(first, runs.end(), std::mem_fn(&StoredRun::retried))) !=
         runs.end()) {
    const auto end = std::find_if(first, runs.end(), [&](const StoredRun& run) {
      return !run.retried() || run.submission != first->submission;
    });
    std::reverse(first, end);
    first = end;
  }
}

/// Sorts runs into tests and series, as they are read for one build and site after another.
class HistoryBuilder {
 public:
  explicit HistoryBuilder(Database& database) : database_(database) {}

  void read(const StoredSubmission& submission, Rows& rows) {
    while (rows.next()) {
      StoredRun run{.key = {submission.id}, .submission = &submission};
      std::optional<std::int64_t> duration;
      rows.into(run.key.test, run.key.occurrence, run.status, duration, run.stated_limit);
      run.seconds = to_seconds(duration);
      auto& test = tests_[run.key.test];
      if (test.open_runs.empty()) open_tests_.push_back(&test);
      test.open_runs.push_back(std::move(run));
    }
  }

  void finish_site() {
    for (auto* test : open_tests_) {
      auto& runs = test->open_runs;
      put_retries_in_order(runs);
      test->history.series.emplace_back().runs.assign(runs.begin(), runs.end());
      runs.clear();
    }
    open_tests_.clear();
  }

  std::vector<TestHistory> finish() {
    std::vector<TestHistory> tests;
    for (auto& [id, test] : tests_) {
      test.history.test = database_.name(static_cast<std::int64_t>(id));
      tests.push_back(std::move(test.history));
    }
    std::ranges::sort(tests, {}, &TestHistory::test);
    return tests;
  }

 private:
  struct Test {
    TestHistory history;
    std::vector<StoredRun> open_runs;  // at the site that is being read
  };

  Database& database_;
  std::unordered_map<TestId, Test> tests_;
  std::vector<Test*> open_tests_;
};

}  // namespace

Day Project::last_credible_day() const {
  return std::max(days.last, tomorrow());
}

std::vector<Project> list_projects(Cache& cache) {
  std::vector<Project> projects;
  for (auto rows = cache.for_reading().query(R"sql(
      SELECT text, (SELECT min(day) FROM submission WHERE project = name.id) AS first,
        coalesce((SELECT day FROM submission WHERE project = name.id AND day <= ?2
                    AND pull_request = '' AND runs > 0 ORDER BY day DESC LIMIT 1),
                 (SELECT day FROM submission WHERE project = name.id
                    AND pull_request = '' AND runs > 0 ORDER BY day DESC LIMIT 1),
                 (SELECT max(day) FROM submission WHERE project = name.id))
      FROM name WHERE kind = ?1 AND first NOT NULL ORDER BY text)sql",
                                             NameKind::project, tomorrow());
       rows.next();) {
    auto& project = projects.emplace_back();
    rows.into(project.name, project.days.first, project.days.last);
  }
  return projects;
}

std::vector<Day> list_nights(Cache& cache, const std::string& project, Day last, int count) {
  auto& database = cache.for_reading();
  std::vector<Day> nights;
  for (auto rows =
           database.query("SELECT DISTINCT day FROM submission WHERE project = ? AND day <= ? "
                          "AND pull_request = '' AND runs > 0 ORDER BY day DESC LIMIT ?",
                          database.find_name(NameKind::project, project), last, count);
       rows.next();) {
    nights.push_back(rows.get<Day>(0));
  }
  return nights;
}

std::vector<SubmissionPtr> list_submissions(Cache& cache, const std::string& project,
                                            DayRange days) {
  auto& database = cache.for_reading();
  std::vector<SubmissionPtr> submissions;
  for (auto rows =
           database.query("SELECT * FROM submission WHERE project = ? AND day BETWEEN ? AND ?",
                          database.find_name(NameKind::project, project), days.first, days.last);
       rows.next();) {
    submissions.push_back(std::make_shared<SubmissionRow>(submission_row(database, rows)));
  }
  std::ranges::sort(submissions, {}, [](const SubmissionPtr& s) {
    return std::tie(s->day, s->started, s->build, s->site, s->id);
  });
  return submissions;
}

std::vector<MissingBuild> list_missing(Cache& cache, const std::string& project, DayRange days) {
  auto& database = cache.for_reading();
  std::vector<MissingBuild> builds;
  for (auto rows =
           database.query(R"sql(
      SELECT site, build, build_group, day FROM missing_build m
      WHERE project = ? AND day BETWEEN ? AND ? AND NOT EXISTS (SELECT 1 FROM submission s
        WHERE (s.project, s.day, s.build, s.site) = (m.project, m.day, m.build, m.site)))sql",
                          database.find_name(NameKind::project, project), days.first, days.last);
       rows.next();) {
    builds.push_back({project, database.name(rows.get<std::int64_t>(0)),
                      database.name(rows.get<std::int64_t>(1)), rows.get<std::string>(2),
                      rows.get<Day>(3)});
  }
  return builds;
}

std::vector<Commit> list_commits(Cache& cache, const std::string& project,
                                 const std::string& revision) {
  auto& database = cache.for_reading();
  std::vector<Commit> commits;
  // CDash's index gives only the start of a revision.
  for (auto rows = database.query("SELECT DISTINCT id, author, message FROM revision_commit "
                                  "WHERE project = ?1 AND ?2 <> '' AND revision >= ?2 AND revision "
                                  "< ?2 || '~' ORDER BY id",
                                  database.find_name(NameKind::project, project), revision);
       rows.next();) {
    auto& commit = commits.emplace_back();
    rows.into(commit.id, commit.author, commit.message);
  }
  return commits;
}

std::vector<ListedRun> list_runs(Cache& cache, const StoredSubmission& submission, Status least) {
  std::vector<ListedRun> runs;
  for (auto& [key, run] : load_runs(cache.for_reading(), submission.id, least)) {
    auto url = url_of(submission, run.server_test, run.server_build);
    runs.push_back({key, std::move(run), std::move(url)});
  }
  std::ranges::sort(runs, {}, [](const ListedRun& listed) {
    return std::pair(std::string_view(listed.run.test), attempt_order(listed.key));
  });
  return runs;
}

std::vector<ListedLog> list_case_logs(Cache& cache, SubmissionId submission) {
  auto& database = cache.for_reading();
  std::vector<ListedLog> logs;
  for (auto rows =
           database.query("SELECT test, occurrence, text FROM output JOIN name ON name.id = test "
                          "WHERE submission = ? AND framework <> 0 ORDER BY text, occurrence >= 0, "
                          "abs(occurrence)",
                          submission);
       rows.next();) {
    const RunKey key{submission, rows.get<TestId>(0), rows.get<int>(1)};
    logs.push_back(
        {rows.get<std::string>(2), load_case_details(database, key).log.value_or(CaseLog{})});
  }
  return logs;
}

std::vector<TestHistory> load_tests(Cache& cache, const std::vector<SubmissionPtr>& submissions,
                                    const std::optional<Names>& tests) {
  auto& database = cache.for_reading();
  const Snapshot snapshot(database);
  HistoryBuilder builder(database);
  std::set<std::int64_t> ids;
  for (const auto& test : tests.value_or(Names{}))
    ids.insert(database.find_name(NameKind::test, test).value_or(0));
  const auto read = [&](const StoredSubmission& submission) {
    if (!tests) {
      auto rows = database.query(
          "SELECT test, occurrence, status, duration, stated_limit FROM run WHERE submission = ?",
          submission.id);
      builder.read(submission, rows);
    }
    for (const auto id : ids) {
      auto rows = database.query(
          "SELECT test, occurrence, status, duration, stated_limit FROM run WHERE submission = ? "
          "AND test = ?",
          submission.id, id);
      builder.read(submission, rows);
    }
  };
  std::map<std::pair<std::string_view, std::string_view>, std::vector<const StoredSubmission*>>
      by_place;
  for (const auto& submission : submissions)
    by_place[{submission->build, submission->site}].push_back(submission.get());
  for (const auto& [place, at_place] : by_place) {
    for (const auto* submission : at_place) read(*submission);
    builder.finish_site();
  }
  return builder.finish();
}

RunDetails load_details(Cache& cache, const RunKey& key) {
  return load_case_details(cache.for_reading(), key);
}

std::string load_link(Cache& cache, const StoredSubmission& submission, const RunKey& key) {
  if (submission.run_link.empty()) return submission.url;
  if (const auto server_run = load_server_run(cache, key)) return server_run->url;
  return submission.url;
}

std::optional<ServerRun> load_server_run(Cache& cache, const RunKey& key) {
  auto rows = cache.for_reading().query(R"sql(
      SELECT run_link, server_test + ifnull(test_base, 0), server_build + ifnull(build_base, 0)
      FROM run JOIN submission s ON s.id = submission LEFT JOIN server_base USING (submission)
      WHERE submission = ? AND test = ? AND occurrence = ? AND server_test NOT NULL AND run_link <> '')sql",
                                        key.submission, key.test, key.occurrence);
  if (!rows.next()) return std::nullopt;
  ServerRun run{key};
  SubmissionHeader header;
  rows.into(header.run_link, run.test, run.build);
  run.url = url_of(header, run.test, run.build);
  return run;
}

std::set<TestId> tests_with_exclusions(Cache& cache,
                                       const std::vector<SubmissionPtr>& submissions) {
  std::set<TestId> tests;
  for (const auto& submission : submissions) {
    // Any exclusion of gtest has a dash, which spares reading most rows.
    for (auto rows = cache.for_reading().query(
             "SELECT test, framework, filter, command FROM output "
             "WHERE submission = ? AND (instr(filter, '-') OR framework > ?)",
             submission->id, Framework::gtest);
         rows.next();) {
      const auto test = rows.get<TestId>(0);
      if (tests.contains(test)) continue;
      const auto framework = rows.get<Framework>(1);
      const auto command = rows.get<std::string>(3);
      auto filter = rows.get<std::optional<std::string>>(2);
      if (!filter) filter = filter_in_command(command, framework);
      if (filter && !read_filter(framework, command, *filter)->excluded().empty())
        tests.insert(test);
    }
  }
  return tests;
}

void load_all_details(Cache& cache, TestHistory& test) {
  const Snapshot snapshot(cache.for_reading());
  for (auto& series : test.series) {
    for (auto& run : series.runs)
      run.details = std::make_shared<RunDetails>(load_details(cache, run.key));
  }
}

}  // namespace overrun
