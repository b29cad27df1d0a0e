#include "report/row_writer.hpp"
#include "base/csv.hpp"
#include "base/parallel.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <ostream>

namespace overrun {
namespace {

using OutputJson = nlohmann::ordered_json;

OutputJson json_of(const Value& value);

OutputJson json_of(const Record& record) {
  auto object = OutputJson::object();
  auto& fields = object.get_ref<OutputJson::object_t&>();
  fields.reserve(record.size());
  for (const auto& [name, value] : record) fields.emplace_back(name, json_of(value));
  return object;
}

OutputJson json_of(const Value& value) {
  return std::visit(
      []<typename T>(const T& held) -> OutputJson {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return nullptr;
        } else if constexpr (std::is_same_v<T, Record>) {
          return json_of(held);
        } else if constexpr (std::is_same_v<T, std::vector<Record>>) {
          auto array = OutputJson::array();
          for (const auto& record : held) array.push_back(json_of(record));
          return array;
        } else {
          return held;
        }
      },
      value.data);
}

std::string dump(const OutputJson& json) {
  const auto dump_as = [&](bool ascii_only) {
    return json.dump(-1, ' ', ascii_only, OutputJson::error_handler_t::replace);
  };
  auto text = dump_as(false);
  // As escapes, controls keep their value and cannot steer a terminal.
  if (without_controls(text) != text) return dump_as(true);
  return text;
}

std::string plain_text(const Value& value) {
  if (std::holds_alternative<std::monostate>(value.data)) return "";
  if (const auto* text = std::get_if<std::string>(&value.data)) return *text;
  if (const auto* number = std::get_if<double>(&value.data)) return fmt::format("{}", *number);
  if (const auto* list = std::get_if<Names>(&value.data)) return join(*list, "; ");
  return dump(json_of(value));
}

std::string csv_cell(const Value& value) {
  const bool is_number = std::holds_alternative<double>(value.data) ||
                         std::holds_alternative<std::int64_t>(value.data);
  if (is_number) return plain_text(value);
  return csv_text_cell(plain_text(value));
}

int table_decimals(double number) {
  if (number >= 100) return 1;
  if (number >= 1) return 2;
  return 3;
}

std::string table_cell(const Value& value) {
  if (const auto* number = std::get_if<double>(&value.data))
    return fmt::format("{:.{}f}", *number, table_decimals(*number));
  // A strip of nights may start with blanks.
  const auto plain = plain_text(value);
  auto text = one_line(plain);
  if (!text.empty()) text.insert(0, plain.find_first_not_of(' '), ' ');
  if (const auto* record = std::get_if<Record>(&value.data)) {
    Names pairs;
    for (const auto& [name, field] : *record) pairs.push_back(name + "=" + table_cell(field));
    text = join(pairs, ",");
  }
  if (text.empty()) return "-";
  return text;
}

}  // namespace

RowWriter::RowWriter(std::ostream& out, Format format, Names table_columns, const Screen& screen)
    : out_(out), format_(format), columns_(std::move(table_columns)), screen_(screen) {
  for (const auto& column : columns_) fields_.push_back(column_name(column));
}

Names RowWriter::cells_of(const Record& record) const {
  Names cells;
  if (format_ == Format::json) {
    cells.push_back(dump(json_of(record)));
  } else if (format_ == Format::csv) {
    for (const auto& [name, value] : record) cells.push_back(csv_cell(value));
  } else {
    for (const auto& column : fields_)
      cells.push_back(
          table_cell(std::ranges::find(record, column, &Record::value_type::first)->second));
  }
  return cells;
}

void RowWriter::add_cells(Names cells) {
  if (format_ == Format::json) {
    out_ << (rows_ == 0 ? "[\n" : ",\n") << cells.front();
  } else if (format_ == Format::csv) {
    out_ << join(cells, ",") << '\n';
  } else {
    table_.push_back(std::move(cells));
  }
  ++rows_;
}

void RowWriter::add(const Record& record) {
  if (format_ == Format::csv && rows_ == 0) {
    Names header;
    for (const auto& [name, value] : record) header.push_back(name);
    out_ << join(header, ",") << '\n';
  }
  add_cells(cells_of(record));
}

void RowWriter::add_all(std::size_t count, const std::function<Record(std::size_t)>& record_at) {
  constexpr std::size_t rows_at_a_time = 4096;
  if (count > 0) add(record_at(0));  // with the header
  for (std::size_t first = 1; first < count; first += rows_at_a_time) {
    std::vector<Names> rows(std::min(rows_at_a_time, count - first));
    for_each_in_parallel(rows.size(),
                         [&](std::size_t i) { rows[i] = cells_of(record_at(first + i)); });
    for (auto& cells : rows) add_cells(std::move(cells));
  }
}

void RowWriter::finish() {
  if (format_ == Format::json) out_ << (rows_ == 0 ? "[]\n" : "\n]\n");
  if (format_ == Format::csv && rows_ == 0) out_ << join(fields_, ",") << '\n';
  if (!table_.empty()) out_ << text_table(columns_, std::move(table_), screen_) << std::flush;
}

}  // namespace overrun
