#pragma once

#include "model/files.hpp"
#include "model/time.hpp"

#include <SQLiteCpp/SQLiteCpp.h>

#include <map>
#include <memory>
#include <type_traits>
#include <unordered_map>

// For the files of this folder only.
namespace overrun {

/// The cache stores these values.
enum class NameKind : std::uint8_t {
  project = 0,
  site = 1,
  build = 2,
  test = 3,
  test_case = 4,
  word = 5
};

struct Blob {
  std::string_view bytes;
};

class Database;

/// The rows of a running statement.
class Rows {
 public:
  Rows(const Database& database, SQLite::Statement& statement)
      : database_(database), statement_(statement) {}
  ~Rows() { statement_.tryReset(); }
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;

  bool next();

  template <typename T>
  T get(int column) const {
    T value{};
    read(statement_.getColumn(column), value);
    return value;
  }

  /// Reads the columns in order.
  template <typename... T>
  void into(T&... values) const {
    int column = 0;
    (read(statement_.getColumn(column++), values), ...);
  }

 private:
  template <typename T>
  static void read(const SQLite::Column& column, std::optional<T>& value) {
    value.reset();
    if (!column.isNull()) read(column, value.emplace());
  }
  template <typename T>
  static void read(const SQLite::Column& column, T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      value = column.getString();
    } else if constexpr (std::is_floating_point_v<T>) {
      value = static_cast<T>(column.getDouble());
    } else if constexpr (std::is_same_v<T, Day> || std::is_same_v<T, Instant>) {
      value = T(typename T::duration(column.getInt64()));
    } else {
      value = static_cast<T>(column.getInt64());
    }
  }

  const Database& database_;
  SQLite::Statement& statement_;
};

/// One connection. Values reach SQL only as bound parameters, and SQLite's failures leave as
/// Errors.
class Database {
 public:
  /// With an empty path the database lives in memory.
  explicit Database(const Path& path);

  /// `sql` must be a literal: statements are prepared once and found again by address.
  template <typename... Args>
  Rows query(const char* sql, const Args&... args) {
    auto& statement = prepared(sql);
    [[maybe_unused]] int index = 0;
    (bind(statement, ++index, args), ...);
    return {*this, statement};
  }
  template <typename... Args>
  void run(const char* sql, const Args&... args) {
    query(sql, args...).next();
  }
  /// The first column of the first row.
  template <typename T, typename... Args>
  std::optional<T> value(const char* sql, const Args&... args) {
    auto rows = query(sql, args...);
    return rows.next() ? rows.template get<std::optional<T>>(0) : std::nullopt;
  }
  void script(const std::string& sql);
  std::int64_t last_id() const { return connection_->getLastInsertRowid(); }

  /// The id of a name, which is added if it is new.
  std::int64_t intern(NameKind kind, const std::string& text);
  std::optional<std::int64_t> find_name(NameKind kind, const std::string& text);
  const std::string& name(std::int64_t id);

  const Path& path() const { return path_; }
  [[noreturn]] void fail(const SQLite::Exception& cause) const;

 private:
  friend class Transaction;
  SQLite::Statement& prepared(const char* sql);

  template <typename T>
  static void bind(SQLite::Statement& statement, int index, const std::optional<T>& value) {
    value ? bind(statement, index, *value) : statement.bind(index);
  }
  template <typename T>
  static void bind(SQLite::Statement& statement, int index, const T& value) {
    if constexpr (std::is_same_v<T, Blob>) {
      statement.bind(index, value.bytes.data(), static_cast<int>(value.bytes.size()));
    } else if constexpr (std::is_constructible_v<std::string, T>) {
      statement.bind(index, std::string(value));
    } else if constexpr (std::is_floating_point_v<T>) {
      statement.bind(index, static_cast<double>(value));
    } else if constexpr (std::is_same_v<T, Day> || std::is_same_v<T, Instant>) {
      statement.bind(index, static_cast<std::int64_t>(value.time_since_epoch().count()));
    } else {
      statement.bind(index, static_cast<std::int64_t>(value));
    }
  }

  Path path_;
  std::unique_ptr<SQLite::Database> connection_;
  std::unordered_map<const char*, std::unique_ptr<SQLite::Statement>> statements_;
  std::map<NameKind, std::unordered_map<std::string, std::int64_t>> ids_;
  std::unordered_map<std::int64_t, std::string> names_;
};

/// Takes the write lock at once, and rolls back unless committed.
class Transaction {
 public:
  explicit Transaction(Database& database);
  ~Transaction();
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  void commit();

 private:
  Database& database_;
  bool committed_ = false;
};

}  // namespace overrun
