#include "sources/cdash/cdash_link.hpp"
#include "base/input_limits.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "formats/cdash.hpp"

#include <algorithm>

namespace overrun {
namespace {

std::optional<std::int64_t> id_in(const Url& url, std::string_view key) {
  const auto id = parse_integer(url.parameter(key).value_or(""));
  return id > 0 ? id : std::nullopt;
}

std::optional<Day> day_in(const Url& url, std::string_view key) {
  const auto text = url.parameter(key).value_or("");
  if (text.empty()) return std::nullopt;
  if (const auto day = parse_day(text)) return day;
  if (text == "today" || text == "now") return day_of(now());
  if (text == "yesterday") return day_of(now()) - Days(1);
  static const Pattern relative(R"(^(\d{1,4}) (day|week)s? ago$)");
  int count = 0;
  if (std::string unit; relative.find(text, &count, &unit))
    return day_of(now()) - Days(count * (unit == "week" ? 7 : 1));
  throw Error("the address gives {}={}, which is not a date of the form YYYY-MM-DD", key,
              shortened(one_line(text), 40));
}

/// A build's list of tests gives its filter as GraphQL: `{"all":[{"eq":{"status":"FAILED"}}]}`.
CdashFilters filters_of_graphql(const std::string& text) {
  constexpr std::string_view unknown =
      "the address has a filter that cannot be sent on; remove its filters= to take the whole "
      "build";
  if (text == "{}") return {};
  if (!text.starts_with('{')) throw Error("{}", unknown);
  const JsonDocument document(text);
  const auto root = document.root();
  const auto terms = root["all"]   ? root["all"].items()
                     : root["any"] ? root["any"].items()
                                   : std::vector{root};
  CdashFilters filters;
  if (root["any"] && terms.size() > 1) filters.match_any();
  struct Operator {  // with CDash's codes for it, 0 where it does not apply
    const char* name;
    int for_text;
    int for_number;
  };
  for (const auto& term : terms) {
    bool known = false;
    for (const auto& [name, for_text, for_number] : {Operator{"eq", compare_is, 41},
                                                     {"ne", compare_is_not, 42},
                                                     {"contains", 63, 0},
                                                     {"gt", 0, compare_greater},
                                                     {"lt", 0, 44}}) {
      for (const auto& [theirs, ours] : {std::pair{"name", "testname"},
                                         {"status", "status"},
                                         {"details", "details"},
                                         {"runningTime", "time"}}) {
        const auto value = term[name][theirs];
        const std::string field = ours;
        const int compare = field == "time" ? for_number : for_text;
        if (!value || compare == 0) continue;
        filters.add(field, compare,
                    field == "status" ? replace_all(lower(value.text()), "_", "") : value.text());
        known = true;
      }
    }
    if (!known) throw Error("{}", unknown);
  }
  return filters;
}

}  // namespace

CdashFilters::CdashFilters(const Url& url)
    : any_(lower(url.parameter("filtercombine").value_or("")) == "or") {
  // Reads `<from>field<n>` and its fellows, and writes them as `<to>field<m>`.
  const auto copy = [&](const std::string& from, const std::string& n, const std::string& to,
                        const std::string& m, Filter& filter) {
    auto field = url.parameter(from + "field" + n).value_or("");
    field.erase(std::min(field.find('/'), field.size()));  // the old form `buildname/string`
    const auto compare =
        parse_integer(url.parameter(from + "compare" + n).value_or("")).value_or(0);
    if (field.empty() || compare % 20 == 0) return;  // 0, 40, 60 and 80 compare nothing
    filter.fields.push_back(field);
    filter.text += fmt::format("&{0}field{1}={2}&{0}compare{1}={3}&{0}value{1}={4}", to, m,
                               percent_encode(field), compare,
                               percent_encode(url.parameter(from + "value" + n).value_or("")));
  };
  std::int64_t announced = 0;
  const auto count_in = [&](const std::string& key) {
    const auto count =
        std::max<std::int64_t>(parse_integer(url.parameter(key).value_or("")).value_or(0), 0);
    if (count > input_limits::address_filters - announced)
      throw PastLimit("the address has more than the limit of {} filters",
                      input_limits::address_filters);
    announced += count;
    return count;
  };
  for (std::int64_t i = 1, count = count_in("filtercount"); i <= count; ++i) {
    const auto name = "field" + std::to_string(i);
    Filter filter;
    if (url.parameter(name) == "block") {
      for (std::int64_t j = 1, members = count_in(name + "count"); j <= members; ++j) {
        copy(name, std::to_string(j), "field\1", std::to_string(filter.fields.size() + 1), filter);
      }
      filter.text.insert(0, fmt::format("&field\1=block&field\1count={}", filter.fields.size()));
    } else {
      copy("", std::to_string(i), "", "\1", filter);
    }
    if (!filter.fields.empty()) filters_.push_back(std::move(filter));
  }
  // With one plain filter the combination is moot; a block's members combine by its opposite.
  if (filters_.size() == 1 && filters_[0].fields.size() == 1) any_ = false;
  if (filters_.empty()) any_ = false;
}

void CdashFilters::add(const std::string& field, int compare, const std::string& value) {
  filters_.push_back(
      {{field},
       fmt::format("&field\1={}&compare\1={}&value\1={}", field, compare, percent_encode(value))});
}

bool CdashFilters::uses(std::string_view field) const {
  return std::ranges::any_of(filters_,
                             [&](const Filter& filter) { return has(filter.fields, field); });
}

bool CdashFilters::sets_dates() const {
  return uses("buildstarttime") || uses("buildstamp") || uses("revision");
}

Extent CdashFilters::extent() const {
  auto extent = Extent::complete;
  for (const auto& filter : filters_) {
    for (const auto& field : filter.fields)
      extent = std::min(extent, cdash::extent_under_filter(field));
  }
  return extent;
}

std::string CdashFilters::query() const {
  if (filters_.empty()) return "";
  auto text = fmt::format("&filtercount={}&filtercombine={}", filters_.size(), any_ ? "or" : "and");
  for (std::size_t i = 0; i < filters_.size(); ++i)
    text += replace_all(filters_[i].text, "\1", std::to_string(i + 1));
  return text;
}

std::optional<CdashLink> read_cdash_link(const Url& url) {
  static const Pattern script(R"(^(.*?)(?:/api/v1)?/(\w+)\.php$)");
  static const Pattern numbered(R"(^(.*?)/(test|build|project|site)s?/(\d{1,15})(?:/.*)?$)");
  static const Pattern named_project(R"(^(.*?)/projects(?:/([^/]+)(?:/.*)?|/?)$)");
  CdashLink link{.project = url.parameter("project").value_or("")};
  std::string root;
  std::string page;
  std::int64_t number = 0;
  if (contains(url.path, "/job/") && link.project.empty()) return std::nullopt;
  if (script.find(url.path, &root, &page)) {
    link.build = id_in(url, "buildid");
    if (page == "testDetails") {
      link.build = id_in(url, "build");
      link.test = id_in(url, url.parameter("test") ? "test" : "buildtestid");
    }
  } else if (numbered.find(url.path, &root, &page, &number)) {
    if (page == "test") link.test = number;
    if (page == "build") link.build = number;
    if (page == "project") link.project_id = number;
  } else if (std::string name; named_project.find(url.path, &root, &name)) {
    link.project = percent_decode(name);
  } else if (!link.project.empty()) {
    root = url.path.substr(0, url.path.find_last_not_of('/') + 1);
    page = "index";
  } else {
    return std::nullopt;
  }
  link.base = url.origin + root;
  link.parent = id_in(url, "parentid");
  for (const auto* key : {"begin", "from", "date"})
    link.first_day = link.first_day ? link.first_day : day_in(url, key);
  for (const auto* key : {"end", "to", "date"})
    link.last_day = link.last_day ? link.last_day : day_in(url, key);

  if (page == "index" || page == "viewBuildGroup") {
    link.build_filters = CdashFilters(url);
    for (const auto* key : {"subproject", "buildgroup"}) {
      if (const auto value = url.parameter(key).value_or(""); !value.empty())
        link.build_options += fmt::format("&{}={}", key, percent_encode(value));
    }
  } else if (page == "queryTests" || page == "viewTest") {
    link.test_filters = CdashFilters(url);
    // A build's list has two fields that a query lacks, so with them the whole build is taken.
    if (link.test_filters.uses("subproject") || link.test_filters.uses("timestatus"))
      link.test_filters = {};
    if (const auto limit = id_in(url, "limit")) link.row_limit = fmt::format("&limit={}", *limit);
  } else if (const auto filters = url.parameter("filters"); filters && page == "build") {
    link.test_filters = filters_of_graphql(*filters);
  } else if (page == "testSummary") {
    link.test_filters.add("testname", compare_is, url.parameter("name").value_or(""));
  }
  if (has({"testSummary", "viewSite", "site"}, page) && id_in(url, "project")) {
    link.project_id = id_in(url, "project");
    link.project.clear();
  }
  for (const auto& [flag, status] :
       {std::pair{"onlyfailed", "failed"}, {"onlypassed", "passed"}, {"onlynotrun", "notrun"}}) {
    if (url.parameter(flag) && link.test_filters.can_narrow())
      link.test_filters.add("status", compare_is, status);
  }
  return link;
}

}  // namespace overrun
