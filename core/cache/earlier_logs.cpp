#include "cache/earlier_logs.hpp"

#include <algorithm>

namespace overrun {
namespace {

/// A log is often dated by when it was saved. So many equal times are no chance on any day.
constexpr std::size_t times_that_outweigh_the_date = 3;
constexpr double least_telling_seconds = 0.1;
/// Of the logs that are nearest in time.
constexpr int most_logs_compared = 3;

std::size_t count_telling_times(const std::vector<Run>& runs) {
  return static_cast<std::size_t>(std::ranges::count_if(runs, [](const Run& run) {
    // A timeout takes the same time every night.
    return run.status != Status::timeout && run.seconds >= least_telling_seconds;
  }));
}

bool name_fits(const std::string& of_log, const std::string& of_report) {
  return of_log == local_project || of_report.empty() || of_log == of_report;
}

}  // namespace

std::optional<SubmissionId> find_earlier_log(Database& database, const Submission& report) {
  const auto slowest = std::ranges::max_element(report.runs, {}, &Run::seconds);
  if (slowest == report.runs.end() || !slowest->seconds) return std::nullopt;
  std::vector<SubmissionId> candidates;
  for (auto rows = database.query(
           "SELECT id FROM submission WHERE build IN (?, ?) AND origins = ? AND EXISTS "
           "(SELECT 1 FROM run WHERE submission = submission.id AND test = ? "
           "AND duration BETWEEN ? AND ?) ORDER BY abs(started - ?) LIMIT ?",
           database.find_name(NameKind::build, std::string(local_project)),
           // Whether undated files of one name are one execution has been decided already.
           database.find_name(NameKind::build, report.origin == Origin::ctest_file
                                                   ? report.build
                                                   : std::string(local_project)),
           origin_bit(Origin::undated_file), database.find_name(NameKind::test, slowest->test),
           to_duration(*slowest->seconds - printed_time_error),
           to_duration(*slowest->seconds + printed_time_error), report.started, most_logs_compared);
       rows.next();) {
    candidates.push_back(rows.get<SubmissionId>(0));
  }
  for (const auto id : candidates) {
    const auto log = *load_submission(database, id);
    if (!name_fits(log.site, report.site) || !name_fits(log.project, report.project)) continue;
    std::vector<Run> runs;
    for (auto& row : load_runs(database, id)) runs.push_back(std::move(row.run));
    // A night's log may end on the next day.
    const bool day_fits = DayRange{report.day, report.day + Days(1)}.contains(log.day);
    if ((day_fits || count_telling_times(runs) >= times_that_outweigh_the_date) &&
        times_can_tell_executions_apart(runs) && is_log_of(runs, log.extent, report.runs))
      return id;
  }
  return std::nullopt;
}

}  // namespace overrun
