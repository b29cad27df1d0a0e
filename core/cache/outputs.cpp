#include "cache/outputs.hpp"

#include "base/error.hpp"
#include "base/input_limits.hpp"
#include "cache/rows.hpp"
#include "frameworks/frameworks.hpp"

#include <zstd.h>

#include <algorithm>
#include <set>

namespace overrun {
namespace {

constexpr std::int64_t size_if_server_has_none = -1;

std::string compress(std::string_view text) {
  thread_local const std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> context(
      ZSTD_createCCtx(), ZSTD_freeCCtx);
  std::string frame(ZSTD_compressBound(text.size()), '\0');
  const auto size = ZSTD_compressCCtx(context.get(), frame.data(), frame.size(), text.data(),
                                      text.size(), ZSTD_CLEVEL_DEFAULT);
  if (ZSTD_isError(size) != 0)
    throw Error("cannot compress an output: {}", ZSTD_getErrorName(size));
  frame.resize(size);
  return frame;
}

/// Empty if the frame is damaged.
std::optional<std::string> decompress(std::string_view frame) {
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > input_limits::file_bytes) return std::nullopt;
  std::string text(size, '\0');
  if (ZSTD_decompress(text.data(), text.size(), frame.data(), frame.size()) != size)
    return std::nullopt;
  return text;
}

/// A row of the table `output`, with its cases.
struct OutputRow {
  std::int64_t size = 0;
  std::string command;
  std::optional<Blob> compressed_text;
  CaseLog log;
  std::optional<int> parser_version;  // empty if the log does not come from the text
};

void save_case(Database& database, const RunKey& key, int position, const CaseResult& result) {
  std::optional<std::int64_t> type;
  if (!result.type.empty()) type = database.intern(NameKind::word, result.type);
  database.run("INSERT INTO case_result VALUES (?,?,?,?,?,?,?,?)", key.submission, key.test,
               key.occurrence, position, database.intern(NameKind::test_case, result.name),
               result.status, to_duration(result.seconds), type);
}

std::set<std::int64_t> stored_case_names(Database& database, const RunKey& key) {
  std::set<std::int64_t> names;
  for (auto rows = database.query(
           "SELECT name FROM case_result WHERE submission = ? AND test = ? AND occurrence = ?",
           key.submission, key.test, key.occurrence);
       rows.next();) {
    names.insert(rows.get<std::int64_t>(0));
  }
  return names;
}

void save_output(Database& database, const RunKey& key, const OutputRow& row) {
  const auto& log = row.log;
  std::optional<int> shard_number;
  std::optional<int> shard_count;
  if (log.shard) {
    shard_number = log.shard->number;
    shard_count = log.shard->count;
  }
  database.run("REPLACE INTO output VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?)", key.submission, key.test,
               key.occurrence, row.size, log.truncated, log.framework, log.announced, log.filter,
               row.command, row.compressed_text, row.parser_version, shard_number, shard_count);
  database.run("DELETE FROM case_result WHERE submission = ? AND test = ? AND occurrence = ?",
               key.submission, key.test, key.occurrence);
  int position = 0;
  for (const auto& result : log.cases) save_case(database, key, position++, result);
}

/// False if no output is outdated.
bool reread_one_output(Database& database) {
  RunKey key;
  std::string command;
  std::string frame;
  {
    auto rows = database.query(
        "SELECT submission, test, occurrence, command, data FROM output "
        "WHERE data NOT NULL AND parser < ? LIMIT 1",
        case_parser_version);
    if (!rows.next()) return false;
    rows.into(key.submission, key.test, key.occurrence, command, frame);
  }
  if (const auto text = decompress(frame)) {
    save_output(
        database, key,
        {std::ssize(*text), command, Blob{frame}, read_case_log(*text), case_parser_version});
  } else {
    database.run(
        "UPDATE output SET parser = ? WHERE submission = ? AND test = ? AND occurrence = ?",
        case_parser_version, key.submission, key.test, key.occurrence);
  }
  return true;
}

struct StoredOutput {
  std::int64_t size = 0;
  bool truncated = false;
  std::string command;
};

std::optional<StoredOutput> stored_output(Database& database, const RunKey& key) {
  auto rows = database.query(
      // Pruned text counts as empty, so that importing it again brings it back.
      "SELECT iif(data IS NULL, min(size, 0), size), truncated, command FROM output "
      "WHERE submission = ? AND test = ? AND occurrence = ?",
      key.submission, key.test, key.occurrence);
  if (!rows.next()) return std::nullopt;
  StoredOutput stored;
  rows.into(stored.size, stored.truncated, stored.command);
  return stored;
}

}  // namespace

void merge_output(Database& database, const RunKey& key, const Run& run, bool read_cases) {
  if (!run.output) return;
  const auto stored = stored_output(database, key);
  auto command = run.command;
  if (stored) command = std::max(command, stored->command);  // the same in any order of arrival
  const auto fullness = [](std::int64_t size, bool truncated) {
    return std::pair(size > 0 && !truncated, size);
  };
  const auto size = std::ssize(*run.output);
  if (stored &&
      fullness(size, is_truncated(*run.output)) <= fullness(stored->size, stored->truncated)) {
    if (command == stored->command) return;
    database.run(
        "UPDATE output SET command = ? WHERE submission = ? AND test = ? AND occurrence = ?",
        command, key.submission, key.test, key.occurrence);
    return;
  }
  const auto frame = compress(*run.output);
  OutputRow row{.size = size, .command = command, .compressed_text = Blob{frame}};
  if (read_cases) {
    row.log = read_case_log(*run.output);
    row.parser_version = case_parser_version;
  }
  save_output(database, key, row);
}

void merge_cases(Database& database, const RunKey& key, const CaseLog& log) {
  const auto stored = stored_output(database, key);
  if (!stored || stored->size == size_if_server_has_none)
    return save_output(database, key, {.log = log});
  // Several executables can bear one name: gtest calls every report test_detail.xml.
  const auto id_of = [&](const CaseResult& result) {
    return database.find_name(NameKind::test_case, result.name).value_or(0);
  };
  std::set<std::int64_t> names;
  if (std::ranges::any_of(log.cases, id_of)) names = stored_case_names(database, key);
  auto position = database
                      .value<int>(
                          "SELECT max(position) FROM case_result WHERE submission = ? AND test = ? "
                          "AND occurrence = ?",
                          key.submission, key.test, key.occurrence)
                      .value_or(-1);
  for (const auto& result : log.cases) {
    if (!names.contains(id_of(result))) save_case(database, key, ++position, result);
  }
}

void load_output_into(Database& database, const RunKey& key, Run& run) {
  auto rows = database.query(
      "SELECT command, data FROM output WHERE submission = ? AND test = ? AND occurrence = ? AND "
      "data NOT NULL",
      key.submission, key.test, key.occurrence);
  if (!rows.next()) return;
  run.command = rows.get<std::string>(0);
  run.output = decompress(rows.get<std::string>(1));
  if (!run.output) throw Error("a stored output is damaged");
}

bool has_outdated_cases(Database& database) {
  return database
      .value<int>("SELECT 1 FROM output WHERE data NOT NULL AND parser < ? LIMIT 1",
                  case_parser_version)
      .has_value();
}

void reread_outdated_cases(Database& database) {
  // Short transactions keep the journal small, and a kill loses little work.
  constexpr int outputs_per_transaction = 500;
  while (has_outdated_cases(database)) {
    Transaction transaction(database);
    for (int count = 0; count < outputs_per_transaction; ++count) {
      if (!reread_one_output(database)) break;
    }
    transaction.commit();
  }
}

RunDetails load_case_details(Database& database, const RunKey& key) {
  RunDetails details;
  auto output = database.query(
      "SELECT command, truncated, framework, announced, filter, shard_number, shard_count FROM "
      "output "
      "WHERE submission = ? AND test = ? AND occurrence = ? AND size >= 0",
      key.submission, key.test, key.occurrence);
  if (!output.next()) return details;
  auto& log = details.log.emplace();
  std::optional<int> shard_number;
  int shard_count = 0;
  output.into(details.command, log.truncated, log.framework, log.announced, log.filter,
              shard_number, shard_count);
  if (shard_number) log.shard = Shard{*shard_number, shard_count};
  if (const auto* framework = framework_with(log.framework); framework != nullptr && !log.shard)
    log.shard = framework->shard_in(details.command);
  if (!log.filter) log.filter = filter_in_command(details.command, log.framework);
  for (auto rows =
           database.query("SELECT name, status, duration, type FROM case_result "
                          "WHERE submission = ? AND test = ? AND occurrence = ? ORDER BY position",
                          key.submission, key.test, key.occurrence);
       rows.next();) {
    log.cases.push_back({database.name(rows.get<std::int64_t>(0)), rows.get<CaseStatus>(1),
                         to_seconds(rows.get<std::optional<std::int64_t>>(2))});
    if (const auto type = rows.get<std::optional<std::int64_t>>(3))
      log.cases.back().type = database.name(*type);
  }
  return details;
}

void store_output(Cache& cache, const RunKey& key, const Run& fetched) {
  auto& database = cache.for_writing();
  Transaction transaction(database);
  if (fetched.output) {
    merge_output(database, key, fetched, true);
  } else if (!stored_output(database, key)) {
    save_output(database, key, {.size = size_if_server_has_none, .command = fetched.command});
  }
  database.run(
      "UPDATE run SET processors = coalesce(processors, ?) WHERE submission = ? AND test = ? AND "
      "occurrence = ?",
      fetched.processors, key.submission, key.test, key.occurrence);
  transaction.commit();
}

bool output_was_fetched(Cache& cache, const RunKey& key) {
  return stored_output(cache.for_reading(), key).has_value();
}

std::optional<std::string> load_output(Cache& cache, const RunKey& key) {
  Run run;
  load_output_into(cache.for_reading(), key, run);
  return std::move(run.output);
}

}  // namespace overrun
