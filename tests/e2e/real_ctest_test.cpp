#include "support/harness.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

/// A real CMake and gtest project, whose debug build needs 4.6 s and has a limit of 4 s.
class RealCtest : public Test {
 protected:
  void make_project(const std::string& test_definition, int debug_microseconds = 55'000) {
    microseconds_ = debug_microseconds;

    box.write("src/CMakeLists.txt",
              "cmake_minimum_required(VERSION 3.22)\nproject(P "
              "NONE)\ninclude(CTest)\nadd_subdirectory(tests)\n");
    box.write(
        "src/tests/CMakeLists.txt",
        "add_executable(t IMPORTED)\nset_target_properties(t PROPERTIES IMPORTED_LOCATION \"" +
            program("gtest-program").string() + "\")\n" + test_definition);
    run(" git -C src init -q");
    ASSERT_NE(test(debug), 0);
    ASSERT_EQ(test(opt), 0);
    box.ok({"import", box / debug, box / opt});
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
    return box
        .shell(fmt::format("MICROSECONDS={} ctest -T Test --timeout 4",
                           build == debug ? microseconds_ : 5000),
               build)
        .code;
  }

  /// Patches and tests both builds again. Returns the cases that the debug build then ran.
  Names cases_after(Names patch) {
    patch.insert(patch.end(), {"patch", "--source", box / "src"});
    box.write("p.diff", box.ok(patch));
    run("git -C src apply ../p.diff");
    EXPECT_EQ(box.ok(patch), "");
    EXPECT_EQ(test(debug), 0);
    EXPECT_EQ(test(opt), 0);
    const Sandbox after;
    after.ok({"import", box / debug, box / opt});
    EXPECT_THAT(after.json({"cases", "--build", opt}), SizeIs(4));
    return after.json({"cases", "--build", debug}).column("case");
  }

  void expect_only_the_advised_case_gone(const std::string& style) {
    EXPECT_THAT(texts(box.json({"advise"}).at(0)["disable"]), ElementsAre("S.a_double_int_int"));
    EXPECT_THAT(
        cases_after({"--style", style}),
        ElementsAre("S.a_double_int_size_t", "S.b_double_int_int", "S.b_double_int_size_t"));
  }

  const std::string debug = "P-atdm-ride-gnu-debug";
  const std::string opt = "P-atdm-ride-gnu-opt";
  Sandbox box;

 private:
  int microseconds_ = 0;
};

TEST_F(RealCtest, StyleCmakeCuresATimeout) {
  make_project("add_test(NAME unit COMMAND t)\n");
  expect_only_the_advised_case_gone("cmake");
}

TEST_F(RealCtest, StyleCmakeOutdoesAFilterInTheCommand) {
  make_project("add_test(NAME unit COMMAND t --gtest_filter=S.*)\n");
  expect_only_the_advised_case_gone("cmake");
}

TEST_F(RealCtest, StyleAtdmCuresATimeout) {
  box.write("src/cmake/std/atdm/ride/tweaks/GNU-RELEASE-SERIAL.cmake", "");
  box.write("src/cmake/std/atdm/ride/tweaks/GNU-DEBUG-SERIAL.cmake",
            "INCLUDE(\"${CMAKE_CURRENT_LIST_DIR}/ALL.cmake\")");
  box.write("src/cmake/std/atdm/ride/tweaks/ALL.cmake",
            "ATDM_SET_CACHE(unit_MPI_1_EXTRA_ARGS \"--gtest_filter=-Other.*\" CACHE STRING)\n");
  make_project(R"(macro(ATDM_SET_CACHE variable value cache type)
  set(${variable} "${value}" CACHE ${type} "")
endmacro()
if(BUILDNAME MATCHES debug)
  include(../cmake/std/atdm/ride/tweaks/GNU-DEBUG-SERIAL.cmake)
endif()
add_test(NAME unit_MPI_1 COMMAND t ${unit_MPI_1_EXTRA_ARGS})
)");
  expect_only_the_advised_case_gone("atdm");
}

TEST_F(RealCtest, ShardsLoseNoCase) {
  make_project(
      "add_test(NAME unit COMMAND t)\nset_tests_properties(unit PROPERTIES LABELS \"a;b\")\n");
  EXPECT_THAT(cases_after({"--style", "cmake", "--remedy", "split"}), SizeIs(4));
}

TEST_F(RealCtest, ARaisedLimitLosesNoCase) {
  make_project("add_test(NAME unit COMMAND t)\n");
  EXPECT_THAT(cases_after({"--style", "cmake", "--remedy", "raise_limit"}), SizeIs(4));
}

TEST_F(RealCtest, ADiscoveredTestIsDisabledAsAWhole) {
  box.write("src/discover.cmake",
            "include(GoogleTest)\ngtest_discover_tests(t DISCOVERY_MODE PRE_TEST)\n");

  make_project("include(../discover.cmake)\n", 90'000);
  EXPECT_THAT(
      cases_after({"--style", "cmake"}),
      UnorderedElementsAre("S.a_double_int_size_t", "S.b_double_int_int", "S.b_double_int_size_t"));
}

}  // namespace
}  // namespace overrun::test
