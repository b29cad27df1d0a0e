#include "report/row_writer.hpp"
#include "base/csv.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <ostream>

namespace overrun {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Value& value);

Json json_of(const Record& record) {
  auto object = Json::object();
  for (const auto& [name, value] : record) object[name] = json_of(value);
  return object;
}

Json json_of(const Value& value) {
  return std::visit(
      []<typename T>(const T& held) -> Json {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return nullptr;
        } else if constexpr (std::is_same_v<T, Record>) {
          return json_of(held);
        } else if constexpr (std::is_same_v<T, std::vector<Record>>) {
          auto array = Json::array();
          for (const auto& record : held) array.push_back(json_of(record));
          return array;
        } else {
          return held;
        }
      },
      value.data);
}

std::string dump(const Json& json) {
  const auto dump_as = [&](bool ascii_only) {
    return json.dump(-1, ' ', ascii_only, Json::error_handler_t::replace);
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
  auto text = one_line(plain_text(value));
  if (text.empty()) return "-";
  return text;
}

}  // namespace

RowWriter::RowWriter(std::ostream& out, Format format, Names table_columns)
    : out_(out), format_(format), columns_(std::move(table_columns)) {}

void RowWriter::add(const Record& record) {
  Names cells;
  if (format_ == Format::json) {
    out_ << (rows_ == 0 ? "[\n" : ",\n") << dump(json_of(record));
  } else if (format_ == Format::csv) {
    Names header;
    for (const auto& [name, value] : record) {
      header.push_back(name);
      cells.push_back(csv_cell(value));
    }
    if (rows_ == 0) out_ << join(header, ",") << '\n';
    out_ << join(cells, ",") << '\n';
  } else {
    for (const auto& column : columns_)
      cells.push_back(
          table_cell(std::ranges::find(record, column, &Record::value_type::first)->second));
    table_.push_back(std::move(cells));
  }
  ++rows_;
}

void RowWriter::finish() {
  if (format_ == Format::json) out_ << (rows_ == 0 ? "[]\n" : "\n]\n");
  if (format_ == Format::csv && rows_ == 0) out_ << join(columns_, ",") << '\n';
  if (table_.empty()) return;
  table_.insert(table_.begin(), columns_);
  std::vector<std::size_t> widths(columns_.size());
  for (const auto& row : table_) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i)
      widths[i] = std::max(widths[i], row[i].size() + 2);
  }
  for (const auto& row : table_) {
    for (std::size_t i = 0; i < row.size(); ++i) out_ << fmt::format("{:<{}}", row[i], widths[i]);
    out_ << '\n';
  }
}

}  // namespace overrun
