// Made-up histories, from their results to the advice and the patch.
#include "patch/ini/ini_file.hpp"
#include "report/advice_text.hpp"
#include "report/timing_text.hpp"
#include "support/story.hpp"

#include <gmock/gmock.h>

namespace overrun::test {
namespace {

using namespace testing;

class OwnHistories : public Test {
 protected:
  JsonRows rows_of(const Names& command) {
    story.workspace();
    return story.box().json(command);
  }

  Story story;
};

TEST_F(OwnHistories, StrayTimeoutsDoNotHideALaterRegression) {
  for (int night = 0; night < 24; ++night) {
    const bool has_risen = night >= 10;
    const bool is_stray = night == 2 || night == 5;
    story.add("gnu-debug", night, {cases_taking(has_risen || is_stray ? 800 : 250)});
    story.add("gnu-opt", night, {cases_taking(has_risen ? 80 : 25)});
  }
  const auto rows = rows_of({"advise", "--from", "2020-03-01"});
  EXPECT_EQ(rows.at(0)["cause"].text(), "regression");
  EXPECT_EQ(rows.at(0)["step"]["day"].text(), "2020-03-11");
}

TEST_F(OwnHistories, AnErraticTestIsForecastToFitWhenItRunsAlone) {
  for (int night = 0; const double seconds : {200, 800, 230, 480, 210, 800, 800, 250})
    story.add("gnu-debug", night++, {cases_taking(seconds)});
  const auto rows = rows_of({"advise"});
  EXPECT_EQ(rows.at(0)["action"].text(), "run_serial");
  EXPECT_LT(rows.at(0)["forecast"]["high"].number().value(), 540);
}

TEST_F(OwnHistories, ASecondDebugBuildNarrowsTheForecastForCasesThatNeverRan) {
  constexpr double true_seconds = 1000;
  story.add_nights("gnu-debug", 0, 5, {cases_taking(true_seconds)});
  story.add_nights("gnu-opt", 0, 5, {cases_taking(100)});
  const auto from_opt = story.advice().unchanged.value();
  story.add_nights("intel-debug", 0, 5, {cases_taking(300)});
  const auto from_both = story.advice().unchanged.value();
  EXPECT_LT(from_both.high / from_both.low, from_opt.high / from_opt.low);
  for (const auto& forecast : {from_opt, from_both})
    EXPECT_THAT(true_seconds, AllOf(Ge(forecast.low), Le(forecast.high)));
  EXPECT_EQ(rows_of({"advise"}).count("build", "gnu-opt"), 0);
}

TEST_F(OwnHistories, ManyPullRequestsGetOnePieceOfAdvice) {
  for (int night = 0; night < 4; ++night)
    story.add(fmt::format("PR-{}_gnu-debug", 31 + night), night, {cases_taking(700)});
  EXPECT_THAT(rows_of({"advise"}).column("build"), ElementsAre("gnu-debug"));
  EXPECT_EQ(story.risk().worst().runs, 4);
}

TEST_F(OwnHistories, CaseTimesThatCtestCutAreSaidToBeMissing) {
  for (int night = 0; night < 5; ++night) {
    truncate_like_ctest(story.add("gnu-debug", night, {cases_taking(570)}).runs.front());
  }
  EXPECT_THAT(rows_of({"advise", "--limit", "600"}).column("missing_times"),
              ElementsAre("truncated"));
}

TEST_F(OwnHistories, ALogWithOnlyFailingOutputLeavesTheAdviceUnverified) {
  const auto cut = gtest_run("t", cases_taking(1100));
  story.box().ok({"import", "--build", "gnu-opt", "--date", "2020-03-01",
                  story.box().write("log", "Start 1: t\n1/1 Test #1: t ...   Passed 90.00 sec\n")});
  story.box().ok({"import", "--build", "gnu-debug", "--date", "2020-03-01",
                  story.box().write("log", "Start 1: t\n1/1 Test #1: t ...***Timeout 600.01 sec\n" +
                                               *cut.output)});
  const auto rows = rows_of({"advise"});
  EXPECT_EQ(rows.at(0)["missing_times"].text(), "dropped");
  EXPECT_TRUE(rows.at(0)["unverified"].flag());
}

TEST_F(OwnHistories, TheAdviceSaysWhenABuildsModeIsUnknown) {
  story.add_nights("gnu-opt", 0, 5, {cases_taking(100)});
  story.add_nights("kitchen", 0, 5, {cases_taking(700)});
  story.add_nights("gnu-debug", 0, 5, {cases_taking(700)});
  EXPECT_TRUE(contains(reason_text(story.advice("kitchen")), unknown_mode_hint));
  EXPECT_FALSE(contains(reason_text(story.advice("gnu-debug")), unknown_mode_hint));
}

TEST_F(OwnHistories, HalvesAndSidesAreListedAsTypes) {
  Cases cases;
  for (const auto* family : {"S.blur_", "S.fold_"}) {
    for (const std::string type : {"double", "float", "half", "bhalf"}) {
      for (const auto* side : {"_left", "_right"})
        cases.push_back({family + type + "_" + type + side, 10});
    }
  }
  story.add_nights("gnu-debug", 0, 3, {cases});
  EXPECT_THAT(rows_of({"types"}).column("type"), IsSupersetOf({"half", "bhalf", "left", "right"}));
}

TEST_F(OwnHistories, AnOptionNamesTheFamilyThatHasOnlyItsType) {
  for (const auto& [name, seconds] : {std::pair{"gnu-debug", 700.0}, {"gnu-opt", 100.0}}) {
    auto cases = cases_taking(seconds);
    cases.insert(cases.begin(), {twin("lonely", "int"), 1});
    story.add_nights(name, 0, 5, {cases});
  }
  const auto policy = story.box().write("policy.toml", R"([[library]]
name = "Lib"
tests = ["t"]
option = [{ name = "LIB_INT", kind = "offset", types = ["int"] }]
)");
  const auto rows = rows_of({"advise", "--remedy", "disable_type", "--policy", policy});
  EXPECT_EQ(rows.at(0)["option"].text(), "LIB_INT");
  EXPECT_THAT(texts(rows.at(0)["families_lost"]), ElementsAre("S.lonely"));
}

TEST_F(OwnHistories, TeuchosLosesJustOneOfItsTwins) {
  for (int night = 0; night < 5; ++night) {
    for (const auto& [name, seconds] : {std::pair{"gnu-debug", 190}, {"gnu-opt", 20}}) {
      auto& run = story.add(name, night, {}).runs.front();
      run.seconds = 3 * seconds;
      run.limit = simulated_limit;
      run.output = fmt::format(
          "0. Grid_double_fill_UnitTest ... [Passed] ({0} sec)\n"
          "1. Grid_float_fill_UnitTest ... [Passed] ({0} sec)\n"
          "2. Grid_int_fill_UnitTest ... [Passed] ({0} sec)\n",
          seconds);
    }
  }
  EXPECT_THAT(story.advice().change.cases().disable,
              ElementsAre(AnyOf("Grid_float_fill_UnitTest", "Grid_int_fill_UnitTest")));
}

TEST_F(OwnHistories, Catch2WithoutCaseTimesCanBeSharded) {
  for (int night = 0; night < 5; ++night) {
    auto& timeout = story.add("gnu-debug", night, {cases_taking(700)}).runs.front();
    timeout.output = "Randomness seeded to: 42\n";
  }
  const auto rows = rows_of({"advise"});
  EXPECT_EQ(rows.at(0)["action"].text(), "investigate");
  EXPECT_EQ(rows.at(0)["missing_times"].text(), "not_asked");
  EXPECT_NE(story.advice().offer(Action::split), nullptr);
}

/// The build's name does not give its section in the ini file.
class OwnIniSections : public Test {
 protected:
  OwnIniSections() {
    story.add_nights("deb12-gnu-debug", 0, 5, {cases_taking(700)});
    story.add_nights("deb12-gnu-opt", 0, 5, {cases_taking(100)});
    story.workspace();
    box.write("src/CMakeLists.txt", "project(Demo)\n");
    box.write(ini_file, "[linux_gnu_debug]\n\n[linux_gnu_checked]\n\n[mac_clang]\n");
  }

  Result run_patch(Names options = {}) const {
    options.insert(options.end(), {"patch", "--source", box / "src", "--style", "ini"});
    return box.run(options);
  }

  /// Applies the patch, and gives the heading above its setting.
  std::string patched_section() const {
    const auto result = run_patch({"--apply"});
    std::string heading;
    for (const auto& line : split(read(box / ini_file), "\n")) {
      if (line.starts_with('[')) heading = line;
      if (line.starts_with("opt-set-cmake-var t_EXTRA_ARGS")) return heading;
    }
    return result.err;
  }

  Story story;
  const Sandbox& box = story.box();
  const Path ini_file = Path("src") / config_specs_file;
};

TEST_F(OwnIniSections, AnUnknownOneIsAskedForOnce) {
  const auto asked = run_patch();
  EXPECT_EQ(asked.code, 1);
  EXPECT_THAT(asked.err, AllOf(HasSubstr("linux_gnu_checked"), Not(HasSubstr("mac_clang"))));
  EXPECT_EQ(run_patch({"--ini-section", "absent"}).code, 1);
  EXPECT_EQ(run_patch({"--ini-section", "linux_gnu_checked"}).code, 0);
  EXPECT_EQ(patched_section(), "[linux_gnu_checked]");
}

TEST_F(OwnIniSections, TheWorkflowJobThatReportsTheBuildGivesIt) {
  box.write("src/.github/workflows/night.yml", R"(jobs:
  quick:
    image: example.org/deb12:1
    dashboard-build-name: ${AT2_IMAGE}-gnu-opt
    genconfig-string: linux_gnu_debug
  thorough:
    image: example.org/deb12:1
    dashboard-build-name: ${AT2_IMAGE}-gnu-debug${{ inputs.ending }}
    genconfig-string: "linux_gnu_checked"
)");
  EXPECT_EQ(patched_section(), "[linux_gnu_checked]");
}

TEST_F(OwnIniSections, AnUploadedFileGivesIt) {
  // The content is "linux_gnu_checked".
  box.ok(
      {"import", box.write("Upload.xml",
                           R"(<Site BuildName="deb12-gnu-debug" BuildStamp="20200305-0400-Nightly">
<Upload><File filename="genconfig_build_name.txt">
<Content encoding="base64">bGludXhfZ251X2NoZWNrZWQ=</Content></File></Upload></Site>)")});
  EXPECT_EQ(patched_section(), "[linux_gnu_checked]");
}

}  // namespace
}  // namespace overrun::test
