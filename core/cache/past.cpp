#include "cache/past.hpp"

#include "cache/outputs.hpp"
#include "cache/rows.hpp"
#include "frameworks/frameworks.hpp"

namespace overrun {
namespace {

std::optional<StoredRun> load_run_without_cases(Database& database,
                                                const StoredSubmission& submission, TestId test) {
  auto rows = database.query(R"sql(
      SELECT status, duration, stated_limit, size >= 0, command, announced, filter, framework
      FROM run LEFT JOIN output USING (submission, test, occurrence)
      WHERE submission = ? AND test = ? AND occurrence = 0)sql",
                             submission.id, test);
  if (!rows.next()) return std::nullopt;
  StoredRun run{.key = {submission.id, test}, .submission = &submission};
  std::optional<std::int64_t> duration;
  bool has_output = false;
  std::string command;
  CaseLog log;
  rows.into(run.status, duration, run.stated_limit, has_output, command, log.announced, log.filter,
            log.framework);
  run.seconds = to_seconds(duration);
  if (has_output) {
    if (!log.filter) log.filter = filter_in_command(command, log.framework);
    run.details = std::make_shared<RunDetails>(RunDetails{std::move(command), std::move(log)});
  }
  return run;
}

}  // namespace

PastReader::PastReader(Cache& cache, const History& history) : cache_(cache) {
  for (const auto& submission : history.submissions) {
    auto& first = first_of_build_[submission->build];
    if (!first || submission->started < first->started) first = submission;
  }
}

const PastReader::Submissions& PastReader::submissions_before(const Series& series,
                                                              std::size_t count) {
  const auto site = series.pooled ? std::string() : series.site();
  auto& known = by_build_and_site_[{series.build(), site}];
  if (known) return known;
  auto& database = cache_.for_reading();
  const auto& first = *first_of_build_.at(series.build());
  std::vector<SubmissionPtr> submissions;
  for (auto rows = database.query(R"sql(
      SELECT * FROM submission INDEXED BY submission_by_build
      WHERE build = ? AND started < ? AND project = ? AND (? OR site = ?) AND pull_request = ''
      ORDER BY started DESC LIMIT ?)sql",
                                  database.find_name(NameKind::build, first.build), first.started,
                                  database.find_name(NameKind::project, first.project),
                                  series.pooled, database.find_name(NameKind::site, site), count);
       rows.next();) {
    submissions.push_back(std::make_shared<SubmissionRow>(submission_row(database, rows)));
  }
  known = std::make_shared<const std::vector<SubmissionPtr>>(std::move(submissions));
  return known;
}

void PastReader::fill_up(Series& series, std::size_t runs) {
  if (series.past_submissions || series.runs.size() >= runs) return;
  series.past_submissions = submissions_before(series, runs);
  if (series.past_submissions->empty()) return;
  auto& database = cache_.for_reading();
  const Snapshot snapshot(database);
  for (const auto& submission : *series.past_submissions) {
    if (series.past.size() + series.runs.size() == runs) break;
    if (auto run = load_run_without_cases(database, *submission, series.runs.back().key.test))
      series.past.push_back(std::move(*run));
  }
  std::ranges::reverse(series.past);
}

OlderRuns PastReader::under_other_filters(const Series& series, const std::string& filter,
                                          std::size_t count) {
  auto& database = cache_.for_reading();
  const auto& first = *first_of_build_.at(series.build());
  const auto test = series.runs.back().key.test;
  std::map<std::string, std::size_t> counts;
  OlderRuns older;
  for (auto rows =
           database.query(R"sql(
      SELECT id, ifnull(filter, '') FROM submission INDEXED BY submission_by_build
        CROSS JOIN output ON submission = id AND test = ? AND occurrence = 0
      WHERE build = ? AND started < ? AND project = ? AND pull_request = '' AND framework <> 0
      ORDER BY started DESC)sql",
                          test, database.find_name(NameKind::build, first.build), first.started,
                          database.find_name(NameKind::project, first.project));
       rows.next();) {
    const auto its_filter = rows.get<std::string>(1);
    if (its_filter == filter || ++counts[its_filter] > count) continue;
    const auto& submission = older.submissions.emplace_back(
        std::make_shared<SubmissionRow>(*load_submission(database, rows.get<SubmissionId>(0))));
    auto run = load_run_without_cases(database, *submission, test);
    if (!run) continue;
    run->details = std::make_shared<RunDetails>(load_case_details(database, run->key));
    older.runs.push_back(std::move(*run));
  }
  return older;
}

}  // namespace overrun
