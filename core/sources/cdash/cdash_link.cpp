#include "sources/cdash/cdash_link.hpp"

#include "base/error.hpp"
#include "base/input_limits.hpp"
#include "base/pattern.hpp"

namespace overrun {
namespace {

std::optional<std::int64_t> id_in(const Url& url, std::string_view key) {
  const auto id = parse_integer(url.parameter(key).value_or(""));
  if (!id || *id <= 0) return std::nullopt;
  return id;
}

std::optional<Day> day_in(const Url& url, std::string_view key) {
  const auto text = url.parameter(key).value_or("");
  if (text.empty()) return std::nullopt;
  if (const auto day = parse_day(text)) return day;
  if (text == "today" || text == "now") return day_of(now());
  if (text == "yesterday") return day_of(now()) - Days(1);
  static const Pattern relative(R"(^(\d{1,4}) (day|week)s? ago$)");
  int count = 0;
  if (std::string unit; relative.find(text, &count, &unit)) {
    if (unit == "week") return day_of(now()) - std::chrono::weeks(count);
    return day_of(now()) - Days(count);
  }
  throw Error("the address gives {}={}, which is not a date of the form YYYY-MM-DD", key,
              shortened(one_line(text), input_limits::quoted_word_bytes));
}

/// The first of these parameters that the address has.
std::optional<Day> first_day_in(const Url& url, std::initializer_list<const char*> keys) {
  for (const auto* key : keys) {
    if (const auto day = day_in(url, key)) return day;
  }
  return std::nullopt;
}

/// Takes the filters of the kind of page that the address points to.
void read_page_filters(const Url& url, const std::string& page, CdashLink& link) {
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
  for (const auto& [flag, status] :
       {std::pair{"onlyfailed", "failed"}, {"onlypassed", "passed"}, {"onlynotrun", "notrun"}}) {
    if (url.parameter(flag) && link.test_filters.can_narrow())
      link.test_filters.add("status", compare_is, status);
  }
}

}  // namespace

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
      link.test = id_in(url, "buildtestid");
      if (url.parameter("test")) link.test = id_in(url, "test");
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
  link.first_day = first_day_in(url, {"begin", "from", "date"});
  link.last_day = first_day_in(url, {"end", "to", "date"});

  read_page_filters(url, page, link);
  if (has({"testSummary", "viewSite", "site"}, page) && id_in(url, "project")) {
    link.project_id = id_in(url, "project");
    link.project.clear();
  }
  return link;
}

}  // namespace overrun
