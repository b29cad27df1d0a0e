#include "support/fake_cdash.hpp"

#include "formats/json.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace overrun::test {
namespace {

constexpr std::size_t ids_per_build = 100'000;

bool compare(const std::string& actual, int code, const std::string& wanted) {
  switch (code) {
    case 43: return std::stod(actual) > std::stod(wanted);
    case 61: return actual == wanted;
    case 62: return actual != wanted;
    case 63: return contains(lower(actual), lower(wanted));
    case 83: return actual > wanted;
    default: return actual < wanted;
  }
}

/// CDash's filter grammar. Empty if a field is unknown on the page.
std::optional<bool> passes(const Request& request, const Fields& row, const std::string& prefix,
                           int count, bool any) {
  bool result = !any || count == 0;
  for (int i = 1; i <= count; ++i) {
    const auto part = [&](const char* name) {
      return request.parameter(fmt::format("{}{}{}", prefix, name, i));
    };
    const auto block = fmt::format("field{}", i);
    if (part("field") != "block" && !row.contains(part("field"))) return std::nullopt;
    const auto one =
        part("field") == "block"
            ? passes(request, row, block, std::stoi(request.parameter(block + "count")), !any)
            : compare(row.at(part("field")), std::stoi(part("compare")), part("value"));
    if (!one) return std::nullopt;
    result = any ? result || *one : result && *one;
  }
  return result;
}

class Call {
 public:
  Call(const FakeCdash& server, const Request& request)
      : server_(server), request_(request), major_(server.version[0] - '0') {}

  Reply answer() const {
    const auto page = request_.path();
    if (page == "/cdash/graphql" && major_ >= 4) return graphql();
    const bool is_gone =
        major_ >= 5 && !page.ends_with("/index.php") && !page.ends_with("/queryTests.php");
    if (is_gone && request_.header("Authorization").empty())
      return rest(replace_all(page, "/cdash/api/v1/", ""));
    if (!server_.token.empty() && request_.header("Authorization") != "Bearer " + server_.token)
      return {401, R"({"requirelogin":1})"};
    auto reply = rest(replace_all(page, "/cdash/api/v1/", ""));
    if (!server_.token.empty()) reply.headers["Set-Cookie"] = "session=accepted; Path=/";
    return reply;
  }

 private:
  Reply rest(const std::string& page) const {
    const Reply retired{404, R"({"error":"","code":404})"};
    if (page == "index.php" || page == "queryTests.php") {
      if (request_.parameter("project") != server_.project)
        return major_ == 2 ? Reply{200, R"({"error":"This project does not exist."})"}
                           : Reply{401, R"({"requirelogin":1})"};
      return listing(page == "index.php");
    }
    if (major_ >= 5 && page == "testDetails.php") {
      const int status = server_.version < "5.3" ? 500 : 400;
      return {status,
              fmt::format(R"({{"error":"fileid query parameter is required","code":{}}})", status)};
    }
    if (major_ >= 5) return retired;
    if (page == "testDetails.php")
      return details(std::stoul(request_.parameter(major_ == 2 ? "test" : "buildtestid")));
    if (page == "testSummary.php" && request_.parameter("project") == "7")
      return {200, fmt::format("{{{}}}", header(parse_day(request_.parameter("date")).value()))};
    const auto* build = find(std::stoul("0" + request_.parameter("buildid")));
    if (build == nullptr) return {404, R"({"error":"This build does not exist.","code":404})"};
    if (page == "buildSummary.php")
      return {200, fmt::format(R"({{{},"build":{{"site":"{}","name":"{}"}}}})", header(build->day),
                               build->site, build->build)};
    Names files;
    for (const auto& commit : build->commits)
      files.push_back(fmt::format(R"({{"revision":"{}","author":"{}","log":"{}"}})", commit.id,
                                  commit.author, commit.message));
    return {200, fmt::format(R"({{"updategroups":[{{"directories":[{{"files":[{}]}}]}}]}})",
                             join(files, ","))};
  }

  const Submission* find(std::size_t id) const {
    return id >= 1 && id <= server_.builds.size() ? &server_.builds[id - 1] : nullptr;
  }

  std::string header(Day day) const {
    return fmt::format(
        R"("version":"{}","projectname":"{}","date":"{}","unixtimestamp":{},"updatetype":"Revision")",
        server_.version, server_.project, day_text(day), epoch_seconds(day + server_.day_start));
  }

  static std::string outcome(const Run& run) {
    return fmt::format(R"json("status":"{}","details":"Completed{}\n")json",
                       run.status == Status::passed    ? "Passed"
                       : run.status == Status::skipped ? "Not Run"
                                                       : "Failed",
                       run.status == Status::timeout ? " (Timeout)" : "");
  }

  std::string index_row(std::size_t id, const Submission& build) const {
    return fmt::format(
        R"({{"id":{},"site":"{}","buildname":"{}","builddatefull":{},"timefull":3600,"update":{{"files":"{}"}},"test":{{"pass":{}}}}})",
        id, build.site, build.build, epoch_seconds(build.started), build.revision,
        build.runs.size());
  }

  std::string test_row(std::size_t id, const Submission& build, std::size_t position) const {
    const auto test = id * ids_per_build + position;
    const auto* plural = major_ >= 4 ? "s" : "";
    return fmt::format(
        R"({{"testname":{},"site":"{}","buildName":"{}","buildstarttime":"{} UTC","time":{:.2f},{},"buildSummaryLink":"{}","testDetailsLink":"{}"}})",
        json_string(build.runs[position].test), build.site, build.build,
        instant_text(build.started).substr(0, 19), build.runs[position].seconds.value_or(0),
        outcome(build.runs[position]),
        major_ == 2 ? fmt::format("buildSummary.php?buildid={}", id)
                    : fmt::format("build{}/{}", plural, id),
        major_ == 2 ? fmt::format("testDetails.php?test={}&build={}", test, id)
                    : fmt::format("test{}/{}", plural, test));
  }

  Reply listing(bool is_index) const {
    const auto day = parse_day(request_.parameter("date")).value_or(day_of(now()));
    if (is_index && request_.parameters.contains("date") && day + server_.day_start > now())
      return {200,
              fmt::format(
                  R"json({{"version":"{}","error":"CDash cannot predict the future (yet)"}})json",
                  server_.version)};
    const auto parent = std::stoul("0" + request_.parameter("parentid"));
    const int filters = std::stoi("0" + request_.parameter("filtercount"));
    Names rows;
    for (std::size_t id = 1; id <= server_.builds.size(); ++id) {
      const auto& build = *find(id);
      if (parent > 0 ? id != parent
                     : build.day != day && !contains(request_.target, "buildstarttime"))
        continue;
      Fields fields{{"site", build.site},
                    {"buildname", build.build},
                    {"buildstarttime", instant_text(build.started)}};
      for (std::size_t i = 0; i < (is_index ? 1 : build.runs.size()); ++i) {
        if (!is_index && filters > 0) {
          const auto& run = build.runs[i];
          fields["testname"] = run.test;
          fields["time"] = fmt::format("{}", run.seconds.value_or(0));
          fields["status"] = run.status == Status::passed    ? "passed"
                             : run.status == Status::skipped ? "notrun"
                                                             : "failed";
        }
        const auto selected =
            passes(request_, fields, "", filters, request_.parameter("filtercombine") == "or");
        if (!selected) return {500, "unknown field"};
        if (*selected) rows.push_back(is_index ? index_row(id, build) : test_row(id, build, i));
      }
    }
    if (!is_index && rows.size() > server_.most_rows) return {500, "out of memory"};
    return {200, is_index
                     ? fmt::format(R"({{{},"buildgroups":[{{"name":"Nightly","builds":[{}]}}]}})",
                                   header(day), join(rows, ","))
                     : fmt::format(R"({{{},"builds":[{}]}})", header(day), join(rows, ","))};
  }

  Reply details(std::size_t id) const {
    const auto* build = find(id / ids_per_build);
    if (build == nullptr || !build->runs.at(id % ids_per_build).output)
      return {404, R"({"error":"not found","code":404})"};
    const auto& run = build->runs[id % ids_per_build];
    return {
        200,
        fmt::format(
            R"({{{},"test":{{"test":{},"site":"{}","build":"{}",{},"command":"run","output":{},"environment":"SECRET=hunter2"}}}})",
            header(build->day), json_string(run.test), build->site, build->build, outcome(run),
            json_string(*run.output))};
  }

  Reply graphql() const {
    const JsonDocument document(request_.body);
    const auto query = document.root()["query"].text();
    const auto variables = document.root()["variables"];
    const auto data = [](const std::string& text) {
      return Reply{200, "{\"data\":{" + text + "}}"};
    };
    if (variables["test"] && !variables["build"] && server_.version < "5.2")
      return {200, R"({"errors":[{"message":"Cannot query field \"build\" on type \"Test\"."}]})"};
    if (!server_.token.empty() && request_.header("Cookie") != "session=accepted") {
      if (!variables["build"]) return data(R"("project":null,"test":null)");
      return {200,
              R"({"errors":[{"message":"This action is unauthorized."}],"data":{"build":null}})"};
    }
    if (variables["project"])
      return data(fmt::format(R"("project":{{"name":"{}"}})", server_.project));
    const auto test = static_cast<std::size_t>(variables["test"].integer().value_or(0));
    const auto* build =
        find(variables["build"] ? static_cast<std::size_t>(*variables["build"].integer())
                                : test / ids_per_build);
    if (build == nullptr) return data(R"("build":null,"test":null)");
    if (contains(query, "updateFiles")) {
      const auto first = static_cast<std::size_t>(variables["after"].integer().value_or(0));
      const auto end = std::min(first + server_.commits_per_page, build->commits.size());
      Names edges;
      if (!contains(query, R"(status: "UPDATED")"))
        edges.emplace_back(R"({"node":{"revision":"-1","authorName":"Unknown","log":null}})");
      for (auto i = first; i < end; ++i) {
        edges.push_back(
            fmt::format(R"({{"node":{{"revision":"{}","authorName":"{}","log":"{}"}}}})",
                        build->commits[i].id, build->commits[i].author, build->commits[i].message));
      }
      return data(fmt::format(
          R"("build":{{"updateStep":{{"updateFiles":{{"pageInfo":{{"hasNextPage":{},"endCursor":"{}"}},"edges":[{}]}}}}}})",
          end < build->commits.size(), end, join(edges, ",")));
    }
    const auto& run = build->runs.at(test % ids_per_build);
    if (contains(query, "output")) {
      return data(fmt::format(
          R"("build":{{"tests":{{"edges":[{{"node":{{"command":"run","output":{}}}}}]}}}})",
          run.output ? json_string(*run.output) : "null"));
    }
    const auto about = fmt::format(
        R"("build":{{"name":"{}","startTime":"{}","site":{{"name":"{}"}},"project":{{"name":"{}"}}}})",
        build->build, instant_text(build->started), build->site, server_.project);
    return data(variables["test"]
                    ? fmt::format(R"("test":{{"name":{},{}}})", json_string(run.test), about)
                    : about);
  }

  const FakeCdash& server_;
  const Request& request_;
  int major_;
};

}  // namespace

void FakeCdash::end_on(Day last) {
  const auto shift = last - builds.back().day;
  for (auto& build : builds) {
    build.day += shift;
    build.started += shift;
  }
}

Handler FakeCdash::handler() {
  return [this](const Request& request) { return Call(*this, request).answer(); };
}

}  // namespace overrun::test
