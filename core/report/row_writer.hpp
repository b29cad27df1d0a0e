#pragma once

#include "model/change.hpp"
#include "report/text_table.hpp"

#include <functional>
#include <iosfwd>
#include <variant>

namespace overrun {

enum class Format { table, json, csv };

struct Value;
using Record = std::vector<std::pair<std::string, Value>>;

/// One field of a result. An empty optional is unknown: `null` in JSON.
struct Value {
  std::variant<std::monostate, bool, std::int64_t, double, std::string, Names, Record,
               std::vector<Record>>
      data;

  Value() = default;
  Value(bool flag) : data(flag) {}
  Value(int count) : data(std::int64_t{count}) {}
  Value(std::int64_t count) : data(count) {}
  Value(double number) : data(number) {}
  Value(std::string text) : data(std::move(text)) {}
  Value(std::string_view text) : data(std::string(text)) {}
  Value(const char* text) : data(std::string(text)) {}
  Value(Names list) : data(std::move(list)) {}
  Value(Record record) : data(std::move(record)) {}
  Value(std::vector<Record> records) : data(std::move(records)) {}
  Value(Day day) : data(day_text(day)) {}
  Value(Instant instant) : data(instant_text(instant)) {}
  template <typename T>
  Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value()) {}
};

/// Null for empty text.
inline Value known(const std::string& text) {
  if (text.empty()) return {};
  return text;
}

/// Prints records that all have the same fields. JSON and CSV stream; a table waits for its widths.
class RowWriter {
 public:
  /// A table shows only `table_columns`. They are also the CSV header if there are no rows.
  RowWriter(std::ostream& out, Format format, Names table_columns, const Screen& screen = {});

  void add(const Record& record);
  /// Adds so many records. `record_at` is called from several threads.
  void add_all(std::size_t count, const std::function<Record(std::size_t)>& record_at);
  void finish();
  std::size_t rows() const { return rows_; }

 private:
  /// For JSON, one with the whole record.
  Names cells_of(const Record& record) const;
  void add_cells(Names cells);

  std::ostream& out_;
  Format format_;
  Names columns_;  // with their marks for `text_table`
  Names fields_;
  Screen screen_;
  std::vector<Names> table_;
  std::size_t rows_ = 0;
};

}  // namespace overrun
