#include "cache/run_merge.hpp"

#include "cache/outputs.hpp"
#include "cache/run_matcher.hpp"

#include <algorithm>

namespace overrun {
namespace {

/// The zeros that end the time in microseconds: the more of them, the more it was rounded.
int trailing_zeros(std::optional<double> seconds) {
  constexpr int most_zeros = 7;  // also that of a time that is zero or unknown
  int zeros = 0;
  auto duration = to_duration(seconds).value_or(0);
  while (zeros < most_zeros && duration % 10 == 0) {
    duration /= 10;
    ++zeros;
  }
  return zeros;
}

/// Sources round differently; the one with more digits is the closer to the truth.
std::optional<double> more_precise(std::optional<double> a, std::optional<double> b) {
  if (trailing_zeros(a) < trailing_zeros(b)) return a;
  if (trailing_zeros(b) < trailing_zeros(a)) return b;
  return std::max(a, b);
}

Run merged(Run stored, const Run& run) {
  if (std::pair(run.status, run.detail) > std::pair(stored.status, stored.detail)) {
    stored.status = run.status;
    stored.detail = run.detail;
  }
  stored.seconds = more_precise(stored.seconds, run.seconds);
  if (stored.status == Status::skipped) stored.seconds.reset();
  stored.labels = std::max(stored.labels, run.labels);
  stored.processors = std::max(stored.processors, run.processors);
  stored.limit = std::max(stored.limit, run.limit);
  if (run.server_test) {
    stored.server_test = run.server_test;
    stored.server_build = run.server_build;
  }
  return stored;
}

/// Prefers a zero-padded name that another source gave to CDash's number.
TestId test_id(Database& database, const Run& run) {
  if (run.server_test && all_digits(run.test) && !database.find_name(NameKind::test, run.test)) {
    const auto padded = database.value<TestId>(
        "SELECT id FROM name WHERE kind = ? AND text GLOB '0*' AND ltrim(text, '0') = ?",
        NameKind::test, run.test);
    if (padded) return *padded;
  }
  return static_cast<TestId>(database.intern(NameKind::test, run.test));
}

/// Numbers one test's runs in a submission: verdicts from 0 up, retried attempts from -1 down.
class OccurrenceCounter {
 public:
  int next(const Run& run) {
    if (run.retried) return --last_retry_;
    return next_verdict_++;
  }

 private:
  int next_verdict_ = 0;
  int last_retry_ = 0;
};

}  // namespace

std::size_t merge_runs(Database& database, SubmissionId submission, const std::vector<Run>& runs,
                       RunMergeOptions options) {
  RunMatcher stored(load_namesakes(database, submission, runs));
  // The server's ids are sure, so they choose before any run is matched by its name and time.
  std::vector<const RunRow*> matches;
  for (const auto& run : runs) matches.push_back(stored.claim_by_ids(run));
  std::unordered_map<TestId, OccurrenceCounter> occurrences;
  for (const auto& row : stored.all()) occurrences[row.key.test].next(row.run);

  std::vector<KeyedRun> added;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const auto& run = runs[i];
    const auto* match = matches[i];
    if (match == nullptr) match = stored.claim_by_name(run, !options.ids_tell_runs_apart);
    if (match != nullptr) {
      const auto both = merged(match->run, run);
      save_runs(database, std::array{KeyedRun{match->key, &both}});
      merge_output(database, match->key, run, options.read_cases);
      continue;
    }
    const auto test = test_id(database, run);
    added.emplace_back(RunKey{submission, test, occurrences[test].next(run)}, &run);
  }
  std::ranges::sort(added);  // in key order the rows are appended, which fills the pages
  save_runs(database, added);
  for (const auto& [key, run] : added) merge_output(database, key, *run, options.read_cases);
  const bool states_limits =
      std::ranges::any_of(runs, [](const Run& run) { return run.limit.has_value(); });
  database.run(
      "UPDATE submission SET runs = runs + ?, states_limits = states_limits OR ? WHERE id = ?",
      added.size(), states_limits, submission);
  return added.size();
}

}  // namespace overrun
