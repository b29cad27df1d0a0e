#include "formats/tribits_csv.hpp"
#include <algorithm>
#include <optional>
#include <set>
#include "base/bytes.hpp"
#include "base/csv.hpp"
#include "base/error.hpp"
#include "base/input_limits.hpp"

namespace overrun {
namespace {

constexpr std::size_t most_title_lines = 50;

const Names build_columns{"group", "site", "buildname"};
const Names tracker_columns{"site", "buildName", "testname", "issue_tracker_url", "issue_tracker"};
const Names tracker_columns_of_2018{"site", "build name", "test name", "issue url", "issue text"};

/// `Build Name`, `build_name` and `buildname` are one heading.
std::string plain_heading(std::string_view heading) {
  auto plain = lower(heading);
  std::erase_if(plain, [](char c) { return !is_letter(c) && !is_digit(c); });
  return plain;
}

/// Where each column stands in the row. Nothing if one is absent.
std::optional<std::vector<std::size_t>> find_columns(const CsvRow& row, const Names& columns) {
  Names headings;
  for (const auto& cell : row.cells) headings.push_back(plain_heading(cell));
  std::vector<std::size_t> places;
  for (const auto& column : columns) {
    const auto found = std::ranges::find(headings, plain_heading(column));
    if (found == headings.end()) return std::nullopt;
    places.push_back(static_cast<std::size_t>(found - headings.begin()));
  }
  for (const auto place : places) {
    if (std::ranges::count(headings, headings[place]) > 1)
      throw Error("line {} names the column {} twice", row.line, headings[place]);
  }
  return places;
}

struct CsvTable {
  std::vector<CsvRow> rows;  // the headings first
  std::vector<std::size_t> places;
};

/// The separator is the one with which some row has the headings. Rows above that are a title.
CsvTable find_table(std::string_view text, const std::vector<Names>& layouts) {
  std::size_t line_number = 0;
  for (auto rest = text; !rest.empty() && line_number < most_title_lines; ++line_number) {
    const auto from_here = rest;
    std::string line(take_line(rest));
    // A heading may hold a line break.
    if (auto next = rest; std::ranges::count(line, '"') % 2 != 0) line += take_line(next);
    if (std::ranges::count(line, '"') % 2 != 0) continue;
    for (const char separator : {',', ';', '\t', '|'}) {
      if (!contains(line, {&separator, 1})) continue;
      auto heading = read_csv(replace_all(line, "\"", ""), separator);
      if (heading.empty()) continue;
      heading.front().line = line_number + 1;
      for (const auto& layout : layouts) {
        if (!find_columns(heading.front(), layout)) continue;
        // Blank lines in place of the title keep the numbers of the others.
        auto rows = read_csv(std::string(line_number, '\n').append(from_here), separator);
        if (auto places = find_columns(rows.front(), layout))
          return {std::move(rows), std::move(*places)};
      }
    }
  }
  constexpr std::size_t quoted_header_bytes = 150;
  text = trim(text);
  throw Error("no line names the columns {}; its first is '{}'", join(layouts.front(), ", "),
              shortened(one_line(take_line(text)), quoted_header_bytes));
}

/// The rows, with their cells in the order of the first layout that the headings fit. The cells
/// from `key_first` to the third must be unique.
std::vector<Names> read_table(std::string bytes, const std::vector<Names>& layouts,
                              std::ptrdiff_t key_first) {
  constexpr std::ptrdiff_t key_end = 3;
  constexpr std::string_view no_break_space = "\u00A0";
  const auto [rows, places] =
      find_table(replace_all(decode_file(std::move(bytes)), no_break_space, " "), layouts);
  const auto& headings = rows.front().cells;
  std::vector<Names> table;
  std::set<Names> keys;
  for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
    if (row->cells == headings) continue;  // two lists, one below the other
    auto all = row->cells;
    while (all.size() > headings.size() && all.back().empty()) all.pop_back();
    if (all.size() > headings.size() || all.size() <= std::ranges::max(places))
      throw Error("line {} has {}, not {}", row->line, counted(all.size(), "cell"),
                  headings.size());
    auto& cells = table.emplace_back();
    for (const auto place : places) cells.push_back(all[place]);
    const Names key(cells.begin() + key_first, cells.begin() + key_end);
    if (has(key, "")) throw Error("line {} has an empty name", row->line);
    if (!keys.insert(key).second)
      throw Error("line {} repeats {}", row->line,
                  shortened(join(key, ", "), input_limits::quoted_name_bytes));
  }
  return table;
}

}  // namespace

std::vector<ExpectedBuild> read_expected_builds(std::string bytes) {
  std::vector<ExpectedBuild> builds;
  for (const auto& cells : read_table(std::move(bytes), {build_columns}, 1))
    builds.push_back({cells[0], cells[1], cells[2]});
  return builds;
}

std::vector<IssueLink> read_issue_trackers(std::string bytes) {
  std::vector<IssueLink> links;
  for (const auto& cells :
       read_table(std::move(bytes), {tracker_columns, tracker_columns_of_2018}, 0))
    links.push_back({.site = cells[0],
                     .build = cells[1],
                     .test = cells[2],
                     .url = cells[3],
                     .label = cells[4]});
  return links;
}

std::string write_expected_builds(const std::vector<ExpectedBuild>& builds) {
  auto text = csv_line(build_columns);
  for (const auto& build : builds) text += csv_line({build.group, build.site, build.build});
  return text;
}

std::string write_issue_trackers(const std::vector<IssueLink>& links) {
  auto text = csv_line(tracker_columns);
  for (const auto& link : links)
    text += csv_line({link.site, link.build, link.test, link.url, link.label});
  return text;
}

}  // namespace overrun
