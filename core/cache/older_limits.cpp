#include "cache/older_limits.hpp"

#include "cache/records.hpp"
#include "cache/rows.hpp"

namespace overrun {
namespace {

/// Enough to tell a limit from a run that was cut short.
constexpr int timeouts_kept = 3;

class OlderLimitReader {
 public:
  OlderLimitReader(Database& database, History& history)
      : database_(database),
        history_(history),
        project_(database.find_name(NameKind::project, history.project)) {
    for (const auto& submission : history.submissions) {
      const auto build = database.find_name(NameKind::build, submission->build).value_or(0);
      auto& first = first_starts_.try_emplace(build, submission->started).first->second;
      first = std::min(first, submission->started);
    }
  }

  void read_timeouts() {
    std::map<std::tuple<TestId, std::int64_t, std::int64_t>, int> kept;  // by test, build and site
    for (auto rows = database_.query(R"sql(
        SELECT test, build, site, started, id, duration
        FROM run INDEXED BY run_timeouts CROSS JOIN submission ON id = submission
        WHERE status = 3 AND duration > 0 AND project = ? AND day < ? AND pull_request = ''
        ORDER BY started DESC)sql",
                                     project_, history_.days.first);
         rows.next();) {
      const auto test = rows.get<TestId>(0);
      const auto build = rows.get<std::int64_t>(1);
      const auto first = first_starts_.find(build);
      if (first == first_starts_.end() || rows.get<Instant>(3) >= first->second) continue;
      if (++kept[{test, build, rows.get<std::int64_t>(2)}] > timeouts_kept) continue;
      add(test, rows.get<SubmissionId>(4), *to_seconds(rows.get<std::int64_t>(5)), true);
    }
  }

  /// A build whose logs go on stating limits needs no older ones.
  void read_statements() {
    for (const auto& [build, first_start] : first_starts_) {
      const auto newest =
          database_.value<SubmissionId>(R"sql(
          SELECT iif(started < ?3, id, NULL) FROM submission INDEXED BY submission_with_limits
          WHERE states_limits AND build = ?1 AND project = ?2 AND day <= ?4 AND pull_request = ''
          ORDER BY started DESC LIMIT 1)sql",
                                        build, project_, first_start, history_.days.last);
      if (!newest) continue;
      for (auto rows = database_.query("SELECT test, stated_limit FROM run WHERE submission = ? "
                                       "AND stated_limit NOT NULL AND occurrence = 0",
                                       *newest);
           rows.next();) {
        add(rows.get<TestId>(0), *newest, rows.get<double>(1), false);
      }
    }
  }

 private:
  void add(TestId test, SubmissionId id, double seconds, bool is_timeout) {
    auto& submission = submissions_[id];
    if (!submission) submission = std::make_shared<SubmissionRow>(*load_submission(database_, id));
    history_.older_limits[database_.name(static_cast<std::int64_t>(test))].push_back(
        {submission, seconds, is_timeout});
  }

  Database& database_;
  History& history_;
  std::optional<std::int64_t> project_;
  std::map<std::int64_t, Instant> first_starts_;  // by build
  std::map<SubmissionId, SubmissionPtr> submissions_;
};

}  // namespace

void load_older_limits(Cache& cache, History& history) {
  OlderLimitReader reader(cache.for_reading(), history);
  reader.read_timeouts();
  reader.read_statements();
  for (auto& [test, limits] : history.older_limits) {
    std::ranges::sort(limits, {}, [](const OlderLimit& limit) {
      return std::pair(limit.submission->started, limit.is_timeout);
    });
  }
  history.raised_limits = list_changes(cache);
  std::erase_if(history.raised_limits, [&](const SavedChange& change) {
    return change.project != history.project || change.action != Action::raise_limit;
  });
}

}  // namespace overrun
