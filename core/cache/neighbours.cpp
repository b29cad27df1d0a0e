#include "cache/neighbours.hpp"

#include <set>

namespace overrun {
namespace {

/// However sources date an execution, they differ by no more.
constexpr Days farthest_neighbour{2};
/// An undated file is held against so many others that start before it, and so many after. Of the
/// rest, one of its runs picks those that are worth it.
constexpr int undated_neighbours = 12;

class NeighbourSearch {
 public:
  NeighbourSearch(Database& database, const SubmissionRow& row, const std::vector<Run>& runs)
      : database_(database),
        row_(row),
        runs_(runs),
        build_(database.find_name(NameKind::build, row.build)) {}

  std::set<SubmissionId> find() {
    add_overlapping();
    if (!row_.stamp.empty())
      add("SELECT id FROM submission WHERE build = ? AND stamp = ?", row_.stamp);
    const unsigned all_origins = origin_bit(Origin::cdash_index) * 2 - 1;
    for (unsigned origins = 1; origins <= all_origins; ++origins) add_of_same_day(origins);
    return std::move(ids_);
  }

 private:
  template <typename... Args>
  void add(const char* sql, const Args&... args) {
    for (auto rows = database_.query(sql, build_, args...); rows.next();)
      ids_.insert(rows.template get<SubmissionId>(0));
  }

  void add_overlapping() {
    const auto longest = database_.value<std::int64_t>(
        "SELECT ended - started FROM submission WHERE build = ? "
        "ORDER BY ended - started DESC LIMIT 1",
        build_);
    const auto reach = std::clamp<Seconds>(Seconds(longest.value_or(0)), {}, farthest_neighbour);
    add("SELECT id FROM submission WHERE build = ?1 AND started BETWEEN ?2 - ?4 AND ?3 "
        "AND max(started, ended) >= ?2",
        row_.started, std::max(row_.started, row_.ended), reach.count());
  }

  /// Where a start is guessed or an end unknown, only the results tell.
  void add_of_same_day(unsigned origins) {
    const bool is_undated = row_.origin == Origin::undated_file;
    const bool are_undated = origins == origin_bit(Origin::undated_file);
    if (is_undated && are_undated) {
      add_nearest_undated();
      add_undated_by_result();
      return;
    }
    const bool one_lacks_its_end = ((origins ^ row_.origins) & origin_bit(Origin::cdash_rows)) != 0;
    if (is_undated || are_undated || (one_lacks_its_end && (origins & row_.origins) == 0))
      add("SELECT id FROM submission WHERE build = ? AND day = ? AND origins = ?", row_.day,
          origins);
  }

  void add_nearest_undated() {
    for (const auto* sql : {"SELECT id FROM submission WHERE build = ? AND day = ? AND origins = ? "
                            "AND started <= ? AND site = ? ORDER BY started DESC LIMIT ?",
                            "SELECT id FROM submission WHERE build = ? AND day = ? AND origins = ? "
                            "AND started > ? AND site = ? ORDER BY started LIMIT ?"}) {
      add(sql, row_.day, row_.origins, row_.started, database_.find_name(NameKind::site, row_.site),
          undated_neighbours);
    }
  }

  /// Those in which the slowest run took as long, and the nearest that still lacks its test.
  void add_undated_by_result() {
    const Run* slowest = nullptr;
    for (const auto& run : runs_) {
      if (is_timed_verdict(run) && (slowest == nullptr || run.seconds > slowest->seconds))
        slowest = &run;
    }
    if (slowest == nullptr) return;
    const auto site = database_.find_name(NameKind::site, row_.site);
    const auto test = database_.find_name(NameKind::test, slowest->test);
    add("SELECT id FROM submission WHERE build = ? AND day = ? AND origins = ? AND site = ? "
        "AND EXISTS (SELECT 1 FROM run WHERE submission = submission.id AND test = ? "
        "AND duration BETWEEN ? AND ?)",
        row_.day, row_.origins, site, test, to_duration(*slowest->seconds - printed_time_error),
        to_duration(*slowest->seconds + printed_time_error));
    add("SELECT id FROM submission WHERE build = ? AND day = ? AND origins = ? AND site = ? "
        "AND NOT EXISTS (SELECT 1 FROM run WHERE submission = submission.id AND test = ?) "
        "ORDER BY abs(started - ?) LIMIT 1",
        row_.day, row_.origins, site, test, row_.started);
  }

  Database& database_;
  const SubmissionRow& row_;
  const std::vector<Run>& runs_;
  std::optional<std::int64_t> build_;
  std::set<SubmissionId> ids_;
};

}  // namespace

std::vector<SubmissionRow> find_neighbours(Database& database, const SubmissionRow& row,
                                           const std::vector<Run>& runs) {
  const auto distance = [&](const SubmissionRow& other) {
    return std::chrono::abs(other.started - row.started);
  };
  std::vector<SubmissionRow> found;
  for (const auto id : NeighbourSearch(database, row, runs).find()) {
    auto stored = load_submission(database, id);
    if (stored && distance(*stored) <= farthest_neighbour) found.push_back(std::move(*stored));
  }
  std::ranges::sort(found, {}, [&](const SubmissionRow& other) {
    return std::tuple(other.site != row.site, distance(other), other.started, other.id);
  });
  return found;
}

Instant first_free_start(Database& database, const SubmissionRow& row) {
  auto start = row.started;
  auto rows = database.query(
      "SELECT started FROM submission INDEXED BY submission_by_build "
      "WHERE build = ? AND started >= ? AND site = ? ORDER BY started",
      database.find_name(NameKind::build, row.build), start,
      database.find_name(NameKind::site, row.site));
  while (rows.next() && rows.get<Instant>(0) <= start) start = rows.get<Instant>(0) + Seconds(1);
  return start;
}

}  // namespace overrun
