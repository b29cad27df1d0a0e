#include "e2e/real_project.hpp"

namespace overrun::test {
namespace {

using namespace testing;

class RealCtest : public RealProject {
 protected:
  void expect_only_the_advised_case_gone(const std::string& style) {
    EXPECT_THAT(texts(box.json({"advise"}).at(0)["disable"]), ElementsAre("S.a_double_int_int"));
    EXPECT_THAT(
        cases_after({"--style", style}),
        ElementsAre("S.a_double_int_size_t", "S.b_double_int_int", "S.b_double_int_size_t"));
  }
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

  debug_microseconds = 90'000;
  make_project("include(../discover.cmake)\n");
  EXPECT_THAT(
      cases_after({"--style", "cmake"}),
      UnorderedElementsAre("S.a_double_int_size_t", "S.b_double_int_int", "S.b_double_int_size_t"));
}

}  // namespace
}  // namespace overrun::test
