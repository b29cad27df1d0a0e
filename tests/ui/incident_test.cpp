#include <QAction>
#include <QMenu>
#include <QPushButton>
#include "charts/cases_chart.hpp"
#include "charts/scatter_chart.hpp"
#include "ui/window.hpp"

namespace overrun::test {
namespace {

using namespace testing;

/// The work of Trilinos issue 2827. Each step is taken by mouse alone, or by keyboard alone.
class Incident : public Window, public WithParamInterface<bool> {
 protected:
  Incident() {
    open(false);
    use("start_sample");
  }

  static bool by_mouse() { return GetParam(); }
  void use(const char* button) const {
    if (by_mouse()) return click(button);
    tab_to(button);
    press("Space");
  }
  void show_page(const QString& name) const {
    if (by_mouse()) return click("to_" + name);
    press(qPrintable(find<QAction>("show_" + name)->shortcut().toString()));
  }
  void move_to(const char* table, int number, int column) const {
    tab_to(table);
    press("Ctrl+Home");
    const auto* view = find<QTableView>(table);
    for (int i = 0; i < number && view->currentIndex().row() < number; ++i) press("Down");
    for (int i = 0; i < column; ++i) press("Right");
  }
  void choose_line(const char* table, int number) const {
    by_mouse() ? click_cell(table, number, 1) : move_to(table, number, 0);
  }
  /// `key` does what a click on the cell's tick or link does.
  void use_cell(const char* table, int number, int column, const char* key) const {
    if (by_mouse()) return click_cell(table, number, column);
    move_to(table, number, column);
    press(key);
  }
  void open_story(const QString& title) const {
    if (by_mouse()) return click_entry("project", title);
    press("Ctrl+Shift+P");
    const auto* menu = find<QPushButton>("project")->menu();
    for (qsizetype i = 0; i < menu->actions().size(); ++i) {
      press("Down");
      if (menu->activeAction()->text() == title) return press("Return");
    }
    FAIL() << "no such story";
  }
  void choose_risk(const char* test, const char* build) const {
    choose_line("risks", line_with("risks", build, line_with("risks", test)));
  }
};

TEST_P(Incident, AnUpdateBreaksCuda8) {
  open_story("An update breaks CUDA 8");
  choose_line("groups", line_with("groups", "team size"));
  EXPECT_EQ(label("failure_title"), "KokkosCore_UnitTest_Cuda_MPI_1");
  EXPECT_THAT(label("failure_facts"), HasSubstr("It began on 26 May 2018"));
  EXPECT_THAT(label("commits"), AllOf(HasSubstr("51cb7c5"), HasSubstr("816e703")));
  for (const auto& text : all_lines("failure_nights")) {
    const bool is_broken = contains(text, "8.0-debug|") || contains(text, "ride-cuda-debug|");
    EXPECT_EQ(contains(text, "✕"), is_broken) << text;
  }
  use("copy_issue");
  EXPECT_THAT(clipboard(), AllOf(HasSubstr("team size"), Not(HasSubstr("Panzer"))));

  choose_line("groups", line_with("groups", "cudaErrorIllegalAddress"));
  EXPECT_THAT(label("failure_facts"), HasSubstr("no result from hansen-shiller-cuda-9.0"));

  show_page("compare");
  EXPECT_EQ(
      label("headline"),
      "11 tests failed on CUDA 8.0. CUDA 9.0 passed 3 of them and has no result for the other 8");
  for (const auto& point : find<ui::ScatterChart>("scatter")->points())
    EXPECT_EQ(point.tone == ui::Tone::timeout, point.a >= 600) << point.a;
  use("outcome_1");
  ASSERT_EQ(lines("compared_tests"), 8);
  EXPECT_THAT(line("compared_tests", 0), AllOf(StartsWith("Panzer"), HasSubstr("|– No result|")));
  EXPECT_EQ(cell("compared_tests", 0, 2).tone, ui::Tone::muted);

  show_page("builds");
  choose_line("builds", line_with("builds", "cuda-9.0-opt"));
  EXPECT_THAT(line("builds"), HasSubstr("job timeout"));
}

TEST_P(Incident, ThreeHoursOfReadingEndInAPatchThatGitApplies) {
  EXPECT_EQ(label("headline"), "4 tests time out, and 1 more is close");
  EXPECT_THAT(all_lines("news"), Contains(HasSubstr("All tests on hansen")));
  EXPECT_THAT(all_lines("news"), Contains(HasSubstr("It reported on 4 of the last 14")));
  use_cell("news", line_with("news", "sparse_openmp"), 5, "Return");
  EXPECT_EQ(label("advice_title"), "KokkosKernels_sparse_openmp_MPI_1");
  EXPECT_EQ(label("risk"), "▲ Timed out 4 of 4 runs on 2 sites");
  EXPECT_THAT(label("forecast"), HasSubstr("is unlikely"));

  // The fix of 2018 was not enough, and row, bars and forecast all say so.
  for (int number = 0; number < lines("twins"); ++number) {
    const bool was_disabled = has({"block_gauss_seidel", "trsv_mv"},
                                  cell("twins", number, 0).text.section(' ', 0, 0).toStdString());
    EXPECT_EQ(cell("twins", number, 2).ticked, false);
    if (cell("twins", number, 1).ticked != was_disabled) use_cell("twins", number, 1, "Space");
  }
  EXPECT_THAT(label("forecast"), HasSubstr("is likely"));
  const auto after = cell("risks", -1, 3);
  EXPECT_GT(after.rank, 600);
  EXPECT_EQ(after.tone, ui::Tone::timeout);
  EXPECT_THAT(find<QWidget>("forecast_chart")->accessibleDescription().toStdString(),
              HasSubstr("With this fix: about " + after.text.toStdString()));
  use("review");
  EXPECT_THAT(find<QLabel>("losses")->toolTip().toStdString(),
              HasSubstr("will probably still time out"));
  use("back");
  use("reset_choice");
  EXPECT_LT(cell("risks", -1, 3).rank, 600);

  use("to_history");
  EXPECT_EQ(label("run_title"), "15 Jun 2018 on white: timed out after 600 s");
  EXPECT_EQ(find<ui::CasesChart>("cases_chart")->bars().back().label, "spgemm · int");
  EXPECT_THAT(find<ui::OutputView>("output")->current_line(), HasSubstr("spgemm_double_int_int"));
  use("back");

  choose_risk("sparse_serial", "cuda-8.0-debug");
  EXPECT_THAT(all_lines("risks"), Each(Not(AnyOf(HasSubstr("cuda-9.0"), HasSubstr("-opt")))));
  use("review");
  EXPECT_THAT(label("losses"), HasSubstr("scatterview will no longer run"));
  use("pick_none");
  use_cell("changes", line_with("changes", "sparse_openmp"), 0, "Space");
  EXPECT_EQ(label("headline"), "1 change in 1 file");
  use("save_patch");
  EXPECT_THAT(read(box / "overrun.patch"), AllOf(HasSubstr("openmp.sparse_spgemm_double_int_int"),
                                                 Not(HasSubstr("sparse_serial"))));
  const auto applied = box.shell("git init -q && git apply ~/overrun.patch",
                                 ".local/share/overrun/sample.sqlite.files/checkout");
  EXPECT_EQ(applied.code, 0) << applied.out;
  EXPECT_THAT(all_lines("earlier"),
              ElementsAre(AllOf(HasSubstr("sparse_openmp"), HasSubstr("Waiting"))));
}

TEST_P(Incident, FourMoreFailuresAreToldApart) {
  open_story("It passes again, on another GPU");
  EXPECT_THAT(label("failure_state"), HasSubstr("Unclear"));
  EXPECT_THAT(label("failure_facts"), HasSubstr("H100"));
  open_story("Which failures are the pull request's?");
  EXPECT_THAT(all_lines("groups"), Contains(HasSubstr("Ongoing")));
  EXPECT_THAT(label("headline"), HasSubstr("pull request"));
  use("other_failures");
  EXPECT_FALSE(shows("failure_nights"));
  EXPECT_THAT(label("failure_facts"), HasSubstr("pull request"));
  open_story("A launch failure now and then");
  EXPECT_THAT(all_lines("groups"), Contains(HasSubstr("No space left")));
  open_story("It fails at some sites only");
  EXPECT_THAT(label("failure_facts"), HasSubstr("It fails only where site"));
  EXPECT_THAT(all_lines("failure_nights"),
              Contains(AllOf(HasSubstr(" on other-site"), Not(HasSubstr("✕")))));
}

INSTANTIATE_TEST_SUITE_P(By, Incident, Bool(),
                         [](const auto& way) { return way.param ? "Mouse" : "Keyboard"; });

}  // namespace
}  // namespace overrun::test
