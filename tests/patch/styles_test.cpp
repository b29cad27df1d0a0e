#include "formats/policy_file.hpp"
#include "frameworks/frameworks.hpp"
#include "patch/apply.hpp"
#include "patch/cmake/rules_file.hpp"
#include "patch/ini/ini_file.hpp"
#include "patch/style.hpp"
#include "patch/tribits/atdm_files.hpp"
#include "support/harness.hpp"
#include "support/simulation.hpp"
#include "workspace/patching.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

const std::string tweaks = "cmake/std/atdm/ride/tweaks/";
const std::string own = tweaks + "GNU-DEBUG-OPENMP.cmake";
const std::string include = "INCLUDE(\"${CMAKE_CURRENT_LIST_DIR}/ALL.cmake\")\n";

/// Patches that disable `S.new` in the test `t_MPI_1`.
class Patching : public Test {
 protected:
  Patching() {
    auto night = night_of("P-atdm-white-ride-gnu-debug-openmp", 0, "white");
    night.runs = {gtest_run("t_MPI_1", {{"S.old", 200}, {"S.new", 500}})};
    found = survey_of({night}, default_policy());
    advice = found.advice.at("t_MPI_1").at(0);
    plan = {{"atdm", box / "src"},
            {{advice.change_with({"S.new"}, {}), &advice}},
            describe_builds(found.history, default_policy())};
    write("CMakeLists.txt", "add_subdirectory(a)\n");
  }

  void write(const std::string& path, const std::string& text) const {
    box.write("src/" + path, text);
  }
  Change& change() { return plan.items[0].change; }

  /// Applies the diff with git, checks that a second patch is empty, and returns a file.
  std::string patched(const std::string& path) const {
    const auto patch = worded_patch(plan);
    box.write("p.diff", patch.text);
    const auto applied = box.shell("git init -q && git apply ../p.diff", "src");
    EXPECT_EQ(applied.code, 0) << applied.out << join(patch.left_out, "")
                               << join(patch.questions, "");
    EXPECT_EQ(worded_patch(plan).text, "");
    return read(box / "src" / path);
  }

  /// The value that CMake itself ends up with, given stand-ins for the ATDM macros.
  std::string value_in_cmake() const {
    patched(own);
    box.write("run.cmake",
              "macro(ATDM_SET_CACHE v value c type)\nset(${v} \"${value}\" CACHE ${type} "
              "\"\")\nendmacro()\n"
              "macro(ATDM_SET_CACHE_FORCE v value c type)\nset(${v} \"${value}\" CACHE ${type} "
              "\"\" FORCE)\nendmacro()\n"
              "include(src/" +
                  own + ")\ninclude(src/" + tweaks +
                  "Tweaks.cmake OPTIONAL)\nmessage(\"${t_MPI_1_EXTRA_ARGS}\")\n");
    return std::string(trim(box.shell("cmake -P run.cmake").out));
  }

  static std::string call(const std::string& value, const std::string& macro = "ATDM_SET_CACHE") {
    return macro + "(t_MPI_1_EXTRA_ARGS \"" + value + "\" CACHE STRING)\n";
  }

  Sandbox box;
  Survey found;
  Advice advice;
  PatchPlan plan;
};

TEST_F(Patching, EditsTheFirstCallAndKeepsItsLayout) {
  write(own,
        "atdm_set_cache (t_MPI_1_EXTRA_ARGS\r\n\r\n  # why (\r\n  "
        "\"-v;--gtest_filter=S.*-S.a\"\r\n  CACHE STRING )\r\n" +
            std::string(trim(call("ignored"))));
  EXPECT_EQ(value_in_cmake(), "-v;--gtest_filter=S.*-S.a:S.new");
  const auto text = read(box / "src" / own);
  EXPECT_THAT(text, AllOf(StartsWith("# t_MPI_1 hit the 600 s limit"),
                          HasSubstr("\r\n\r\n  # why (\r\n"), EndsWith("STRING)")));
  EXPECT_THAT(replace_all(text, "\r\n", ""), Not(HasSubstr("\n")));
}

TEST_F(Patching, StandsAboveAnIncludeAndRepeatsIt) {
  write(own, "#[[ " + call("commented out") + "]]\n" + include + call("too late"));
  write(tweaks + "ALL.cmake", call("--gtest_filter=-S.shared"));
  EXPECT_EQ(value_in_cmake(), "--gtest_filter=-S.shared:S.new");
  EXPECT_EQ(read(box / "src" / tweaks / "ALL.cmake"), call("--gtest_filter=-S.shared"));
}

TEST_F(Patching, OutdoesAForcedValue) {
  write(own, call("loses") + include);
  write(tweaks + "ALL.cmake", call("--gtest_filter=-S.forced", "ATDM_SET_CACHE_FORCE"));
  EXPECT_EQ(value_in_cmake(), "--gtest_filter=-S.forced:S.new");
}

TEST_F(Patching, TakesAConditionalValueFromWhatReallyRan) {
  write(own, "IF (FALSE)\n" + call("--gtest_filter=-S.never") + "ENDIF()\n");
  write(tweaks + "Tweaks.cmake", call("--gtest_filter=-S.system"));
  advice.invocation.filter = "-S.system";
  EXPECT_EQ(value_in_cmake(), "--gtest_filter=-S.system:S.new");
}

TEST_F(Patching, RepeatsTheTestsOwnFilter) {
  write(own, "");
  advice.invocation.filter = "S.*";
  EXPECT_EQ(value_in_cmake(), "--gtest_filter=S.*-S.new");
}

TEST_F(Patching, OutsideTextStaysText) {
  write(own, "# x\n");
  change().remedy = ChangeCases{{"S.a\")\nmessage(FATAL_ERROR ${x};"}};
  EXPECT_EQ(value_in_cmake(), "--gtest_filter=-S.a???message?FATAL_ERROR???x??");
  write(own, "");
  advice.invocation.filter = "-${evil}";
  EXPECT_THAT(worded_patch(plan).left_out, SizeIs(1));
}

TEST_F(Patching, LeavesOutWhatWouldDoNothing) {
  write(own, "");
  change().test = "advanced";
  EXPECT_THAT(worded_patch(plan).left_out, ElementsAre(HasSubstr("advanced test")));
  change() = {.build = change().build, .test = "t_MPI_1", .remedy = RunAlone{}};
  EXPECT_THAT(worded_patch(plan).left_out, ElementsAre(HasSubstr("_SET_RUN_SERIAL")));
  write("cmake/tribits/core/package_arch/TribitsAddTestHelpers.cmake", "_SET_RUN_SERIAL");
  EXPECT_THAT(patched(own), HasSubstr("ATDM_SET_ENABLE(t_MPI_1_SET_RUN_SERIAL ON)"));
}

TEST_F(Patching, TeuchosGetsNoGtestFilter) {
  write(own, "");
  advice.invocation.framework = framework_with(Framework::teuchos);
  change().remedy = ChangeCases{{"G_int_A_UnitTest"}};
  EXPECT_EQ(value_in_cmake(), "--not-unit-test=G_int_A_UnitTest");
  plan.target.style = "cmake";
  EXPECT_THAT(
      patched("test-overrides/rules.cmake"),
      AllOf(HasSubstr("\"--not-unit-test=G_int_A_UnitTest\")"), Not(HasSubstr("override_skip"))));
  change().remedy = ChangeCases{{"G_int_B_UnitTest"}};
  EXPECT_THAT(worded_patch(plan).left_out, ElementsAre(HasSubstr("only 1 case")));
}

TEST_F(Patching, WarnsWhenAFileServesOtherBuilds) {
  write(own, "");
  const auto other = change().build + "-complex";
  plan.builds[other] = {default_policy().for_build(other), {"ride"}};
  EXPECT_THAT(worded_patch(plan).warnings, Contains(HasSubstr("also serves " + other)));
}

TEST_F(Patching, ASharedFileNeverTakesALastPassingRun) {
  write(own, "");
  const auto other = change().build + "-complex";
  plan.builds[other] = {default_policy().for_build(other), {"ride"}};
  advice.passes_in = std::make_shared<std::map<std::string, Names>>(
      std::map<std::string, Names>{{"S.new", {other}}});
  EXPECT_THAT(worded_patch(plan).left_out, ElementsAre(HasSubstr("S.new would then pass nowhere")));
  EXPECT_EQ(worded_patch(plan).text, "");
}

TEST_F(Patching, RepeatsConditionalArgumentsThatTheTestRanWith) {
  write(own, "IF (1)\n" + call("--threads=2") + "ENDIF()\n");
  advice.invocation.command = "t \"--threads=2\"";
  EXPECT_EQ(value_in_cmake(), "--threads=2;--gtest_filter=-S.new");
}

TEST_F(Patching, DoesNotPutBackWhatIsOffForCrashing) {
  write(own, "# Segfaults here\n" + call("--gtest_filter=-S.old"));
  change() = advice.change_with({}, {"S.old"});
  EXPECT_THAT(worded_patch(plan).left_out, ElementsAre(HasSubstr("Segfault")));
}

TEST_F(Patching, FindsTheFileInEveryNamingPeriod) {
  const auto file_of = [&](const std::string& build, const Names& files) {
    std::filesystem::remove_all(box / "src/cmake");
    for (const auto& file : files) write(tweaks + file + ".cmake", "");
    return Path(
               tweaks_file_of({default_policy().for_build("T-atdm-white-ride-" + build), {"white"}},
                              Checkout(box / "src")))
        .stem()
        .string();
  };
  for (const auto& [build, file] :
       {std::pair{"cuda-opt", "CUDA-RELEASE-CUDA"},
        {"gnu-debug-openmp", "GNU-DEBUG-OPENMP-POWER8"},
        {"cuda-9.2-release-debug", "CUDA-9.2-RELEASE_DEBUG-CUDA-POWER9-VOLTA70"},
        {"cuda-9.2-release-debug", "CUDA-9.2_RELEASE-DEBUG_CUDA_POWER9_VOLTA70"},
        {"gnu-7.2.0-openmp-debug", "GNU-7.2.0_DEBUG_OPENMP_POWER8"},
        {"cuda-9.2-gnu-7.2.0-debug", "CUDA-9.2_GNU-7.2.0_DEBUG_CUDA_POWER8_KEPLER37"}}) {
    EXPECT_EQ(file_of(build, {file, "INTEL-DEBUG-SERIAL", "CUDA_COMMON_TWEAKS"}), file);
  }
  EXPECT_EQ(
      file_of("intel-opt-openmp-KNL", {"INTEL-RELEASE-OPENMP-HSW", "INTEL-RELEASE-OPENMP-KNL"}),
      "INTEL-RELEASE-OPENMP-KNL");
  EXPECT_EQ(file_of("gnu-debug-serial", {"GNU-RELEASE-OPENMP-POWER8"}), "GNU-DEBUG-SERIAL-POWER8");
  EXPECT_THROW(
      file_of("intel-opt-openmp", {"INTEL-RELEASE-OPENMP-HSW", "INTEL-RELEASE-OPENMP-KNL"}),
      InDoubt);
  EXPECT_THROW(file_of("cuda-debug", {"CUDA-8.0-DEBUG-CUDA", "CUDA-9.0-DEBUG-CUDA"}), InDoubt);
  EXPECT_THROW(
      file_of("intel-debug-openmp", {"INTEL-RELEASE-OPENMP-HSW", "INTEL-DEBUG-OPENMP-KNL"}),
      InDoubt);
  EXPECT_THROW(file_of("gnu-debug-openmp", {"GNU-DEBUG-OPENMP", "GNU-RELEASE-OPENMP-POWER8"}),
               InDoubt);
  EXPECT_THROW(file_of("gnu-debug", {"ALL_COMMON_TWEAKS"}), InDoubt);
}

TEST_F(Patching, ThePolicySettlesADoubtButStaysInTheCheckout) {
  EXPECT_THAT(worded_patch(plan).questions, ElementsAre(HasSubstr("tweaks_file")));
  auto& rule = plan.builds.begin()->second.rule;
  rule.tweaks_file = "mine.cmake";
  EXPECT_THAT(patched("mine.cmake"), HasSubstr("-S.new"));
  rule.tweaks_file = "../outside.cmake";
  EXPECT_THROW(worded_patch(plan), Error);
}

TEST_F(Patching, IniForcesAfterWhatItUses) {
  plan.target.style = "ini";
  const std::string path(config_specs_file);
  write(
      path,
      "[SLOW]\nopt-set-cmake-var t_MPI_1_EXTRA_ARGS STRING FORCE : \"--gtest_filter=-S.shared\"\n\n"
      "[white-ride-gnu-debug-openmp]\nopt-set-cmake-var t_MPI_1_EXTRA_ARGS STRING   : loses\nuse "
      "SLOW\n\n# all\n[all]\nuse white-ride-gnu-debug-openmp");
  EXPECT_THAT(worded_patch(plan).warnings, Contains(HasSubstr("also serves [all]")));
  EXPECT_THAT(
      patched(path),
      HasSubstr("t_MPI_1_EXTRA_ARGS STRING FORCE : \"--gtest_filter=-S.shared:S.new\"\n\n# all\n"));
  change().remedy = ChangeCases{{"S.more"}};
  EXPECT_THAT(patched(path),
              AllOf(HasSubstr("-S.shared:S.new:S.more\""), Not(HasSubstr("S.new\""))));
}

TEST_F(Patching, ApplyRefusesAFileThatChanged) {
  plan.target.style = "cmake";
  const auto patch = worded_patch(plan);
  write("CMakeLists.txt", "# edited meanwhile\n");
  EXPECT_THAT([&] { apply_edits(box / "src", patch.edits); },
              ThrowsMessage<Error>(HasSubstr("has changed")));
  EXPECT_FALSE(std::filesystem::exists(box / "src/test-overrides"));
}

TEST_F(Patching, LiftsTheCapOnOutput) {
  plan = {{"cmake", box / "src"}, {}, {}, true};
  EXPECT_THAT(patched("CMakeLists.txt"), HasSubstr("configure_file(CTestCustom.cmake.in"));
  write("CTestCustom.cmake.in", "SET (CTEST_CUSTOM_MAXIMUM_PASSED_TEST_OUTPUT_SIZE 2048)\n");
  EXPECT_EQ(patched("CTestCustom.cmake.in"),
            "SET (CTEST_CUSTOM_MAXIMUM_PASSED_TEST_OUTPUT_SIZE 0)\n");
}

TEST_F(Patching, UndoneRulesLeaveNoTrace) {
  RulesFile rules{Checkout(box / "src")};
  rules.add({{RuleKind::skip, "b", "t", {"S.kept"}}}, "# why\n");
  rules.keep_edits();
  const auto kept = rules.text();
  for (const bool also_removes : {false, true}) {
    rules.add({{RuleKind::skip, "b", "t", {"S.undone"}}, {RuleKind::skip, "b", "u", {"S.a"}}}, "");
    if (also_removes) rules.remove({rules.find(RuleKind::skip, "b", "t").at(0)});
    EXPECT_TRUE(rules.is_edited());
    rules.undo_edits();
    EXPECT_EQ(rules.text(), kept);
    EXPECT_FALSE(rules.is_edited() || rules.names_test("u"));
    EXPECT_THAT(rules.find(RuleKind::skip, "b", "t"),
                ElementsAre(Field(&TestOverride::values, ElementsAre("S.kept"))));
  }
}

}  // namespace
}  // namespace overrun::test
