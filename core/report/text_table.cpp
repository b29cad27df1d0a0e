#include "report/text_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace overrun {
namespace {

constexpr std::size_t column_gap = 2;
constexpr std::size_t lines_for_notes =
    12;  // the headings, the notes, the next step and the prompt
constexpr std::size_t least_rows = 5;
/// Columns go before names become shorter than the first; after that names give way, to the second.
constexpr std::size_t comfortable_name_width = 26;
constexpr std::size_t least_name_width = 12;
constexpr std::string_view ellipsis = "…";

enum class Severity { worst, bad, doubtful, plain, good };

Severity severity_of(std::string_view word) {
  static const Names worst = split("timeout new new_failure crashed interrupted job_timeout", " ");
  static const Names bad = split(
      "failed act persistent broken job_failed build_failed configure_failed fails_in_a fails_in_b "
      "fails_in_both not_in_effect",
      " ");
  static const Names doubtful = split(
      "watch flaky slower missing silent aborted partial no_tests missing_in_a missing_in_b "
      "fails_in_base no_base_result infrastructure",
      " ");
  static const Names good = split("passed ok fixed faster in_effect", " ");
  if (has(worst, word)) return Severity::worst;
  if (has(bad, word)) return Severity::bad;
  if (has(doubtful, word)) return Severity::doubtful;
  return has(good, word) ? Severity::good : Severity::plain;
}

/// As ANSI codes. The word itself says the same.
std::string_view colour_of(Severity severity) {
  switch (severity) {
    case Severity::worst: return "1;31";
    case Severity::bad: return "31";
    case Severity::doubtful: return "33";
    case Severity::good: return "32";
    case Severity::plain: break;
  }
  return "";
}

std::size_t length_of(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_a_character));
}

std::size_t offset_of_character(std::string_view text, std::size_t position) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!continues_a_character(text[at]) && position-- == 0) return at;
  }
  return text.size();
}

std::string elided(const std::string& text, std::size_t width, std::size_t head) {
  const auto length = length_of(text);
  if (length <= width) return text;
  const auto tail = width - head - 1;
  return text.substr(0, offset_of_character(text, head)).append(ellipsis) +
         text.substr(offset_of_character(text, length - tail));
}

struct TableColumn {
  std::string name;
  bool may_go = false;
  Names cells;
  std::size_t width = 0;

  bool has_numbers() const {
    return std::ranges::all_of(
        cells, [](const std::string& cell) { return cell == "-" || parse_seconds(cell); });
  }
  bool has_states() const {
    return has({"status", "state", "level", "verdict", "last", "effect"}, name);
  }
  std::size_t least_width(std::size_t of_a_name) const {
    const bool is_a_name =
        !has_states() && !has_numbers() && !has({"strip", "started", "advice", "next_run"}, name);
    return is_a_name ? std::min(width, std::max(of_a_name, name.size())) : width;
  }

  /// Names share long starts and ends, so the cut goes where it leaves the most of them distinct.
  void shorten() {
    const auto distinct_with = [&](std::size_t head) {
      std::set<std::string> names;
      for (const auto& cell : cells) names.insert(elided(cell, width, head));
      return names.size();
    };
    const bool is_a_sentence = has({"note", "signature", "problem"}, name);
    auto best = name == "build" ? 0 : width / 3;
    if (is_a_sentence) best = width - 1;
    auto most_distinct = is_a_sentence ? cells.size() : distinct_with(best);
    for (std::size_t head = 0; head < width && most_distinct < cells.size(); ++head) {
      if (const auto distinct = distinct_with(head); distinct > most_distinct)
        std::tie(best, most_distinct) = std::pair(head, distinct);
    }
    for (auto& cell : cells) cell = elided(cell, width, best);
  }
};
using TableColumns = std::vector<TableColumn>;

void put_worst_first(const Names& columns, std::vector<Names>& rows) {
  if (contains(join(columns, " "), "<")) std::ranges::reverse(rows);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!contains(columns[i], "!")) continue;
    std::ranges::stable_sort(rows, {}, [i](const Names& row) {
      return std::pair(severity_of(row[i]), -parse_seconds(row[i]).value_or(0));
    });
  }
}

std::size_t width_with(const TableColumns& columns, std::size_t name_width) {
  std::size_t width = 0;
  for (const auto& column : columns) width += column.least_width(name_width) + column_gap;
  return width - column_gap;
}

/// Returns whether anything was left out or shortened.
bool fit_to(std::size_t width, TableColumns& columns) {
  std::erase_if(columns, [](const TableColumn& column) {
    return column.may_go && std::ranges::count(column.cells, "-") == std::ssize(column.cells);
  });
  auto name_width = std::ranges::max(columns, {}, &TableColumn::width).width;
  if (width_with(columns, name_width) <= width) return false;
  for (auto i = columns.size(); i-- > 0 && width_with(columns, comfortable_name_width) > width;) {
    if (columns[i].may_go) columns.erase(columns.begin() + static_cast<std::ptrdiff_t>(i));
  }
  name_width = std::min(name_width, width);
  while (name_width > least_name_width && width_with(columns, name_width) > width) --name_width;
  for (auto& column : columns) {
    if (const auto fitted = column.least_width(name_width); fitted < column.width) {
      column.width = fitted;
      column.shorten();
    }
  }
  return true;
}

std::string styled(std::string_view text, std::string_view style, const Screen& screen) {
  if (!screen.has_colour || style.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", style, text);
}

/// The headings, and then a line for each row.
Names lines_of(const TableColumns& columns, std::size_t rows, const Screen& screen) {
  Names lines(rows + 1);
  for (const auto& column : columns) {
    const bool to_the_right = screen.width > 0 && column.has_numbers();
    const bool has_states = column.has_states();
    const bool is_last = &column == &columns.back();
    for (std::size_t i = 0; i <= rows; ++i) {
      const auto& cell = i == 0 ? column.name : column.cells[i - 1];
      std::string_view style = i == 0 ? "1" : "";
      if (i > 0 && has_states && screen.has_colour) style = colour_of(severity_of(cell));
      const auto padding = column.width - length_of(cell);
      lines[i].append(to_the_right ? padding : 0, ' ').append(styled(cell, style, screen));
      if (!is_last) lines[i].append(column_gap + (to_the_right ? 0 : padding), ' ');
    }
  }
  return lines;
}

}  // namespace

std::string column_name(std::string_view column) {
  return std::string(column.substr(0, column.find_first_of("?!<")));
}

std::string text_table(const Names& columns, std::vector<Names> rows, const Screen& screen) {
  const auto all_rows = rows.size();
  if (screen.height > 0) {
    put_worst_first(columns, rows);
    rows.resize(std::min(all_rows,
                         std::max(screen.height, lines_for_notes + least_rows) - lines_for_notes));
  }
  TableColumns table;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    TableColumn column{column_name(columns[i]), contains(columns[i], "?")};
    column.width = column.name.size();
    for (auto& row : rows) {
      column.width = std::max(column.width, length_of(row[i]));
      column.cells.push_back(std::move(row[i]));
    }
    table.push_back(std::move(column));
  }
  const bool is_narrowed = screen.width > 0 && fit_to(screen.width, table);
  auto lines = lines_of(table, rows.size(), screen);
  constexpr std::string_view faint = "2";
  if (rows.size() < all_rows) {
    lines.push_back(styled(fmt::format("And {} more; --verbose shows all.", all_rows - rows.size()),
                           faint, screen));
  } else if (is_narrowed) {
    lines.push_back(styled("Shortened to fit; --verbose shows all.", faint, screen));
  }
  return join(lines, "\n") + "\n";
}

}  // namespace overrun
