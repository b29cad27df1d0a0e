#include "support/fake_jenkins.hpp"

#include "base/pattern.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace overrun::test {
namespace {

std::string json_of(const FakeJenkins::Build& build) {
  Names artifacts;
  for (const auto& [path, text] : build.artifacts)
    artifacts.push_back(fmt::format(R"({{"relativePath":"{}"}})", path));
  return fmt::format(
      R"({{{}"number":{},"url":"http://internal.invalid/","timestamp":{}000,"duration":3600000,"building":{},"result":"{}","artifacts":[{}],"actions":[{}{}null]}})",
      build.fields, build.number, epoch_seconds(build.started), build.result.empty(), build.result,
      join(artifacts, ","), build.actions,
      build.report.empty() ? "{}," : R"({"urlName":"testReport","totalCount":1},)");
}

std::string json_of(const FakeJenkins::Item& item, const std::string& tree) {
  const auto named = [](const Names& names) {
    Names entries;
    for (const auto& name : names)
      entries.push_back(
          fmt::format(R"({{"name":"{}","fullName":"{}","url":"http://internal.invalid/"}})",
                      split(name, "/").back(), name));
    return join(entries, ",");
  };
  if (!item.jobs.empty())
    return fmt::format(R"({{"_class":"{}","jobs":[{}]}})", item.kind, named(item.jobs));
  static const Pattern range(R"(allBuilds.*\{(\d+),(\d+)\})");
  std::size_t first = 0;
  std::size_t end = 0;
  range.find(tree, &first, &end);
  Names builds;
  for (auto i = first; i < std::min(end, item.builds.size()); ++i)
    builds.push_back(json_of(item.builds[i]));
  return fmt::format(R"({{"_class":"{}","activeConfigurations":[{}],"allBuilds":[{}]}})", item.kind,
                     named(item.configurations), join(builds, ","));
}

/// Applies the ranges of `tree`, and gives a case without output that of its suite, as Jenkins
/// does.
std::string part_of_report(const std::string& report, const std::string& tree) {
  auto whole = nlohmann::json::parse(report, nullptr, false);
  if (!whole.contains("suites")) return report;
  static const Pattern range_of_suites(R"(\]\{(\d+),(\d+)\}$)");
  static const Pattern range_of_cases(R"(\]\{(\d+),(\d+)\}\])");
  static const Pattern wants_case_output(R"(cases\[[^\]]*stdout)");
  const auto narrow = [&](nlohmann::json& list, const Pattern& range) {
    std::ptrdiff_t first = 0;
    std::ptrdiff_t end = 0;
    if (range.find(tree, &first, &end))
      list = nlohmann::json(list.begin() + first, list.begin() + end);
  };
  narrow(whole["suites"], range_of_suites);
  for (auto& suite : whole["suites"]) {
    narrow(suite["cases"], range_of_cases);
    for (auto& result : suite["cases"]) {
      if (!wants_case_output.find(tree)) {
        result.erase("stdout");
      } else if (result["stdout"].is_null()) {
        result["stdout"] = suite["stdout"];
      }
    }
  }
  return whole.dump();
}

}  // namespace

Handler FakeJenkins::handler() {
  return [this](const Request& request) -> Reply {
    if (request.header("Authorization") != authorization)
      return {request.header("Authorization").empty() ? 403 : 401,
              "<html>Authentication required</html>"};
    for (const auto& [path, item] : items) {
      const auto prefix = "/jenkins/" + path;
      if (request.path() == prefix + "api/json")
        return {200, json_of(item, request.parameter("tree"))};
      for (const auto& build : item.builds) {
        const auto own = fmt::format("{}{}/", prefix, build.number);
        if (!request.path().starts_with(own)) continue;
        const auto page = replace_all(request.path().substr(own.size()), "%20", " ");
        if (page == "api/json") return {200, json_of(build)};
        if (page == "consoleText") return {200, build.console};
        if (page == "testReport/api/json" && !build.report.empty())
          return {200, part_of_report(build.report, request.parameter("tree"))};
        if (const auto file = build.artifacts.find(replace_all(page, "artifact/", ""));
            file != build.artifacts.end())
          return {200, file->second};
      }
    }
    return {404, "<html>Not found</html>"};
  };
}

std::string FakeJenkins::report(const Names& cases) {
  Names entries;
  for (const auto& text : cases) {
    const auto parts = split(text, ":");
    entries.push_back(
        fmt::format(R"({{"className":"{0}","name":"{0}","status":"{1}","duration":{2}}})", parts[0],
                    parts[1], parts[2]));
  }
  return fmt::format(R"({{"suites":[{{"cases":[{}]}}]}})", join(entries, ","));
}

}  // namespace overrun::test
