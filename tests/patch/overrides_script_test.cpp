#include "base/embedded.hpp"
#include "base/error.hpp"
#include "support/cmake_project.hpp"
#include "support/simulation.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

namespace overrun::test {
namespace {

using namespace testing;

/// The scripts of resources/patch under the real CMake, CTest and gtest, with rules by hand.
class OverridesScript : public Test {
 protected:
  void set_up(const std::string& tests, const std::string& rules,
              const std::string& arguments = "") {
    project.write(tests);
    box.write("src/CMakeLists.txt",
              read(box / "src/CMakeLists.txt") + "include(test-overrides/overrides.cmake)\n");
    box.write("src/test-overrides/overrides.cmake", embedded_files().at("patch/overrides.cmake"));
    box.write("src/test-overrides/ctest.cmake", script);
    box.write("src/test-overrides/rules.cmake", rules);
    project.configure("b", arguments);
  }

  Sandbox box;
  CmakeProject project{box};
  std::string script{embedded_files().at("patch/ctest.cmake")};
  const std::string a_int = twin("a", "int");
  const std::string a_size = twin("a", "size_t");
  const std::string b_int = twin("b", "int");
  const std::string b_size = twin("b", "size_t");
  const std::string plain = "add_test(NAME t COMMAND ${PROGRAM})\n";
};

TEST_F(OverridesScript, ReachesTestsHoweverTheyWereAdded) {
  box.write("src/tests/run.cmake",
            "execute_process(COMMAND ${PROGRAM} COMMAND_ERROR_IS_FATAL ANY)\n");
  const Names tests{"loop_1", "launched", "scripted", "shelled", "with_env", "old_form"};
  std::string rules;
  for (const auto& test : tests)
    rules +=
        fmt::format("override_skip(* {0} {1})\noverride_part(* {0} {2})\n", test, a_int, b_int);
  set_up(R"(function(wrapper name)
  add_test(NAME ${name} COMMAND ${ARGN})
endfunction()
foreach(n 1 2)
  wrapper(loop_${n} ${PROGRAM})
endforeach()
wrapper(launched env X=1 ${PROGRAM})
wrapper(scripted ${CMAKE_COMMAND} -DPROGRAM=${PROGRAM} -P ${CMAKE_CURRENT_SOURCE_DIR}/run.cmake)
wrapper(shelled sh -c "${PROGRAM} --gtest_filter='S.*' && true")
wrapper(with_env ${CMAKE_COMMAND} -E env GTEST_FILTER=S.* ${PROGRAM})
add_test(old_form ${PROGRAM})
)",
         rules);
  for (const auto* folder : {"b", "b/tests"}) {
    auto ran = project.run(folder);
    for (const auto& test : tests) {
      EXPECT_THAT(ran[test], ElementsAre(a_size, b_size)) << test;
      EXPECT_THAT(ran[test + "_part2"], ElementsAre(b_int)) << test;
    }
    EXPECT_THAT(ran["loop_2"], SizeIs(4));
  }
}

TEST_F(OverridesScript, ChangesDiscoveredTests) {
  set_up(
      "add_executable(t IMPORTED)\nset_target_properties(t PROPERTIES IMPORTED_LOCATION "
      "${PROGRAM})\n"
      "include(GoogleTest)\ngtest_discover_tests(t DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 5)\n",
      fmt::format("override_properties(* {} DISABLED TRUE)\noverride_properties(* {} TIMEOUT 77)\n",
                  a_int, b_int));
  EXPECT_THAT(all_cases(project.run("b")), ElementsAre(a_size, b_int, b_size));
  EXPECT_THAT(project.property("b", b_int, "TIMEOUT"), StartsWith("77"));
  EXPECT_THAT(project.property("b", b_size, "TIMEOUT"), StartsWith("5"));
}

TEST_F(OverridesScript, PartsKeepTheCommandAndThePropertiesButNotTheReportsName) {
  set_up(
      R"(add_test(NAME t COMMAND ${PROGRAM} "" "x;y" [=[a]b[ "q" ${no}]=] --gtest_output=xml:out.xml)
set_tests_properties(t PROPERTIES LABELS "l;m" TIMEOUT 5 RESOURCE_LOCK gpu ENVIRONMENT "A=1;B=2")
)",
      "override_part(* t S.x)\noverride_properties(* t TIMEOUT 77)\noverride_arguments(* t "
      "--more)\n");
  EXPECT_THAT(
      project.command("b", "t_part2"),
      ElementsAre(_, "", "x;y", R"(a]b[ "q" ${no})", "--gtest_output=xml:out_part2.xml", "--more"));
  EXPECT_THAT(project.command("b", "t"), Contains("--gtest_output=xml:out.xml"));
  EXPECT_EQ(project.property("b", "t_part2", "LABELS"), "l;m");
  EXPECT_EQ(project.property("b", "t_part2", "RESOURCE_LOCK"), "gpu");
  EXPECT_EQ(project.property("b", "t_part2", "ENVIRONMENT"), "A=1;B=2");
  EXPECT_THAT(project.property("b", "t_part2", "TIMEOUT"), StartsWith("77"));
}

/// Whatever filter the test has, and wherever from: each case that it ran runs exactly once, but
/// for those that are skipped by name. gtest itself says what the filter means.
TEST_F(OverridesScript, LosesAndGainsNoCaseUnderAnyFilter) {
  const Names patterns{
      "*",   "S.*",  "*_int", "S.a_*", "S.?_double_int_size_t", "Cg/*", "Cg/std??complex<float>.*",
      b_int, "New.*"};
  const Names movable{a_int, a_size, b_int, b_size, "Cg/std??complex<float>.Foo"};
  std::mt19937 random(13);
  const auto some = [&](const Names& from, std::size_t most) {
    auto picked = from;
    std::ranges::shuffle(picked, random);
    picked.resize(random() % (most + 1));
    return picked;
  };
  const Names ways{
      "add_test(NAME {0} COMMAND ${{PROGRAM}} \"--gtest_filter={1}\")\n",
      "add_test(NAME {0} COMMAND ${{PROGRAM}})\nset_tests_properties({0} PROPERTIES ENVIRONMENT "
      "\"GTEST_FILTER={1}\")\n",
      "add_test(NAME {0} COMMAND ${{PROGRAM}})\nset_tests_properties({0} PROPERTIES "
      "ENVIRONMENT_MODIFICATION \"GTEST_FILTER=set:{1}\" ENVIRONMENT GTEST_FILTER=loses)\n",
      "add_test(NAME {0} COMMAND ${{PROGRAM}})\n"};  // has the job's
  constexpr std::size_t draws = 32;
  std::string tests;
  std::string rules;
  std::vector<Names> skipped;
  for (std::size_t i = 0; i < draws; ++i) {
    const auto filter = join(some(patterns, 3), ":") + "-" + join(some(patterns, 1), ":");
    for (const auto* name : {"before", "after"})
      tests +=
          fmt::format(fmt::runtime(ways[i % ways.size()]), fmt::format("{}{}", name, i), filter);
    skipped.push_back(some({a_int, b_size}, 1));
    for (const auto& name : skipped.back())
      rules += fmt::format("override_skip(* after{} {})\n", i, name);
    if (i % 5 == 0) rules += fmt::format("override_shards(* after{} 3)\n", i);
    for (const auto& name : some(movable, i % 5 == 0 ? 0 : 2))
      rules += fmt::format("override_part(* after{} {})\n", i, name);
  }
  set_up(tests, rules);
  auto ran = project.run("b",
                         "GTEST_FILTER='S.*:New.*-*b_double_int_int' "
                         "EXTRA_CASES='New.later\nCg/std::complex<float>.Foo'");
  std::size_t cases = 0;
  for (std::size_t i = 0; i < draws; ++i) {
    auto expected = ran[fmt::format("before{}", i)];
    std::erase_if(expected, [&](const std::string& name) { return has(skipped[i], name); });
    CasesByTest parts;
    for (const auto* suffix : {"", "_part2", "_part3"})
      parts[suffix] = ran[fmt::format("after{}{}", i, suffix)];
    EXPECT_THAT(all_cases(parts), UnorderedElementsAreArray(expected)) << "draw " << i;
    cases += expected.size();
  }
  EXPECT_GT(cases, draws);
}

TEST_F(OverridesScript, FindsABuildByConditionByJobOrByBuildName) {
  const auto rules = fmt::format(
      "override_build(dbg WHEN [[OVERRIDES_BUILD_TYPE STREQUAL \"DEBUG\"]])\noverride_skip(dbg t "
      "{})\n"
      "override_build(job/x BY_NAME)\noverride_skip(job/x t {})\n",
      a_int, b_int);
  set_up(plain, rules, "-DCMAKE_BUILD_TYPE=debug");
  EXPECT_THAT(project.run("b")["t"], ElementsAre(a_size, b_int, b_size));
  project.configure("b", "-DCMAKE_BUILD_TYPE=Release");
  EXPECT_THAT(project.run("b", "CI_JOB_NAME=dbg")["t"], SizeIs(4));
  for (const auto* job : {"CI_JOB_NAME=job/x", "GITHUB_JOB=job/x", "JOB_NAME=job STAGE_NAME=x"})
    EXPECT_THAT(project.run("b", job)["t"], ElementsAre(a_int, a_size, b_size)) << job;
  project.configure("b", "-DBUILDNAME=job/x");
  EXPECT_THAT(project.run("b")["t"], ElementsAre(a_int, a_size, b_size));
  project.configure("b", "-G 'Ninja Multi-Config'");
  EXPECT_THAT(project.run("b", "", "-C Debug")["t"], SizeIs(3));
  EXPECT_THAT(project.run("b", "", "-C Release")["t"], SizeIs(4));
}

TEST_F(OverridesScript, ABuildsOwnSplitReplacesTheOneForEveryBuild) {
  set_up(plain, fmt::format("override_shards(* t 4)\noverride_build(own WHEN "
                            "TRUE)\noverride_part(own t {})\noverride_part(* t {})\n",
                            a_int, b_int));
  EXPECT_THAT(project.run("b"),
              ElementsAre(Pair("t", SizeIs(3)), Pair("t_part2", ElementsAre(a_int))));
}

TEST_F(OverridesScript, RefusesToFilterAShard) {
  set_up(plain +
             "set_tests_properties(t PROPERTIES ENVIRONMENT "
             "\"GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=0\")\n",
         "override_skip(* t S.x)\n");
  EXPECT_THAT([&] { project.run("b"); }, ThrowsMessage<Error>(HasSubstr("t is a gtest shard")));
}

TEST_F(OverridesScript, RefusesAShardThatTheCommandMakes) {
  set_up("add_test(NAME t COMMAND env GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=0 ${PROGRAM})\n",
         "override_skip(* t S.x)\n");
  EXPECT_THAT([&] { project.run("b"); }, ThrowsMessage<Error>(HasSubstr("t is a gtest shard")));
}

TEST_F(OverridesScript, RefusesAPartWhoseNameIsTaken) {
  const std::string other = "add_test(NAME t_part2 COMMAND ${PROGRAM})\n";
  for (const auto& tests : {plain + other, other + plain}) {
    set_up(tests, "override_part(* t S.x)\n");
    EXPECT_THAT([&] { project.run("b"); }, ThrowsMessage<Error>(HasSubstr("t_part2 is both")));
  }
}

TEST_F(OverridesScript, RefusesARuleForABuildThatIsNotDeclared) {
  EXPECT_THAT([&] { set_up(plain, "override_skip(typo t S.x)\n"); },
              ThrowsMessage<Error>(HasSubstr("no override_build for typo")));
}

TEST_F(OverridesScript, NeverDealsShardsAndPartsAtOnce) {
  set_up(plain, fmt::format("override_shards(* t 2)\noverride_part(* t {})\n", a_int));
  EXPECT_THAT(all_cases(project.run("b")), ElementsAre(a_int, a_size, b_int, b_size));
}

TEST_F(OverridesScript, MovesACaseThatOnlyItsPunctuationLetsThrough) {
  set_up("add_test(NAME t COMMAND ${PROGRAM} --gtest_filter=*float,*)\n",
         "override_part(* t \"Lu/<float, int>.Foo\")\n");
  EXPECT_THAT(project.run("b", "EXTRA_CASES='Lu/<float, int>.Foo'")["t_part2"], SizeIs(1));
}

TEST_F(OverridesScript, ABundledProjectKeepsItsOwnRules) {
  set_up(plain + "include(own/overrides.cmake OPTIONAL)\n",
         fmt::format("override_skip(* t {})\n", a_int));
  std::filesystem::copy(box / "src/test-overrides", box / "src/tests/own");
  box.write("src/tests/own/rules.cmake", fmt::format("override_skip(* t {})\n", b_int));
  box.write(
      "src/CMakeLists.txt",
      "cmake_minimum_required(VERSION 3.22)\nproject(P "
      "NONE)\ninclude(CTest)\ninclude(test-overrides/overrides.cmake)\nadd_subdirectory(tests)\n");
  project.configure("b");
  EXPECT_THAT(project.run("b")["t"], ElementsAre(a_size, b_size));
}

TEST_F(OverridesScript, StopsClearlyWhereTheOriginalCommandsAreGone) {
  // No CMake lacks them yet, so the script is made to look for others.
  script = replace_all(script, " _add_test", " _gone");
  set_up(plain, "");
  EXPECT_THAT([&] { project.run("b"); },
              ThrowsMessage<Error>(HasSubstr("no longer lets a script wrap")));
}

}  // namespace
}  // namespace overrun::test
