#include "support/cmake_project.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"

#include <algorithm>

namespace overrun::test {

Names all_cases(const CasesByTest& tests) {
  Names all;
  for (const auto& [test, cases] : tests) all.insert(all.end(), cases.begin(), cases.end());
  std::ranges::sort(all);
  return all;
}

void CmakeProject::write(const std::string& tests) const {
  box_.write("src/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(P NONE)
if(WITH_C)  # a real compiler slows each configure
  enable_language(C)
endif()
include(CTest)
add_subdirectory(tests)
)");
  box_.write("src/tests/CMakeLists.txt", tests);
}

std::string CmakeProject::shell(const std::string& command, const std::string& folder) const {
  // The tests may themselves run in a CI job, whose name must not select a rule.
  const auto result = box_.shell(
      "unset CI_JOB_NAME GITHUB_JOB JOB_NAME STAGE_NAME SYSTEM_JOBDISPLAYNAME; " + command, folder);
  if (result.code != 0) throw Error("`{}` exited with {}: {}", command, result.code, result.out);
  return result.out;
}

void CmakeProject::configure(const std::string& build, const std::string& arguments) const {
  shell(fmt::format("rm -rf {0} && CMAKE_GENERATOR=Ninja cmake -S src -B {0} '-DPROGRAM={1}' {2}",
                    build, program("gtest-program").string(), arguments),
        "");
}

CasesByTest CmakeProject::run(const std::string& build, const std::string& environment,
                              const std::string& arguments) const {
  static const Pattern start(R"(^ *Start +\d+: (.*))");
  static const Pattern passed(R"(^\d+: \[       OK \] (.*) \(\d+ ms\))");
  CasesByTest tests;
  std::string test;
  for (const auto& line : split(shell(environment + " ctest -V " + arguments, build), "\n")) {
    if (start.find(line, &test)) tests[test];
    if (std::string name; passed.find(line, &name)) tests[test].push_back(name);
  }
  return tests;
}

JsonRows CmakeProject::listing(const std::string& build) const {
  return JsonRows("[" + shell("ctest --show-only=json-v1", build) + "]");
}

std::string CmakeProject::property(const std::string& build, const std::string& test,
                                   const std::string& name) const {
  const auto rows = listing(build);
  for (const auto& listed : rows.at(0)["tests"].items()) {
    if (listed["name"].text() != test) continue;
    for (const auto& property : listed["properties"].items()) {
      const auto value = property["value"];
      if (property["name"].text() == name)
        return value.is_array() ? join(texts(value), ";") : value.text();
    }
    return "";
  }
  throw Error("{} has no test {}", build, test);
}

Names CmakeProject::command(const std::string& build, const std::string& test) const {
  const auto rows = listing(build);
  for (const auto& listed : rows.at(0)["tests"].items()) {
    if (listed["name"].text() == test) return texts(listed["command"]);
  }
  throw Error("{} has no test {}", build, test);
}

}  // namespace overrun::test
