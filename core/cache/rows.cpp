#include "cache/rows.hpp"

#include <bit>
#include <cmath>

namespace overrun {
namespace {

/// What a submission's stored server ids count from.
struct ServerBase {
  std::int64_t test = 0;
  std::int64_t build = 0;
};

ServerBase server_base(Database& database, SubmissionId submission) {
  ServerBase base;
  if (auto rows = database.query(
          "SELECT test_base, build_base FROM server_base WHERE submission = ?", submission);
      rows.next())
    rows.into(base.test, base.build);
  return base;
}

std::optional<std::int64_t> relative_id(std::optional<std::int64_t> id, std::int64_t base) {
  if (!id) return std::nullopt;
  return *id - base;
}

std::optional<std::int64_t> word_id(Database& database, const std::string& text) {
  if (text.empty()) return std::nullopt;
  return database.intern(NameKind::word, text);
}

/// Reads the rows of a `SELECT * FROM run`.
void read_runs(Database& database, Rows& rows, const ServerBase& base, std::vector<RunRow>& runs) {
  while (rows.next()) {
    auto& [key, run] = runs.emplace_back();
    std::optional<std::int64_t> duration;
    std::optional<std::int64_t> detail;
    std::optional<std::int64_t> labels;
    rows.into(key.submission, key.test, key.occurrence, run.status, duration, detail, labels,
              run.processors, run.limit, run.server_test, run.server_build);
    run.test = database.name(static_cast<std::int64_t>(key.test));
    run.seconds = to_seconds(duration);
    run.retried = key.occurrence < 0;
    if (run.server_test) *run.server_test += base.test;
    if (run.server_build) *run.server_build += base.build;
    if (detail) run.detail = database.name(*detail);
    if (labels) run.labels = database.name(*labels);
  }
}

std::string sql_to_save_runs(std::size_t count) {
  return "REPLACE INTO run VALUES " + join(Names(count, "(?,?,?,?,?,?,?,?,?,?,?)"), ",");
}

}  // namespace

std::optional<std::int64_t> to_duration(std::optional<double> seconds) {
  if (!seconds) return std::nullopt;
  return std::llround(*seconds * microseconds_per_second);
}

std::optional<double> to_seconds(std::optional<std::int64_t> duration) {
  if (!duration) return std::nullopt;
  return static_cast<double>(*duration) / microseconds_per_second;
}

SubmissionRow submission_row(Database& database, const Rows& rows) {
  SubmissionRow row;
  std::int64_t project = 0;
  std::int64_t site = 0;
  std::int64_t build = 0;
  rows.into(row.id, project, site, build, row.group, row.started, row.ended, row.day, row.origins,
            row.extent, row.state, row.has_parts, row.stamp, row.revision, row.node,
            row.pull_request, row.base_build, row.url, row.run_link, row.note, row.run_count);
  row.project = database.name(project);
  row.site = database.name(site);
  row.build = database.name(build);
  row.origin = static_cast<Origin>(std::bit_width(row.origins) - 1);
  return row;
}

std::optional<SubmissionRow> load_submission(Database& database, SubmissionId id) {
  auto rows = database.query("SELECT * FROM submission WHERE id = ?", id);
  if (!rows.next()) return std::nullopt;
  return submission_row(database, rows);
}

SubmissionId save_submission(Database& database, const SubmissionRow& row) {
  database.run(
      "REPLACE INTO submission VALUES (nullif(?, 0),?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?, "
      "ifnull((SELECT runs FROM submission WHERE id = ?1), 0), "
      "ifnull((SELECT states_limits FROM submission WHERE id = ?1), 0))",
      row.id, database.intern(NameKind::project, row.project),
      database.intern(NameKind::site, row.site), database.intern(NameKind::build, row.build),
      row.group, row.started, row.ended, row.day, row.origins, row.extent, row.state, row.has_parts,
      row.stamp, row.revision, row.node, row.pull_request, row.base_build, row.url, row.run_link,
      row.note);
  return SubmissionId{database.last_id()};
}

std::vector<RunRow> load_runs(Database& database, SubmissionId submission, Status least) {
  std::vector<RunRow> runs;
  const auto base = server_base(database, submission);
  auto rows =
      database.query("SELECT * FROM run WHERE submission = ? AND status >= ?", submission, least);
  read_runs(database, rows, base, runs);
  return runs;
}

std::vector<RunRow> load_namesakes(Database& database, SubmissionId submission,
                                   const std::vector<Run>& runs) {
  const auto stored =
      database.value<std::size_t>("SELECT runs FROM submission WHERE id = ?", submission);
  // A name of digits may be stored with zeros in front.
  const auto is_number = [](const Run& run) { return all_digits(run.test); };
  if (stored <= 2 * runs.size() || std::ranges::any_of(runs, is_number))
    return load_runs(database, submission);
  std::set<std::int64_t> tests;
  for (const auto& run : runs) {
    if (const auto test = database.find_name(NameKind::test, run.test)) tests.insert(*test);
  }
  std::vector<RunRow> namesakes;
  const auto base = server_base(database, submission);
  for (const auto test : tests) {
    auto rows =
        database.query("SELECT * FROM run WHERE submission = ? AND test = ?", submission, test);
    read_runs(database, rows, base, namesakes);
  }
  return namesakes;
}

void save_runs(Database& database, std::span<const KeyedRun> runs) {
  if (runs.empty()) return;
  const auto& [first_key, first] = runs.front();
  if (first->server_test) {
    database.run(
        "INSERT OR IGNORE INTO server_base SELECT ?1, ?2, ?3 "
        "WHERE NOT EXISTS (SELECT 1 FROM run WHERE submission = ?1)",
        first_key.submission, first->server_test, first->server_build.value_or(0));
  }
  const auto base = server_base(database, first_key.submission);
  const auto columns = [&](const KeyedRun& keyed) {
    const auto& [key, run] = keyed;
    return std::tuple(
        key.submission, key.test, key.occurrence, run->status, to_duration(run->seconds),
        word_id(database, run->detail), word_id(database, run->labels), run->processors, run->limit,
        relative_id(run->server_test, base.test), relative_id(run->server_build, base.build));
  };
  // One statement for many rows spares SQLite opening and positioning its cursor for each.
  constexpr std::size_t batch = 50;
  static const auto sql_for_batch = sql_to_save_runs(batch);
  static const auto sql_for_one = sql_to_save_runs(1);
  for (; runs.size() >= batch; runs = runs.subspan(batch))
    database.run_for_all(sql_for_batch.c_str(), runs.first(batch), columns);
  for (; !runs.empty(); runs = runs.subspan(1))
    database.run_for_all(sql_for_one.c_str(), runs.first(1), columns);
}

}  // namespace overrun
