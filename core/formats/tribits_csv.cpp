#include "formats/tribits_csv.hpp"
#include <algorithm>
#include <set>
#include "base/bytes.hpp"
#include "base/csv.hpp"
#include "base/error.hpp"
#include "base/input_limits.hpp"

namespace overrun {
namespace {

const Names build_columns{"group", "site", "buildname"};
const Names tracker_columns{"site", "buildName", "testname", "issue_tracker_url", "issue_tracker"};
const Names tracker_columns_of_2018{"site", "build name", "test name", "issue url", "issue text"};

/// The rows, with their cells in the order of the first layout that the header fits. The cells
/// from `key_first` to the third must be unique.
std::vector<Names> read_table(std::string bytes, const std::vector<Names>& layouts,
                              std::ptrdiff_t key_first) {
  constexpr std::ptrdiff_t key_end = 3;
  constexpr std::size_t quoted_header_bytes = 150;
  constexpr std::string_view no_break_space = "\u00A0";
  const auto rows = read_csv(replace_all(decode_file(std::move(bytes)), no_break_space, " "));
  Names header;
  if (!rows.empty()) header = rows.front().cells;
  const auto layout = std::ranges::find_if(
      layouts, [&](const Names& columns) { return std::ranges::is_permutation(columns, header); });
  if (layout == layouts.end())
    throw Error("its first line must name the columns {}, not '{}'", join(layouts.front(), ", "),
                shortened(one_line(join(header, ", ")), quoted_header_bytes));
  std::vector<Names> table;
  std::set<Names> keys;
  for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
    if (row->cells.size() != header.size())
      throw Error("line {} has {}, not {}", row->line, counted(row->cells.size(), "cell"),
                  header.size());
    auto& cells = table.emplace_back();
    for (const auto& column : *layout)
      cells.push_back(
          row->cells[static_cast<std::size_t>(std::ranges::find(header, column) - header.begin())]);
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
