#pragma once

#include "base/text.hpp"

namespace overrun {

/// Quotes where needed, and puts `'` before text that a spreadsheet would run as a formula.
std::string csv_text_cell(std::string text);
std::string csv_line(const Names& texts);

struct CsvRow {
  std::size_t line = 0;
  Names cells;
};

/// Trims the cells, skips blank lines, and undoes `csv_text_cell`. Throws on an unclosed quote.
std::vector<CsvRow> read_csv(std::string_view text, char separator = ',');

}  // namespace overrun
