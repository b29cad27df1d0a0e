#pragma once

#include "cache/database.hpp"
#include "model/history.hpp"

#include <span>

// How the model's values map to rows. For the files of this folder only.
namespace overrun {

/// The cache stores times as whole microseconds, which it calls durations.
inline constexpr double microseconds_per_second = 1e6;
std::optional<std::int64_t> to_duration(std::optional<double> seconds);
std::optional<double> to_seconds(std::optional<std::int64_t> duration);

/// A submission, with a bit for each Origin that has described it.
struct SubmissionRow : StoredSubmission {
  unsigned origins = 0;
};
inline unsigned origin_bit(Origin origin) {
  return 1U << static_cast<unsigned>(origin);
}

/// Reads the current row of a `SELECT * FROM submission`.
SubmissionRow submission_row(Database& database, const Rows& rows);
std::optional<SubmissionRow> load_submission(Database& database, SubmissionId id);
/// Inserts the row if its id is 0.
SubmissionId save_submission(Database& database, const SubmissionRow& row);

struct RunRow {
  RunKey key;
  Run run;  // without command and output
};
std::vector<RunRow> load_runs(Database& database, SubmissionId submission,
                              Status least = Status::passed);
/// At least the runs whose test is among those of `runs`.
std::vector<RunRow> load_namesakes(Database& database, SubmissionId submission,
                                   const std::vector<Run>& runs);
using KeyedRun = std::pair<RunKey, const Run*>;
/// The runs belong to one submission.
void save_runs(Database& database, std::span<const KeyedRun> runs);

}  // namespace overrun
