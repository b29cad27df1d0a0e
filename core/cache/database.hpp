#pragma once

#include "base/files.hpp"
#include "base/time.hpp"

#include <sqlite3.h>

#include <array>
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
  word = 5  // details and labels
};

inline constexpr std::size_t name_kind_count = static_cast<std::size_t>(NameKind::word) + 1;

struct Blob {
  std::string_view bytes;
};

/// Without locks a file can only be read, and only while nobody changes it.
enum class Locking { normal, none };

class Database;

/// The rows of a running statement.
class Rows {
 public:
  Rows(const Database& database, sqlite3_stmt* statement)
      : database_(database), statement_(statement) {}
  ~Rows() { sqlite3_reset(statement_); }
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;

  bool next();

  template <typename T>
  T get(int column) const {
    T value{};
    read(sqlite3_column_value(statement_, column), value);
    return value;
  }

  /// Reads the columns in order.
  template <typename... T>
  void into(T&... values) const {
    int column = 0;
    (read(sqlite3_column_value(statement_, column++), values), ...);
  }

 private:
  template <typename T>
  static void read(sqlite3_value* column, std::optional<T>& value) {
    value.reset();
    if (sqlite3_value_type(column) != SQLITE_NULL) read(column, value.emplace());
  }
  template <typename T>
  static void read(sqlite3_value* column, T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      const auto* bytes = static_cast<const char*>(sqlite3_value_blob(column));
      value.assign(bytes, bytes + sqlite3_value_bytes(column));
    } else if constexpr (std::is_floating_point_v<T>) {
      value = static_cast<T>(sqlite3_value_double(column));
    } else if constexpr (std::is_same_v<T, Day> || std::is_same_v<T, Instant>) {
      value = T(typename T::duration(sqlite3_value_int64(column)));
    } else {
      value = static_cast<T>(sqlite3_value_int64(column));
    }
  }

  const Database& database_;
  sqlite3_stmt* statement_;
};

/// One connection. Values reach SQL only as bound parameters, and SQLite's failures leave as
/// Errors.
class Database {
 public:
  /// With an empty path the database lives in memory.
  explicit Database(const Path& path, Locking locking = Locking::normal);

  /// `sql` must be a literal: statements are prepared once and found again by address.
  template <typename... Args>
  Rows query(const char* sql, const Args&... args) {
    auto* statement = prepared(sql);
    [[maybe_unused]] int index = 0;
    (bind(statement, ++index, args), ...);
    return {*this, statement};
  }
  template <typename... Args>
  void run(const char* sql, const Args&... args) {
    query(sql, args...).next();
  }
  /// Runs a statement that has a group of parameters for each row. `fields` gives a row's as a
  /// tuple.
  template <typename Range, typename Fields>
  void run_for_all(const char* sql, const Range& rows, Fields fields) {
    auto* statement = prepared(sql);
    int index = 0;
    for (const auto& row : rows)
      std::apply([&](const auto&... values) { (bind(statement, ++index, values), ...); },
                 fields(row));
    Rows(*this, statement).next();
  }

  /// The first column of the first row.
  template <typename T, typename... Args>
  std::optional<T> value(const char* sql, const Args&... args) {
    auto rows = query(sql, args...);
    if (!rows.next()) return std::nullopt;
    return rows.template get<std::optional<T>>(0);
  }
  void script(const std::string& sql);
  /// False if reading would first take a write, as to set up or recover a journal.
  bool is_readable();
  /// It has no path, and vanishes when it is closed.
  std::unique_ptr<Database> temporary_copy();
  std::int64_t last_id() const { return sqlite3_last_insert_rowid(connection_.get()); }

  /// The id of a name, which is added if it is new.
  std::int64_t intern(NameKind kind, const std::string& text);
  std::optional<std::int64_t> find_name(NameKind kind, const std::string& text);
  const std::string& name(std::int64_t id);

  const Path& path() const { return path_; }
  /// Throws an Error that explains the connection's last failure.
  [[noreturn]] void fail() const;

 private:
  friend class Transaction;
  friend class Snapshot;

  struct Finalizer {
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
  };

  struct Closer {
    void operator()(sqlite3* connection) const { sqlite3_close(connection); }
  };

  void connect(const std::string& file_name, int flags);
  [[noreturn]] void fail(int extended_code, const char* cause) const;
  /// Returns SQLite's code in place of throwing.
  int try_script(const char* sql) noexcept;
  sqlite3_stmt* prepared(const char* sql);

  template <typename T>
  static void bind(sqlite3_stmt* statement, int index, const std::optional<T>& value) {
    if (value) {
      bind(statement, index, *value);
    } else {
      sqlite3_bind_null(statement, index);
    }
  }
  template <typename T>
  static void bind(sqlite3_stmt* statement, int index, const T& value) {
    if constexpr (std::is_same_v<T, Blob>) {
      sqlite3_bind_blob64(statement, index, value.bytes.data(), value.bytes.size(),
                          SQLITE_TRANSIENT);
    } else if constexpr (std::is_constructible_v<std::string, T>) {
      std::string_view text(value);
      if (text.empty()) text = "";  // a null pointer would bind NULL
      sqlite3_bind_text64(statement, index, text.data(), text.size(), SQLITE_TRANSIENT,
                          SQLITE_UTF8);
    } else if constexpr (std::is_floating_point_v<T>) {
      sqlite3_bind_double(statement, index, static_cast<double>(value));
    } else if constexpr (std::is_same_v<T, Day> || std::is_same_v<T, Instant>) {
      sqlite3_bind_int64(statement, index,
                         static_cast<std::int64_t>(value.time_since_epoch().count()));
    } else {
      sqlite3_bind_int64(statement, index, static_cast<std::int64_t>(value));
    }
  }

  Path path_;
  std::unique_ptr<sqlite3, Closer> connection_;
  std::unordered_map<const char*, std::unique_ptr<sqlite3_stmt, Finalizer>> statements_;
  std::array<std::unordered_map<std::string, std::int64_t>, name_kind_count> ids_;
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

/// Many reads under one lock, which they would otherwise each take. It nests inside a transaction.
class Snapshot {
 public:
  explicit Snapshot(Database& database) : database_(database) {
    database.run("SAVEPOINT snapshot");
  }
  ~Snapshot() { database_.try_script("RELEASE snapshot"); }
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;

 private:
  Database& database_;
};

}  // namespace overrun
