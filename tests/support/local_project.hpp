#pragma once

#include "support/cmake_project.hpp"

#include <fmt/core.h>

namespace overrun::test {

/// A real CMake project in `src`, configured into `build`, with one gtest program whose cases are
/// chosen by name: see support/gtest_program.
class LocalProject {
 public:
  explicit LocalProject(const Sandbox& box) : box_(box), cmake_(box) {}

  /// The test `unit` has just these cases of the suite X, where `sleep_N` takes N times 10 ms.
  /// `more` follows its definition, and `arguments` are its own.
  void configure(const Names& cases, const std::string& more = "",
                 const std::string& arguments = "") const {
    cmake_.write(fmt::format(R"(add_test(NAME unit COMMAND ${{PROGRAM}} --gtest_filter=X* {})
set_property(TEST unit PROPERTY ENVIRONMENT "EXTRA_CASES=X.{}" MICROSECONDS=10000 CASE_LOG=case.log)
{}
)",
                             arguments, join(cases, "\\nX."), more));
    cmake_.configure("build", "-DCMAKE_BUILD_TYPE=Debug");
  }

  /// Three nights of a slower machine's build `gcc-debug`, on each of which the cases took these
  /// times in turn until the limit cut one.
  void import_timeouts(const std::vector<std::pair<std::string, double>>& seconds,
                       double limit) const {
    std::string output = fmt::format(
        "Note: Google Test filter = X*\n[==========] Running {} tests from 1 test suite.\n",
        seconds.size());
    double spent = 0;
    for (const auto& [name, taken] : seconds) {
      output += fmt::format("[ RUN      ] X.{}\n", name);
      if ((spent += taken) > limit) break;
      output += fmt::format("[       OK ] X.{} ({:.0f} ms)\n", name, taken * 1000);
    }
    for (const auto* night : {"2025-03-01", "2025-03-02", "2025-03-03"}) {
      const auto log = fmt::format(
          "    Start 1: unit\n1/1 Test #1: unit ....***Timeout {:.2f} sec\n{}\n\n0% tests passed, "
          "1 tests failed out of 1\n",
          limit + 0.01, output);
      box_.ok({"import", box_.write("night.log", log), "--build", "gcc-debug", "--site", "node",
               "--project", "P", "--date", night});
    }
  }

  Names command(const std::string& name, const Names& more = {}) const {
    Names words{name, "--build-dir", box_ / "build", "--test", "unit"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  /// In the order in which they ran.
  Names cases_started() const { return split(read(box_ / "build/tests/case.log"), "\n"); }
  /// Every file of the project and its build folder with its content, but for the cases' own log.
  std::string files() const {
    return box_
        .shell("find src build ! -name case.log -printf '%p\\n' -type f -exec cksum {} + | sort")
        .out;
  }

  const CmakeProject& cmake() const { return cmake_; }

 private:
  const Sandbox& box_;
  CmakeProject cmake_;
};

}  // namespace overrun::test
