#include "cache/cache.hpp"

#include <array>

namespace overrun {
namespace {

// Days count from 1970-01-01, instants are epoch seconds, durations are microseconds. Enums have
// the values that core/model gives them. Integer columns that name something refer to `name`.
constexpr const char* format_1 = R"sql(
CREATE TABLE setting(key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE name(id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, text TEXT NOT NULL,
  UNIQUE(kind, text));

-- Ids follow arrival, not time. `origins` has a bit for each Origin that described the submission.
CREATE TABLE submission(id INTEGER PRIMARY KEY AUTOINCREMENT,
  project INTEGER NOT NULL, site INTEGER NOT NULL, build INTEGER NOT NULL, build_group TEXT NOT NULL,
  started INTEGER NOT NULL, ended INTEGER NOT NULL, day INTEGER NOT NULL,
  origins INTEGER NOT NULL, extent INTEGER NOT NULL, state INTEGER NOT NULL,
  has_parts INTEGER NOT NULL, stamp TEXT NOT NULL, revision TEXT NOT NULL, node TEXT NOT NULL,
  pull_request TEXT NOT NULL, base_build TEXT NOT NULL, url TEXT NOT NULL, run_link TEXT NOT NULL,
  note TEXT NOT NULL);
CREATE INDEX submission_by_day ON submission(project, day);
CREATE INDEX submission_by_build ON submission(build, started);

CREATE TABLE alias(alias TEXT PRIMARY KEY, submission INTEGER NOT NULL) WITHOUT ROWID;

-- A negative occurrence is an attempt that was retried. An index of all runs would double the file.
CREATE TABLE run(submission INTEGER NOT NULL, test INTEGER NOT NULL, occurrence INTEGER NOT NULL,
  status INTEGER NOT NULL, duration INTEGER, detail INTEGER, labels INTEGER, processors INTEGER,
  stated_limit REAL, server_test INTEGER, server_build INTEGER,
  PRIMARY KEY(submission, test, occurrence)) WITHOUT ROWID;

-- `data` is the raw output as a zstd frame. It is NULL, with `size` -1, if the server had none to
-- give, and NULL with `size` 0 for the cases of a gtest file, which belong to no run.
CREATE TABLE output(submission INTEGER NOT NULL, test INTEGER NOT NULL, occurrence INTEGER NOT NULL,
  size INTEGER NOT NULL, truncated INTEGER NOT NULL, framework INTEGER NOT NULL, announced INTEGER,
  filter TEXT, command TEXT NOT NULL, data BLOB,
  UNIQUE(submission, test, occurrence));

-- Read from `output` when that is stored.
CREATE TABLE case_result(submission INTEGER NOT NULL, test INTEGER NOT NULL,
  occurrence INTEGER NOT NULL, position INTEGER NOT NULL, name INTEGER NOT NULL,
  status INTEGER NOT NULL, duration INTEGER,
  PRIMARY KEY(submission, test, occurrence, position)) WITHOUT ROWID;

CREATE TABLE missing_build(project INTEGER NOT NULL, day INTEGER NOT NULL, build INTEGER NOT NULL,
  site INTEGER NOT NULL, build_group TEXT NOT NULL,
  PRIMARY KEY(project, day, build, site)) WITHOUT ROWID;

-- The commits that brought a project to a revision.
CREATE TABLE revision_commit(project INTEGER NOT NULL, revision TEXT NOT NULL, id TEXT NOT NULL,
  author TEXT NOT NULL, message TEXT NOT NULL,
  PRIMARY KEY(project, revision, id)) WITHOUT ROWID;

-- What was asked of a server. `settled` means that the answer was whole and can no longer change.
CREATE TABLE fetch(source TEXT NOT NULL, item TEXT NOT NULL, query TEXT NOT NULL,
  settled INTEGER NOT NULL, PRIMARY KEY(source, item, query)) WITHOUT ROWID;

CREATE TABLE source(name TEXT PRIMARY KEY, url TEXT NOT NULL, project TEXT NOT NULL,
  build_template TEXT NOT NULL, ca_file TEXT NOT NULL) WITHOUT ROWID;

-- Saved patches. Lists of cases have one name a line.
CREATE TABLE saved_change(project TEXT NOT NULL, build TEXT NOT NULL, test TEXT NOT NULL,
  newest_run INTEGER NOT NULL, action INTEGER NOT NULL, disable TEXT NOT NULL, enable TEXT NOT NULL,
  shards INTEGER NOT NULL, old_limit REAL NOT NULL, new_limit REAL NOT NULL,
  seconds REAL, low REAL, high REAL,
  PRIMARY KEY(project, build, test, newest_run)) WITHOUT ROWID;
)sql";

constexpr const char* format_2 = R"sql(
-- A link covers the failures that equal each of its first five columns that is not empty.
CREATE TABLE issue_link(project TEXT NOT NULL, signature TEXT NOT NULL, site TEXT NOT NULL,
  build TEXT NOT NULL, test TEXT NOT NULL, url TEXT NOT NULL, label TEXT NOT NULL,
  note TEXT NOT NULL, PRIMARY KEY(project, signature, site, build, test)) WITHOUT ROWID;

CREATE TABLE expected_build(project TEXT NOT NULL, site TEXT NOT NULL, build TEXT NOT NULL,
  build_group TEXT NOT NULL, PRIMARY KEY(project, site, build)) WITHOUT ROWID;

-- A run's `server_test` and `server_build` count from these, which makes them short. 0 without a row.
CREATE TABLE server_base(submission INTEGER PRIMARY KEY, test_base INTEGER NOT NULL,
  build_base INTEGER NOT NULL);

-- One variant of a stand-in kernel on one runner. Its times are seconds, and NULL unless verified.
CREATE TABLE replay(started INTEGER NOT NULL, project TEXT NOT NULL, build TEXT NOT NULL,
  test TEXT NOT NULL, test_case TEXT NOT NULL, runner TEXT NOT NULL, backend TEXT NOT NULL,
  device TEXT NOT NULL, mode TEXT NOT NULL, toolchain TEXT NOT NULL, kernel TEXT NOT NULL,
  sizes TEXT NOT NULL, cold INTEGER NOT NULL, variant TEXT NOT NULL, offset_type TEXT NOT NULL,
  baseline INTEGER NOT NULL, verified INTEGER NOT NULL, seconds REAL, low REAL, high REAL,
  samples INTEGER NOT NULL, bytes REAL NOT NULL, megahertz REAL, throttling TEXT NOT NULL,
  note TEXT NOT NULL);
)sql";

constexpr const char* format_3 = R"sql(
-- `parser` is the case_parser_version that read `data`. It is 0 for the older formats' outputs, and
-- NULL where the output is that of a single case and so is never read for cases.
ALTER TABLE output ADD COLUMN parser INTEGER DEFAULT 0;
ALTER TABLE output ADD COLUMN shard_number INTEGER;
ALTER TABLE output ADD COLUMN shard_count INTEGER;

-- Single cases' outputs come from gtest files, which are known by their cases without a run.
UPDATE output SET parser = NULL WHERE framework = 0 AND submission IN
  (SELECT submission FROM output WHERE size = 0 AND data IS NULL AND framework <> 0);

CREATE INDEX output_by_parser ON output(parser) WHERE data NOT NULL;

ALTER TABLE saved_change ADD COLUMN other_parts INTEGER NOT NULL DEFAULT 0;
ALTER TABLE saved_change ADD COLUMN build_option TEXT NOT NULL DEFAULT '';

-- The type parameter, where the framework prints that apart from the name.
ALTER TABLE case_result ADD COLUMN type INTEGER;

-- What the newest submission that says so states of a build, such as its compiler.
CREATE TABLE build_statement(build INTEGER NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL,
  started INTEGER NOT NULL, PRIMARY KEY(build, key)) WITHOUT ROWID;

-- Kept up to date with the submission's runs, so that finding a partial one takes no scan.
ALTER TABLE submission ADD COLUMN runs INTEGER NOT NULL DEFAULT 0;
ALTER TABLE submission ADD COLUMN states_limits INTEGER NOT NULL DEFAULT 0;
UPDATE submission SET (runs, states_limits) =
  (SELECT count(*), count(stated_limit) > 0 FROM run WHERE run.submission = submission.id);

-- Timeouts and logs of any age show a test's limit.
CREATE INDEX submission_with_limits ON submission(build, started) WHERE states_limits;
CREATE INDEX run_timeouts ON run(submission, duration) WHERE status = 3;

-- To find the submissions that an arriving one may be, among however many a day.
CREATE INDEX submission_by_length ON submission(build, ended - started);
CREATE INDEX submission_by_stamp ON submission(build, stamp);
CREATE INDEX submission_by_origins ON submission(build, day, origins, started);
-- 2 is the `origins` of what only Jenkins described, which has no projects.
CREATE INDEX project_by_build ON submission(build, project) WHERE origins <> 2;
)sql";

constexpr const char* format_4 = R"sql(
-- The newest result of `measure` for a test in a build folder. Its times are seconds.
CREATE TABLE measured_test(id INTEGER PRIMARY KEY, project TEXT NOT NULL, build TEXT NOT NULL,
  test TEXT NOT NULL, folder TEXT NOT NULL, started INTEGER NOT NULL, mode TEXT NOT NULL,
  gpu TEXT NOT NULL, program_stamp TEXT NOT NULL, UNIQUE(project, build, test, folder));

-- The last four columns are NULL for a case that was not traced.
CREATE TABLE measured_case(test INTEGER NOT NULL, position INTEGER NOT NULL, name TEXT NOT NULL,
  status INTEGER NOT NULL, seconds REAL, outside_seconds REAL NOT NULL, detail TEXT NOT NULL,
  limited_by INTEGER, has_gpu_times INTEGER, processes INTEGER, overhead REAL,
  PRIMARY KEY(test, position)) WITHOUT ROWID;

CREATE TABLE measured_activity(test INTEGER NOT NULL, case_position INTEGER NOT NULL,
  position INTEGER NOT NULL, kind INTEGER NOT NULL, name TEXT NOT NULL, calls INTEGER NOT NULL,
  seconds REAL NOT NULL, bytes REAL NOT NULL,
  PRIMARY KEY(test, case_position, position)) WITHOUT ROWID;

-- What older releases misread: CDash's mark for a local change, a test's own word "Timeout", and a
-- Jenkins parameter that says that a build is no pull request.
DELETE FROM revision_commit WHERE id = '-1';
UPDATE run SET status = 2 WHERE status = 3 AND server_test NOT NULL AND detail IN
  (SELECT id FROM name WHERE text GLOB '*Timeout*(*)' AND text NOT GLOB '*(Timeout)');
UPDATE submission SET pull_request = '', base_build = ''
  WHERE origins & 2 AND lower(pull_request) IN ('false', 'no', 'none', 'null', '0');
)sql";

}  // namespace

std::span<const char* const> cache_migrations() {
  static constexpr std::array steps{format_1, format_2, format_3, format_4};
  return steps;
}

}  // namespace overrun
