#pragma once

#include "support/harness.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace overrun::test {

/// A real CMake project, whose debug build needs 4.6 s and has a limit of 4 s.
class RealProject : public testing::Test {
 protected:
  /// The definition knows the test program as `t`. Tests both builds, and imports them.
  void make_project(const std::string& test_definition) {
    box.write("src/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(P NONE)
include(CTest)
add_subdirectory(tests)
)");
    box.write("src/tests/CMakeLists.txt", fmt::format(R"(add_executable(t IMPORTED)
set_target_properties(t PROPERTIES IMPORTED_LOCATION "{}")
{})",
                                                      test_program.string(), test_definition));
    run("git -C src init -q");
    ASSERT_NE(test(debug), 0);
    ASSERT_EQ(test(opt), 0);
    import_afresh();
  }

  void run(const std::string& command) const {
    const auto result = box.shell(command);
    EXPECT_EQ(result.code, 0) << result.out;
  }

  /// Configures from scratch and returns ctest's exit code.
  int test(const std::string& build) const {
    run(
        fmt::format("rm -rf {0} && cmake -G Ninja -S src -B {0} -DBUILDNAME={0} -DSITE=white && "
                    "cmake --build {0}",
                    build));
    const int microseconds = build == debug ? debug_microseconds : 5000;
    return box.shell(fmt::format("MICROSECONDS={} ctest -T Test --timeout 4", microseconds), build)
        .code;
  }

  /// Two runs of a build within one minute have the same stamp, and would count as one.
  void import_afresh() const {
    std::filesystem::remove(box.cache());
    box.ok({"import", box / debug, box / opt});
  }

  void apply_patch(Names options) const {
    options.insert(options.end(), {"patch", "--source", box / "src"});
    box.write("p.diff", box.ok(options));
    run("git -C src apply ../p.diff");
    EXPECT_EQ(box.ok(options), "");
  }

  /// Patches and tests both builds again. Returns the cases that the debug build then ran.
  Names cases_after(const Names& patch_options) const {
    apply_patch(patch_options);
    EXPECT_EQ(test(debug), 0);
    EXPECT_EQ(test(opt), 0);
    import_afresh();
    EXPECT_THAT(box.json({"cases", "--build", opt}), testing::SizeIs(case_count));
    return box.json({"cases", "--build", debug}).column("case");
  }

  const std::string debug = "P-atdm-ride-gnu-debug";
  const std::string opt = "P-atdm-ride-gnu-opt";
  Sandbox box;
  Path test_program = program("gtest-program");
  std::size_t case_count = 4;
  int debug_microseconds = 55'000;
};

}  // namespace overrun::test
