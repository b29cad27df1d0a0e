#include "sources/cdash/resolve_link.hpp"

#include "formats/cdash.hpp"

namespace overrun {
namespace {

struct LinkTarget {
  std::string project;
  std::string site;
  std::string build;
  std::string test;
  std::optional<Day> day;
  std::optional<Instant> started;
  std::optional<std::int64_t> build_id;
};

LinkTarget target_in(const Json& build) {
  return {.project = build["project"]["name"].text(),
          .site = build["site"]["name"].text(),
          .build = build["name"].text(),
          .started = parse_instant(build["startTime"].text()),
          .build_id = build["id"].integer()};
}

LinkTarget find_test(CdashApi& api, const CdashLink& link) {
  auto query = fmt::format("buildtestid={}", *link.test);
  if (link.build) query = fmt::format("test={}&build={}", *link.test, *link.build);
  const auto reply = api.pull().http.send(api.test_details(query), api.pull().observer);
  if (link.build && (reply.status == 400 || (reply.status == 500 && call_is_retired(reply))))
    return {};  // an old link on a new server: its build still counts
  if (call_is_retired(reply)) {
    const auto document = api.get_graphql(
        "query($test: ID!) { test(id: $test) { name "
        "build { id name startTime site { name } project { name } } } }",
        fmt::format(R"("test":"{}")", *link.test));
    const auto test = document->root()["data"]["test"];
    auto target = target_in(test["build"]);
    target.test = test["name"].text();
    return target;
  }
  const auto rows = cdash::read_test_details(api.read(reply)->root());
  if (!rows) return {};
  const auto& found = rows->submission;
  return {.project = found.project,
          .site = found.site,
          .build = found.build,
          .test = found.runs.front().test,
          .day = found.day,
          .build_id = rows->id};
}

LinkTarget find_build(CdashApi& api, std::int64_t id) {
  const auto reply = api.pull().http.get(api.url("buildSummary", fmt::format("buildid={}", id)),
                                         api.pull().observer);
  if (call_is_retired(reply)) {
    return target_in(api.get_graphql("query($build: ID!) { build(id: $build) { name startTime site "
                                     "{ name } project { name } } }",
                                     fmt::format(R"("build":"{}")", id))
                         ->root()["data"]["build"]);
  }
  const auto document = api.read(reply);
  const auto root = document->root();
  return {.project = root["projectname"].text(),
          .site = root["build"]["site"].text(),
          .build = root["build"]["name"].text(),
          .day = parse_day(root["date"].text())};
}

std::string project_named_by(CdashApi& api, const CdashLink& link) {
  // Up to 4, only a test's summary leads from an id to a name. On 5 it still sets the cookie.
  const auto reply = api.pull().http.get(
      api.url("testSummary", fmt::format("project={}&name=any&date={}", *link.project_id,
                                         day_text(link.last_day.value_or(day_of(now()))))),
      api.pull().observer);
  if (!call_is_retired(reply)) return api.read(reply)->root()["projectname"].text();
  return api
      .get_graphql("query($project: ID!) { project(id: $project) { name } }",
                   fmt::format(R"("project":"{}")", *link.project_id))
      ->root()["data"]["project"]["name"]
      .text();
}

/// GraphQL gives a start, but only the index knows where testing days begin.
Day testing_day(const CdashApi& api, const std::string& project, Instant started) {
  const auto guess = day_of(started);
  const auto document =
      api.get("index", fmt::format("project={}&date={}", percent_encode(project), day_text(guess)));
  if (cdash::is_future(document->root())) return guess - Days(1);
  const auto index = cdash::read_index(document->root(), "");
  if (!index.day_start) return guess;
  return guess + std::chrono::floor<Days>(started - *index.day_start);
}

}  // namespace

void resolve_link(CdashApi& api, CdashLink& link) {
  if (link.test || link.build) {
    LinkTarget target;
    if (link.test) target = find_test(api, link);
    if (target.project.empty() && link.build) target = find_build(api, *link.build);
    if (target.project.empty() || (!target.day && !target.started)) {
      throw Error("CDash has no such {}: it was deleted, or {}", link.test ? "test" : "build",
                  access_advice(api.pull()));
    }
    link.project = target.project;
    if (!target.day) target.day = testing_day(api, target.project, *target.started);
    link.first_day = target.day;
    link.last_day = target.day;
    link.only_build = {target.site, target.build};
    if (!link.build) link.build = target.build_id;
    if (!target.test.empty()) link.test_filters.add("testname", compare_is, target.test);
  }
  if (link.project.empty() && link.project_id) {
    link.project = project_named_by(api, link);
    if (link.project.empty())
      throw Error("CDash has no such project: it was deleted, or {}", access_advice(api.pull()));
  }
  if (link.project.empty())
    throw Error(
        "this CDash address names no project; paste that of a dashboard, such as "
        "index.php?project=NAME");
}

}  // namespace overrun
