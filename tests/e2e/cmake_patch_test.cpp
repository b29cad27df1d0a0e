#include "sample/test_xml_writer.hpp"
#include "support/cmake_project.hpp"
#include "support/simulation.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

/// Made-up nights go in; the patch is then judged by the real CMake, CTest and gtest.
class CmakePatch : public Test {
 protected:
  CmakePatch() { project.write("add_test(NAME unit COMMAND ${PROGRAM})\n"); }

  static std::vector<PlannedCase> cases(double factor) {
    return twins({{"a", 110}, {"b", 40}}, factor);
  }

  void import_night(const std::string& build, int number, std::vector<overrun::Run> runs) const {
    auto night = night_of(build, number);
    night.runs = std::move(runs);
    box.ok({"import", box.write("Test.xml", write_test_xml(night))});
  }

  /// Four nights on which `unit` times out in the first build and is quick in the second.
  void import_nights(const std::string& slow = "gnu-debug", const std::string& quick = "gnu-opt",
                     double factor = 2.1) const {
    for (int night = 0; night < 4; ++night) {
      import_night(slow, night, {gtest_run("unit", cases(factor))});
      import_night(quick, night, {gtest_run("unit", cases(0.1))});
    }
  }

  /// Applies the patch, and checks that a second one is empty.
  Result apply(Names arguments = {}) const {
    arguments.insert(arguments.end(), {"patch", "--source", box / "src", "--apply"});
    auto result = box.run(arguments);
    EXPECT_EQ(box.run(arguments).out, "");
    return result;
  }

  /// As a CI would that knows nothing of Overrun.
  void configure_both() const {
    project.configure("debug", "-DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_COMPILER_ID=GNU");
    project.configure("opt", "-DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER_ID=GNU");
  }

  void expect_opt_untouched() const {
    EXPECT_THAT(project.run("opt"), ElementsAre(Pair("unit", every_case)));
    for (const auto* name : {"TIMEOUT", "RUN_SERIAL", "DISABLED", "ENVIRONMENT_MODIFICATION"})
      EXPECT_EQ(project.property("opt", "unit", name), "");
  }

  void start_from_older_patch(const std::string& name) const {
    std::filesystem::remove_all(box / "src");
    std::filesystem::copy(Path(OLDER_PATCHES) / name, box / "src",
                          std::filesystem::copy_options::recursive);
  }

  void configure_by_name() const {
    project.configure("debug", "-DBUILDNAME=gnu-debug");
    project.configure("opt", "-DBUILDNAME=gnu-opt");
  }

  static overrun::Run shard(const std::string& test, int number,
                            const std::vector<PlannedCase>& all) {
    std::vector<PlannedCase> own;
    for (auto i = static_cast<std::size_t>(number - 1); i < all.size(); i += 2)
      own.push_back(all[i]);
    auto run = gtest_run(test, own);
    run.output = fmt::format("Note: This is test shard {} of 2.\n", number) + *run.output;
    return run;
  }

  std::string rules() const { return read(box / "src/test-overrides/rules.cmake"); }

  Sandbox box;
  CmakeProject project{box};
  const std::string a_int = twin("a", "int");
  const std::string a_size = twin("a", "size_t");
  const std::string b_int = twin("b", "int");
  const std::string b_size = twin("b", "size_t");
  const Names every_case{a_int, a_size, b_int, b_size};
};

TEST_F(CmakePatch, DisablesCasesInTheRightBuildOnly) {
  import_nights();
  const auto result = apply();
  EXPECT_EQ(result.code, 0);
  EXPECT_THAT(result.err, HasSubstr("No other known build matches"));
  configure_both();
  EXPECT_THAT(project.run("debug")["unit"], ElementsAre(a_size, b_int, b_size));
  expect_opt_untouched();
  project.configure("c_only", "-DCMAKE_BUILD_TYPE=Debug -DWITH_C=ON -DCMAKE_C_COMPILER=gcc");
  EXPECT_THAT(project.run("c_only")["unit"], SizeIs(3));
  project.configure("clang", "-DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_COMPILER_ID=Clang");
  EXPECT_EQ(project.run("clang")["unit"], every_case);
}

TEST_F(CmakePatch, SplitsInTheRightBuildOnlyAndRunsALaterCase) {
  import_nights();
  EXPECT_EQ(apply({"--remedy", "split"}).code, 0);
  configure_both();
  const auto ran = project.run("debug", "EXTRA_CASES=T.later");
  EXPECT_THAT(ran, ElementsAre(Pair("unit", SizeIs(3)), Pair("unit_part2", SizeIs(2))));
  EXPECT_THAT(all_cases(ran), ElementsAre(a_int, a_size, b_int, b_size, "T.later"));
  EXPECT_NE(has(ran.at("unit"), a_int), has(ran.at("unit"), a_size));
  expect_opt_untouched();
}

TEST_F(CmakePatch, SetsEachPropertyInTheRightBuildOnly) {
  const std::vector<double> factors{0.7, 2.5, 0.8, 1.7, 0.7, 2.5, 2.5, 0.9};
  for (int night = 0; night < std::ssize(factors); ++night) {
    import_night("gnu-debug", night,
                 {gtest_run("unit", cases(factors[static_cast<std::size_t>(night)]))});
    import_night("gnu-opt", night, {gtest_run("unit", cases(0.1))});
  }
  const auto limit = box.json({"advise", "--remedy", "raise_limit"}).at(0)["new_limit"].number();
  for (const auto* remedy : {"run_serial", "raise_limit", "disable_test"})
    EXPECT_EQ(apply({"--remedy", remedy}).code, 0);
  configure_both();
  EXPECT_EQ(project.property("debug", "unit", "RUN_SERIAL"), "true");
  EXPECT_EQ(std::stod(project.property("debug", "unit", "TIMEOUT")), limit);
  EXPECT_EQ(project.property("debug", "unit", "DISABLED"), "true");
  expect_opt_untouched();
}

TEST_F(CmakePatch, PutsACaseBack) {
  import_nights();
  apply({"--disable", "*_int_int"});
  for (int night = 4; night < 8; ++night)
    import_night("gnu-debug", night, {gtest_run("unit", cases(2.1), "*-" + a_int + ":" + b_int)});
  apply({"--enable", b_int});
  configure_both();
  EXPECT_THAT(project.run("debug")["unit"], ElementsAre(a_size, b_int, b_size));
}

TEST_F(CmakePatch, GoesByNameAndWarnsWhereItCannotTellTwoBuildsApart) {
  import_nights("white-debug", "ride-debug");
  const auto result = apply();
  EXPECT_EQ(result.code, 0);
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("tells white-debug from ride-debug"), HasSubstr("cmake_condition")));
  configure_both();
  EXPECT_EQ(project.run("debug", "CI_JOB_NAME=ride-debug")["unit"], every_case);
  EXPECT_THAT(project.run("debug", "CI_JOB_NAME=white-debug")["unit"], SizeIs(3));

  const auto policy = box.write(
      "policy.toml", "[[build]]\nmatch = 'white-*'\ncmake_condition = 'SITE STREQUAL \"white\"'\n");
  EXPECT_EQ(apply({"--policy", policy}).code, 0);
  project.configure("white", "-DSITE=white");
  project.configure("ride", "-DSITE=ride -DBUILDNAME=white-debug");
  EXPECT_THAT(project.run("white")["unit"], SizeIs(3));
  EXPECT_EQ(project.run("ride")["unit"], every_case);
}

TEST_F(CmakePatch, NeverGoesByTheNameThatCtestGivesToEveryBuild) {
  import_nights("Linux-c++", "release");
  const auto result = apply();
  EXPECT_EQ(result.code, 1);
  EXPECT_EQ(result.out, "");
}

TEST_F(CmakePatch, OnlyASplitAppliesToEveryBuildAndSaysSo) {
  import_nights("white-debug", "ride-debug");
  const auto result = apply({"--remedy", "split"});
  EXPECT_EQ(result.code, 0);
  EXPECT_THAT(result.err, HasSubstr("applies to every build"));
  EXPECT_THAT(rules(), HasSubstr("applies to every build"));
  configure_both();
  EXPECT_THAT(project.run("opt"), SizeIs(2));
  EXPECT_EQ(all_cases(project.run("opt")), every_case);
}

TEST_F(CmakePatch, NamesStayText) {
  const std::string name = "debug \"]=] ${x};$ENV{HOME}\\ @y@) message(FATAL_ERROR";

  for (int night = 0; night < 4; ++night) {
    import_night(name, night, {gtest_run("unit ${x}", cases(2.1))});
    import_night("opt", night, {gtest_run("unit ${x}", cases(0.1))});
  }
  project.write("add_test(NAME [=[unit ${x}]=] COMMAND ${PROGRAM})\n");
  EXPECT_EQ(apply().code, 0);
  configure_both();
  EXPECT_THAT(all_cases(project.run("debug")), SizeIs(3));
  EXPECT_EQ(all_cases(project.run("opt")), every_case);
}

TEST_F(CmakePatch, IsIncludedBeforeAnEarlyReturnAndKeepsWindowsLineEnds) {
  box.write("src/CMakeLists.txt",
            replace_all(read(box / "src/CMakeLists.txt") + "if(NOT DOCS)\n  return()\nendif()\n",
                        "\n", "\r\n"));
  import_nights();
  apply();
  EXPECT_THAT(replace_all(read(box / "src/CMakeLists.txt"), "\r\n", ""), Not(HasSubstr("\n")));
  configure_both();
  EXPECT_THAT(project.run("debug")["unit"], SizeIs(3));
}

TEST_F(CmakePatch, PartsContinueTheHistoryAndCanBeSplitFurther) {
  import_nights();
  const auto advice = box.json({"advise", "--remedy", "split"});
  const auto moved = join(texts(advice.at(0)["parts"].items().at(0)["cases"]), ":");
  apply({"--remedy", "split"});
  const auto import_parts = [&](int night, double first, double second) {
    import_night("gnu-debug", night,
                 {gtest_run("unit", cases(first), "*-" + moved),
                  gtest_run("unit_part2", cases(second), moved + "-")});
    import_night("gnu-opt", night, {gtest_run("unit", cases(0.1))});
  };
  import_parts(4, 2.1, 2.1);
  const auto risks = box.json({"risks", "--test", "unit", "--build", "gnu-debug"});
  EXPECT_THAT(risks.column("test"), UnorderedElementsAre("unit", "unit_part2"));
  EXPECT_THAT(risks.column("timeouts"), Each("0"));
  EXPECT_THAT(risks.column("limit_source"), Each("test_timeouts"));
  EXPECT_EQ(risks.where({{"test", "unit_part2"}})["part_of"].text(), "unit");
  EXPECT_THAT(box.json({"advise"}).column("action"), Each("watch"));
  EXPECT_EQ(box.ok({"patch", "--source", box / "src"}), "");
  const auto followed = box.json({"followup"});
  EXPECT_EQ(followed.at(0)["effect"].text() + " " + followed.at(0)["forecast_held"].text(),
            "in_effect true");
  EXPECT_THAT(box.json({"stale", "--source", box / "src"}), IsEmpty());

  for (int night = 5; night < 10; ++night) import_parts(night, 2.1, 3.7);
  EXPECT_THAT(box.run({"patch", "--style", "filter"}).out, IsEmpty());
  apply({"--remedy", "split"});
  configure_both();
  EXPECT_THAT(project.run("debug"), SizeIs(3));
  EXPECT_EQ(all_cases(project.run("debug")), every_case);
}

TEST_F(CmakePatch, ASecondSplitIsJudgedByItsOwnParts) {
  const auto part = [](const std::string& test, const std::vector<PlannedCase>& own) {
    return gtest_run(test, own, "S.*");
  };
  box.write("src/test-overrides/rules.cmake", "override_part(* unit S.c)\n");
  for (int night = 0; night < 4; ++night)
    import_night("gnu-opt", night,
                 {part("unit", {{"S.a", 280}, {"S.b", 280}}), part("unit_part2", {{"S.c", 450}})});
  apply({"--limit", "600"});
  import_night("gnu-opt", 4,
               {part("unit", {{"S.a", 280}}), part("unit_part2", {{"S.c", 450}}),
                part("unit_part3", {{"S.b", 280}})});
  const auto followed = box.json({"followup"});
  EXPECT_EQ(followed.at(0)["forecast_held"].text(), "true");
  EXPECT_NEAR(*followed.at(0)["seconds"].number(), 280, 1);
}

TEST_F(CmakePatch, NeverTakesTheNameOfATestThatTheProjectHas) {
  for (int night = 0; night < 4; ++night)
    import_night("gnu-debug", night,
                 {gtest_run("unit", cases(2.1)), gtest_run("unit_part2", {{"Other.x", 1}})});
  const auto result = apply({"--remedy", "split"});
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(result.err, HasSubstr("named like its parts"));
}

TEST_F(CmakePatch, NoSplitAppliesToABuildThatHasItsOwnShards) {
  for (int night = 0; night < 4; ++night) {
    import_night("nightly-a", night, {shard("unit", 1, cases(0.1))});
    import_night("nightly-b", night, {gtest_run("unit", cases(2.1))});
  }
  EXPECT_THAT(apply({"--remedy", "split"}).err, HasSubstr("is named nightly-b"));
  EXPECT_THAT(rules(), AllOf(HasSubstr("override_part(\"nightly-b\""), Not(HasSubstr("\"*\""))));
}

TEST_F(CmakePatch, BuildsThatShareAConditionNeverTakeEachOthersLastPass) {
  for (int night = 0; night < 4; ++night) {
    for (const auto* build : {"gnu-debug", "clang-debug"})
      import_night(build, night, {gtest_run("unit", cases(1.85))});
  }
  const auto policy =
      box.write("policy.toml", "[[build]]\nmatch = '*'\ncmake_condition = 'TRUE'\n");
  EXPECT_EQ(apply({"--policy", policy, "--limit", "600"}).code, 0);
  configure_both();
  EXPECT_EQ(all_cases(project.run("debug")), every_case);
}

TEST_F(CmakePatch, KeepsTheConditionOfOldRulesTrueAndNeverWidensIt) {
  import_nights();
  apply();
  box.write("src/test-overrides/rules.cmake",
            replace_all(rules(), "\"GNU\"", "\"GNU\" AND NOT MINE"));
  EXPECT_EQ(apply().out, "");
  for (int night = 4; night < 8; ++night)
    import_night("gnu-debug", night, {gtest_run("unit", cases(2.1), "*-" + a_int)});

  import_night("gnu-cuda-debug", 7, {gtest_run("unit", cases(0.1))});
  EXPECT_EQ(apply().code, 0);
  EXPECT_THAT(rules(), AllOf(HasSubstr("NOT MINE"), HasSubstr("NOT OVERRIDES_CUDA_VERSION")));

  import_night("gnu-debug-asan", 7, {gtest_run("unit", cases(0.1))});
  const auto asked = apply();
  EXPECT_EQ(asked.code, 1);
  EXPECT_THAT(asked.err, HasSubstr("may reach another build by now"));
  const auto policy =
      box.write("policy.toml", "[[build]]\nmatch = 'gnu-debug'\ncmake_condition = 'NOT ASAN'\n");
  EXPECT_EQ(apply({"--policy", policy}).code, 0);
  EXPECT_THAT(rules(), HasSubstr("NOT ASAN"));
}

TEST_F(CmakePatch, NeverFiltersOneShard) {
  for (int night = 0; night < 4; ++night) {
    import_night("gnu-debug", night,
                 {shard("unit_0", 1, cases(4.2)), shard("unit_1", 2, cases(4.2))});
    import_night("gnu-opt", night,
                 {shard("unit_0", 1, cases(0.1)), shard("unit_1", 2, cases(0.1))});
  }
  EXPECT_THAT(box.json({"advise"}).column("action"), ElementsAre("raise_limit", "raise_limit"));
  for (const auto* style : {"cmake", "filter"}) {
    const auto result =
        box.run({"patch", "--source", box / "src", "--style", style, "--disable", a_int});
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, HasSubstr("one shard"));
  }
}

TEST_F(CmakePatch, ATribitsCheckoutGetsFromItWhatItsVariablesCannotDo) {
  box.write("src/cmake/std/atdm/node/tweaks/GNU-DEBUG-SERIAL.cmake", "");
  import_nights("gnu-debug", "gnu-opt", 4);
  EXPECT_EQ(box.json({"advise", "--source", box / "src"}).at(0)["action"].text(), "split");
  EXPECT_EQ(box.json({"advise", "--source", box / "src", "--style", "atdm"}).at(0)["action"].text(),
            "disable");
  EXPECT_THAT(box.ok({"patch", "--source", box / "src", "--style", "atdm"}),
              HasSubstr("unit_EXTRA_ARGS"));
  EXPECT_THAT(box.ok({"patch", "--style", "filter"}), HasSubstr("\t--gtest_filter=-"));
  EXPECT_THAT(box.ok({"patch", "--style", "filter", "--remedy", "split"}),
              HasSubstr("\tGTEST_TOTAL_SHARDS="));
  apply();
  configure_both();
  EXPECT_EQ(all_cases(project.run("debug")), every_case);
  EXPECT_THAT(project.run("debug"), SizeIs(Gt(1)));
}

TEST_F(CmakePatch, AnOlderPatchThatHadNoEffectGetsOne) {
  import_nights();
  for (const auto* older : {"properties", "variable"}) {
    start_from_older_patch(older);
    configure_both();
    ASSERT_EQ(project.run("debug")["unit"], every_case);
    apply();
    configure_both();
    EXPECT_THAT(project.run("debug")["unit"], ElementsAre(a_size, b_int, b_size)) << older;
    expect_opt_untouched();
  }
}

TEST_F(CmakePatch, AnOlderPatchInEffectCanLoseAndRegainCases) {
  for (int night = 0; night < 4; ++night) {
    import_night("gnu-debug", night, {gtest_run("unit", cases(2.1), "-" + a_int)});
    import_night("gnu-opt", night, {gtest_run("unit", cases(0.1))});
  }
  for (const auto* older : {"properties", "variable"}) {
    start_from_older_patch(older);
    apply({"--limit", "600", "--disable", b_int});
    configure_by_name();
    EXPECT_THAT(project.run("debug")["unit"], ElementsAre(a_size, b_size)) << older;
    apply({"--limit", "600", "--enable", a_int});
    configure_by_name();
    EXPECT_THAT(project.run("debug")["unit"], ElementsAre(a_int, a_size, b_size)) << older;
    expect_opt_untouched();
  }
}

TEST_F(CmakePatch, AnOlderLimitIsReplaced) {
  import_nights("gnu-debug", "gnu-opt", 3);
  start_from_older_patch("limit");
  apply({"--remedy", "raise_limit"});
  configure_by_name();
  EXPECT_GT(std::stod(project.property("debug", "unit", "TIMEOUT")), 900);
  EXPECT_THAT(read(box / "src/test-overrides/gnu-debug.cmake"), Not(HasSubstr("TIMEOUT")));
}

TEST_F(CmakePatch, OlderShardsAreSplitAnew) {
  for (int night = 0; night < 4; ++night) {
    import_night("gnu-debug", night,
                 {shard("unit", 1, cases(3.7)), shard("unit_shard2", 2, cases(3.7))});
    import_night("gnu-opt", night, {gtest_run("unit", cases(0.1))});
  }
  start_from_older_patch("shards");
  EXPECT_EQ(apply({"--limit", "600"}).code, 0);
  configure_by_name();
  const auto ran = project.run("debug");
  EXPECT_THAT(ran, ElementsAre(Key("unit"), Key("unit_part2"), Key("unit_part3")));
  EXPECT_EQ(all_cases(ran), every_case);
  expect_opt_untouched();
}

}  // namespace
}  // namespace overrun::test
