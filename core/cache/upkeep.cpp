#include "cache/upkeep.hpp"
#include <fcntl.h>
#include <unistd.h>
#include "base/error.hpp"
#include "cache/database.hpp"
#include "cache/outputs.hpp"

namespace overrun {

CacheInfo describe_cache(Cache& cache) {
  CacheInfo info;
  auto rows = cache.for_reading().query(R"sql(
      SELECT user_version, journal_mode, page_count * page_size, (SELECT count(*) FROM submission),
        (SELECT count(*) FROM run), (SELECT count(data) FROM output), (SELECT total(length(data)) FROM output)
      FROM pragma_user_version, pragma_journal_mode, pragma_page_count, pragma_page_size)sql");
  rows.next();
  rows.into(info.format, info.journal, info.bytes, info.submissions, info.runs, info.outputs,
            info.output_bytes);
  return info;
}

Names check_cache(Cache& cache) {
  auto& database = cache.for_reading();
  const Snapshot snapshot(database);
  Names problems;
  for (auto rows = database.query("PRAGMA integrity_check(20)"); rows.next();) {
    if (const auto line = rows.get<std::string>(0); line != "ok")
      problems.push_back(one_line(line));
  }
  cache.refuse_if_changed();  // a change under our reading looks like damage
  if (!problems.empty()) return problems;
  if (const auto count =
          database.value<std::size_t>("SELECT count(*) FROM run WHERE submission NOT IN (SELECT id "
                                      "FROM submission) OR test NOT IN (SELECT id FROM name)");
      count > 0U)
    problems.push_back(counted(*count, "run") + " without a submission or a name");
  std::size_t damaged = 0;
  for (auto rows =
           database.query("SELECT submission, test, occurrence FROM output WHERE data NOT NULL");
       rows.next();) {
    try {
      load_output(cache, {rows.get<SubmissionId>(0), rows.get<TestId>(1), rows.get<int>(2)});
    } catch (const Error&) {
      ++damaged;
    }
  }
  cache.refuse_if_changed();
  if (damaged > 0) problems.push_back(counted(damaged, "damaged output"));
  return problems;
}

void copy_cache(Database& database, const Path& file) {
  const auto partial = std::filesystem::absolute(file).string() + ".tmp";
  std::error_code ignored;
  std::filesystem::remove(partial, ignored);
  try {
    database.run("VACUUM INTO ?", partial);
  } catch (const Error& error) {
    std::filesystem::remove(partial, ignored);
    throw Error("cannot write the copy {}: {}", file.string(), error.what());
  }
  // VACUUM INTO does not wait for the disk.
  const int descriptor = open(partial.c_str(), O_RDONLY | O_CLOEXEC);
  const bool durable = fsync(descriptor) == 0;
  close(descriptor);
  if (!durable) throw Error("cannot write the copy {}", file.string());
  std::filesystem::rename(partial, file);
}

void write_backup(Cache& cache, const Path& file) {
  for (const auto& taken : {file, Path(file.string() + ".tmp")}) {
    if (std::filesystem::exists(taken))
      throw Error("{} exists, and was left as it is", taken.string());
  }
  copy_cache(cache.for_reading(), file);
  try {
    cache.refuse_if_changed();
  } catch (const Error&) {
    std::filesystem::remove(file);
    throw;
  }
}

std::int64_t prune_outputs(Cache& cache, Day before) {
  auto& database = cache.for_writing();
  database.run(
      "UPDATE output SET data = NULL WHERE data NOT NULL AND submission IN (SELECT id FROM "
      "submission WHERE day < ?)",
      before);
  const auto count = database.value<std::int64_t>("SELECT changes()").value_or(0);
  try {
    if (count > 0) database.script("VACUUM");
  } catch (const Error& error) {
    throw Error("the outputs are dropped, but shrinking the file needs as much room again: {}",
                error.what());
  }
  return count;
}

}  // namespace overrun
