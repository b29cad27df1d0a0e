#include "support/local_project.hpp"
#include "ui/window.hpp"
#include "widgets/dialogs.hpp"

namespace overrun::test {
namespace {

using namespace testing;

class YourTest : public Window {
 protected:
  YourTest() {
    ui::dialogs().folder = [this](QWidget*, const QString&) {
      return QString((box / "build").c_str());
    };
  }

  void open_replay() {
    open(false);
    press("Ctrl+7");
    click("run_measure");  // chooses the folder
  }

  LocalProject project{box};
};

TEST_F(YourTest, GoesFromATimeoutToASplitThatIsSeenToWork) {
  project.configure({"a_sleep_40", "b_sleep_35", "c_sleep_30", "d_sleep_25"});
  project.import_timeouts(
      {{"a_sleep_40", 40}, {"b_sleep_35", 35}, {"c_sleep_30", 30}, {"d_sleep_25", 25}}, 100);
  open_replay();
  EXPECT_THAT(label("forecast_why"), HasSubstr("guess 2 cases"));
  EXPECT_FALSE(std::filesystem::exists(box / "build/tests/case.log"));
  click("run_measure");
  EXPECT_THAT(line("measured_cases", line_with("measured_cases", "d_sleep_25")),
              HasSubstr("never finished|0."));
  EXPECT_THAT(label("forecast_why"),
              HasSubstr("2 cases that never finished on the dashboard were measured here"));
  EXPECT_THAT(label("forecast_before"), StartsWith("was "));

  const auto files = project.files();
  press("Ctrl+8");
  click("try_patch");
  EXPECT_EQ(label("trial_headline"), "1 change was tried, and works");
  EXPECT_THAT(all_lines("tried"), AllOf(SizeIs(Ge(2)), Each(HasSubstr("Passes"))));
  EXPECT_EQ(project.files(), files);
  click("pick_none");
  EXPECT_FALSE(shows("tried"));

  open(false);
  press("Ctrl+7");
  EXPECT_THAT(label("replay_headline"), HasSubstr("a_sleep_40 takes 0."));
}

TEST_F(YourTest, ShowsProgressAndKeepsWhatFinishedWhenCancelled) {
  project.configure({"a", "b", "hang"});
  project.import_timeouts({{"a", 60}, {"b", 60}, {"hang", 60}}, 100);
  open_replay();
  waits_for_jobs = false;
  click("run_measure");
  WAIT_FOR(contains(label("replay_advice"), "Timing X.hang: 1 of 3"));
  waits_for_jobs = true;
  click("run_measure");
  EXPECT_THAT(visible_text(), HasSubstr("Cancelled"));
  EXPECT_THAT(box.json({"measurements"}).column("case"), ElementsAre("X.b"));
}

TEST_F(YourTest, ExplainsATracedCaseBesideItsTwin) {
  if (!std::filesystem::exists(program("kokkos-program"))) GTEST_SKIP() << "no Kokkos is installed";
  project.cmake().write("add_test(unit " + program("kokkos-program").string() +
                        " --gtest_filter=Slow.kernel*)");
  project.cmake().configure("build");
  project.import_timeouts({{"a", 60}, {"b", 60}}, 100);
  open_replay();
  click("run_measure");
  click_cell("measured_cases", 0, 0);
  EXPECT_THAT(label("replay_headline"),
              AllOf(HasSubstr("size_t spends"), EndsWith("of its time in kernels")));
  EXPECT_THAT(line("activities", 0), StartsWith("solve|kernel|1|"));
  click_entry("compare_case", cell("measured_cases", 1, 0).text);
  EXPECT_THAT(label("activity_note"), HasSubstr("the largest difference is in solve"));
  click("copy_owner_report");
  EXPECT_THAT(clipboard(), HasSubstr("A smaller problem would help"));
  ui::dialogs().new_file = [this](QWidget*, const QString&) {
    return QString((box / "timeline.json").c_str());
  };
  click("save_timeline");
  EXPECT_THAT(read(box / "timeline.json"), HasSubstr(R"("name":"solve")"));
}

TEST_F(YourTest, SaysWhatIsWrongWithTheFolder) {
  project.import_timeouts({{"a", 60}, {"b", 60}}, 100);
  box.write("build/readme", "");
  open_replay();
  click("run_measure");
  EXPECT_THAT(visible_text(), HasSubstr("CMake has not configured it"));
}

}  // namespace
}  // namespace overrun::test
