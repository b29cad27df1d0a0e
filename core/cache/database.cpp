#include "cache/database.hpp"

#include "base/error.hpp"

#include <sqlite3.h>

#include <unistd.h>

namespace overrun {
namespace {

constexpr int read_write_create = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;

int primary_code(int extended_code) {
  return extended_code & 0xFF;
}

std::string file_uri(const Path& path) {
  std::string uri = "file://";
  for (const char c : std::filesystem::absolute(path).string()) {
    if (c == '/') {
      uri += c;
    } else {
      uri += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return uri;
}

}  // namespace

bool Rows::next() {
  const int status = sqlite3_step(statement_);
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_.fail();
  return status == SQLITE_ROW;
}

Database::Database(const Path& path, Locking locking) : path_(path) {
  if (locking == Locking::none) {
    connect(file_uri(path) + "?immutable=1", SQLITE_OPEN_READONLY | SQLITE_OPEN_URI);
  } else if (path.empty()) {
    connect(":memory:", read_write_create);
  } else {
    // An absolute path cannot be mistaken for `:memory:` or a `file:` URI.
    connect(std::filesystem::absolute(path), read_write_create);
  }
}

void Database::connect(const std::string& file_name, int flags) {
  constexpr int busy_milliseconds = 60'000;
  sqlite3* opened = nullptr;
  const int code =
      sqlite3_open_v2(file_name.c_str(), &opened, flags | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(opened);  // SQLite gives a handle even if it fails
  if (code != SQLITE_OK) fail();
  sqlite3_busy_timeout(opened, busy_milliseconds);
}

void Database::fail() const {
  fail(sqlite3_extended_errcode(connection_.get()), sqlite3_errmsg(connection_.get()));
}

void Database::fail(int extended_code, const char* cause) const {
  const auto file = path_.string();
  int code = primary_code(extended_code);
  if (code == SQLITE_CANTOPEN &&
      access(std::filesystem::absolute(path_).parent_path().c_str(), W_OK) != 0)
    code = SQLITE_READONLY;
  // Growing the WAL's index reports no other cause.
  if (extended_code == SQLITE_IOERR_SHMSIZE) code = SQLITE_FULL;
  switch (code) {
    case SQLITE_NOTADB: throw Error("{} is not an Overrun cache; it was left as it is", file);
    case SQLITE_CORRUPT: throw Error("the cache {} is damaged; it was left as it is", file);
    case SQLITE_FULL: throw Error("cannot write the cache {}: the disk is full", file);
    case SQLITE_READONLY:
      throw Error("cannot write the cache {}: it or its folder is read-only", file);
    case SQLITE_BUSY:
      throw Error("the cache {} has been locked by another program for a minute", file);
    default: throw Error("cannot use the cache {}: {}", file, cause);
  }
}

sqlite3_stmt* Database::prepared(const char* sql) {
  auto& statement = statements_[sql];
  if (statement) return statement.get();
  sqlite3_stmt* made = nullptr;
  if (sqlite3_prepare_v3(connection_.get(), sql, -1, SQLITE_PREPARE_PERSISTENT, &made, nullptr) !=
      SQLITE_OK)
    fail();
  statement.reset(made);
  return made;
}

std::unique_ptr<Database> Database::temporary_copy() {
  auto copy = std::make_unique<Database>(Path());
  // Unlike one in memory, a database without a name spills to disk.
  copy->connect("", read_write_create);
  auto* backup = sqlite3_backup_init(copy->connection_.get(), "main", connection_.get(), "main");
  if (backup == nullptr) copy->fail();
  constexpr int all_pages = -1;
  const int code = sqlite3_backup_step(backup, all_pages);
  sqlite3_backup_finish(backup);
  if (code != SQLITE_DONE) fail(code, sqlite3_errstr(code));
  return copy;
}

bool Database::is_readable() {
  const int code = primary_code(try_script("PRAGMA schema_version"));
  return code != SQLITE_READONLY && code != SQLITE_CANTOPEN;
}

int Database::try_script(const char* sql) noexcept {
  return sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr);
}

void Database::script(const std::string& sql) {
  if (try_script(sql.c_str()) != SQLITE_OK) fail();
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
  const auto id = last_id();
  ids_.at(static_cast<std::size_t>(kind))[text] = id;
  return id;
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
  database_.try_script("ROLLBACK");
  database_.ids_ = {};  // some of them were never stored
  database_.names_.clear();
}

}  // namespace overrun
