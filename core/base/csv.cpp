#include "base/csv.hpp"
#include <algorithm>
#include "base/error.hpp"

namespace overrun {
namespace {

bool is_formula(std::string_view text) {
  return text.find_first_of("=+-@\t\r") == 0;
}

/// Without white space, and without the `'` that keeps a spreadsheet from running a formula.
std::string_view cell_value(std::string_view cell) {
  cell = trim(cell);
  if (cell.starts_with('\'') && is_formula(cell.substr(1))) cell.remove_prefix(1);
  return cell;
}

}  // namespace

std::string csv_text_cell(std::string text) {
  if (is_formula(text)) text.insert(0, "'");
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  return '"' + replace_all(text, "\"", "\"\"") + '"';
}

std::string csv_line(const Names& texts) {
  Names cells;
  for (const auto& text : texts) cells.push_back(csv_text_cell(text));
  return join(cells, ",") + "\n";
}

std::vector<CsvRow> read_csv(std::string_view text, char separator) {
  std::vector<CsvRow> rows;
  std::size_t line = 1;
  CsvRow row{line};
  std::string cell;
  bool quoted = false;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    const char c = i < text.size() ? text[i] : '\n';  // the last line needs no end
    if (c == '\n') ++line;
    if (c == '"' && quoted && text.substr(i).starts_with("\"\"")) {
      cell += text[i++];
    } else if (c == '"' && (quoted || trim(cell).empty())) {
      quoted = !quoted;
    } else if (quoted || (c != separator && c != '\n')) {
      cell += c;
    } else {
      row.cells.emplace_back(cell_value(cell));
      cell.clear();
      if (c == separator) continue;
      if (!std::ranges::all_of(row.cells, &std::string::empty)) rows.push_back(row);
      row = {line};
    }
  }
  if (quoted) throw Error("line {} opens a quote that is never closed", row.line);
  return rows;
}

}  // namespace overrun
