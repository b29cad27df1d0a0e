#include "cache/database.hpp"

#include "base/error.hpp"

#include <sqlite3.h>

#include <SQLiteCpp/Backup.h>
#include <unistd.h>

namespace overrun {

bool Rows::next() {
  const int status = sqlite3_step(statement_);
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_.fail();
  return status == SQLITE_ROW;
}

Database::Database(const Path& path, Locking locking) : path_(path) {
  constexpr int busy_milliseconds = 60'000;
  try {
    if (locking == Locking::none) {
      std::string uri = "file://";
      for (const char c : std::filesystem::absolute(path).string())
        uri += c == '/' ? "/" : fmt::format("%{:02X}", static_cast<unsigned char>(c));
      connection_ = std::make_unique<SQLite::Database>(
          uri + "?immutable=1", SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX);
      return;
    }
    // An absolute path cannot be mistaken for `:memory:` or a `file:` URI.
    connection_ = std::make_unique<SQLite::Database>(
        path.empty() ? ":memory:" : std::filesystem::absolute(path).string(),
        SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, busy_milliseconds);
  } catch (const SQLite::Exception& cause) {
    fail(cause);
  }
}

void Database::fail(const SQLite::Exception& cause) const {
  const auto file = path_.string();
  int code = cause.getErrorCode() & 0xFF;
  if (code == SQLITE_CANTOPEN &&
      access(std::filesystem::absolute(path_).parent_path().c_str(), W_OK) != 0)
    code = SQLITE_READONLY;
  // Growing the WAL's index reports no other cause.
  if (cause.getExtendedErrorCode() == SQLITE_IOERR_SHMSIZE) code = SQLITE_FULL;
  switch (code) {
    case SQLITE_NOTADB: throw Error("{} is not an Overrun cache; it was left as it is", file);
    case SQLITE_CORRUPT: throw Error("the cache {} is damaged; it was left as it is", file);
    case SQLITE_FULL: throw Error("cannot write the cache {}: the disk is full", file);
    case SQLITE_READONLY:
      throw Error("cannot write the cache {}: it or its folder is read-only", file);
    case SQLITE_BUSY:
      throw Error("the cache {} has been locked by another program for a minute", file);
    default: throw Error("cannot use the cache {}: {}", file, cause.what());
  }
}

sqlite3_stmt* Database::prepared(const char* sql) {
  auto& statement = statements_[sql];
  if (statement) return statement.get();
  sqlite3_stmt* made = nullptr;
  if (sqlite3_prepare_v3(connection_->getHandle(), sql, -1, SQLITE_PREPARE_PERSISTENT, &made,
                         nullptr) != SQLITE_OK)
    fail();
  statement.reset(made);
  return made;
}

std::unique_ptr<Database> Database::temporary_copy() {
  auto copy = std::make_unique<Database>(Path());
  try {
    // Unlike one in memory, a database without a name spills to disk.
    copy->connection_ =
        std::make_unique<SQLite::Database>("", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    SQLite::Backup(*copy->connection_, *connection_).executeStep();
  } catch (const SQLite::Exception& cause) {
    fail(cause);
  }
  return copy;
}

bool Database::is_readable() {
  const int code = connection_->tryExec("PRAGMA schema_version") & 0xFF;
  return code != SQLITE_READONLY && code != SQLITE_CANTOPEN;
}

void Database::script(const std::string& sql) {
  try {
    connection_->exec(sql);
  } catch (const SQLite::Exception& cause) {
    fail(cause);
  }
}

std::optional<std::int64_t> Database::find_name(NameKind kind, const std::string& text) {
  auto& ids = ids_.at(static_cast<std::size_t>(kind));
  if (const auto known = ids.find(text); known != ids.end()) return known->second;
  const auto id =
      value<std::int64_t>("SELECT id FROM name WHERE kind = ? AND text = ?", kind, text);
  if (id) ids[text] = *id;
  return id;
}

std::int64_t Database::intern(NameKind kind, const std::string& text) {
  if (const auto id = find_name(kind, text)) return *id;
  run("INSERT INTO name(kind, text) VALUES (?, ?)", kind, text);
  return ids_.at(static_cast<std::size_t>(kind))[text] = last_id();
}

const std::string& Database::name(std::int64_t id) {
  const auto [entry, is_new] = names_.try_emplace(id);
  if (is_new)
    entry->second = value<std::string>("SELECT text FROM name WHERE id = ?", id).value_or("");
  return entry->second;
}

Transaction::Transaction(Database& database) : database_(database) {
  database_.run("BEGIN IMMEDIATE");
}

void Transaction::commit() {
  database_.run("COMMIT");
  committed_ = true;
}

Transaction::~Transaction() {
  if (committed_) return;
  database_.connection_->tryExec("ROLLBACK");
  database_.ids_ = {};  // some of them were never stored
  database_.names_.clear();
}

}  // namespace overrun
