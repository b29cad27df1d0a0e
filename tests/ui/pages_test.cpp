#include <QComboBox>
#include <QDialog>
#include <QHeaderView>
#include <QPlainTextEdit>
#include "charts/history_chart.hpp"
#include "charts/scatter_chart.hpp"
#include "support/simulation.hpp"
#include "ui/window.hpp"

namespace overrun::test {
namespace {

using namespace testing;

class Pages : public Window {
 protected:
  void answer(const QStringList& answers) const {
    auto* form = find<QDialog>("form");
    const auto fields = form->findChildren<QComboBox*>();
    for (qsizetype i = 0; i < answers.size(); ++i) fields[i]->setEditText(answers[i]);
    press("Return");
  }
  void add_night(const char* build, int night, Status status,
                 const std::string& output = "") const {
    auto submission = night_of(build, night);
    submission.runs = {{.test = "t", .status = status, .seconds = 5, .output = output}};
    import({submission});
  }
  void go(const ui::Place& place) const {
    window->context().navigator.go(place);
    settle();
  }
};

TEST_F(Pages, NewsStaysUntilItIsSeenAndReturnsWhenItSpreads) {
  add_night("a", 0, Status::passed);
  add_night("a", 1, Status::failed, "cudaErrorIllegalAddress");
  open(false);
  open(false);
  EXPECT_THAT(all_lines("news"), ElementsAre(HasSubstr("New failure|t|cudaErrorIllegalAddress")));
  press("Del");
  add_night("a", 2, Status::failed, "cudaErrorIllegalAddress");
  open(false);
  EXPECT_EQ(lines("news"), 0);
  add_night("b", 2, Status::failed, "cudaErrorIllegalAddress");
  open(false);
  EXPECT_THAT(all_lines("news"), ElementsAre(HasSubstr("2 builds")));
  click_entry("snooze", "week");
  EXPECT_EQ(lines("news"), 0);
  click("show_hidden");
  EXPECT_EQ(lines("news"), 1);
  press("Ctrl+3");
  EXPECT_EQ(label("headline"), "1 test fails");
}

TEST_F(Pages, AMissingBuildOpensThatBuild) {
  open(true);
  click_cell("news", line_with("news", "white-ride-cuda-opt"), 1);
  EXPECT_THAT(label("night_title"), StartsWith("white-ride-cuda-opt"));
  EXPECT_THAT(label("night_summary"), StartsWith("No results"));
  click_cell("builds", line_with("builds", "ride-gnu-debug"), 11);
  EXPECT_THAT(label("night_summary"), HasSubstr("4 timed out"));
  EXPECT_THAT(line("build_packages", 0), StartsWith("KokkosKernels|0 of 3"));
  click_cell("build_tests", 0, 0);
  EXPECT_THAT(label("run_title"), StartsWith("15 Jun 2018"));
}

TEST_F(Pages, ATestThatFailedInASilentBuildIsNotCalledPassing) {
  add_night("a", 0, Status::failed);
  add_night("b", 1, Status::passed);
  open(false);
  press("Ctrl+5");
  EXPECT_THAT(line("tests"), StartsWith("t|✕ Failed"));
  add_night("a", 1, Status::passed);
  open(false);
  EXPECT_THAT(line("tests"), StartsWith("t|✓ Passed"));
}

TEST_F(Pages, ALinkedFailureBecomesKnown) {
  add_night("a", 0, Status::failed, "cudaErrorIllegalAddress");
  open(false);
  press("Ctrl+3");
  click("link_issue");
  answer({"https://example.org/issues/2827", "<b>the copy"});
  EXPECT_EQ(lines("groups"), 0);
  click("known_failures");
  EXPECT_EQ(find<QAbstractButton>("open_issue")->text(), "#2827");
}

TEST_F(Pages, RealTrilinosFailuresKeepTheirNames) {
  SKIP_WITHOUT_SHARED_DATA();
  box.ok({"import", shared_data("trilinos-cdash/history")});
  open(false);
  window->resize(1280, 720);
  press("Ctrl+3");
  auto* table = find<QTableView>("groups");
  const int width = table->columnWidth(0);
  EXPECT_GT(width, table->width() / 2);
  EXPECT_THAT(cell("groups", 0, 0).text.toStdString(), HasSubstr("_MPI_"));
}

TEST_F(Pages, AFailuresNameGetsMostOfTheListAndItsColumnCanBeWidened) {
  open(true);
  window->resize(1280, 720);
  press("Ctrl+3");
  auto* table = find<QTableView>("groups");
  const int width = table->columnWidth(0);
  EXPECT_GT(width, table->width() / 2);
  auto* header = table->horizontalHeader()->viewport();
  QTest::mousePress(header, Qt::LeftButton, {}, {width - 1, 5});
  QTest::mouseMove(header, {width + 39, 5});
  QTest::mouseRelease(header, Qt::LeftButton, {}, {width + 39, 5});
  EXPECT_EQ(table->columnWidth(0), width + 40);
}

TEST_F(Pages, TheScatterLeadsToTheTableAndAFacetCanBeSet) {
  open(true);
  press("Ctrl+6");
  EXPECT_EQ(label("pairing"), "1 pair of builds differs in nothing else");
  auto* scatter = find<ui::ScatterChart>("scatter");
  const auto& point = *std::ranges::max_element(scatter->points(), {}, &ui::ScatterChart::Point::a);
  click_at(scatter->viewport(), scatter->pixel_of({point.a, point.b}).toPoint());
  EXPECT_THAT(line("compared_tests"), StartsWith("KokkosKernels_sparse_serial_MPI_1"));
  EXPECT_EQ(lines("compared_cases"), 14);
  click("set_facet");
  answer({"*shiller-cuda-9.0-debug", "gpu", "P100"});
  EXPECT_THAT(label("pairing"), HasSubstr("They also differ in gpu"));
}

TEST_F(Pages, TheHeatMapLeadsToARunAndACasesHistory) {
  open(true);
  press("Ctrl+5, Ctrl+F");
  type("sparse_serial");
  ASSERT_EQ(lines("tests"), 1);
  click("by_build");
  ASSERT_EQ(find<QTableView>("tests")->model()->columnCount(), 12);
  EXPECT_THAT(cell("tests", 0, 4).text.toStdString(), StartsWith("Timed out"));
  click_cell("tests", 0, 4);
  press("Return");
  EXPECT_EQ(label("run_title"), "15 Jun 2018 on hansen: timed out after 600 s");

  auto* chart = find<ui::HistoryChart>("history");
  click_at(chart->viewport(),
           chart->pixel_of({chart->x_axis().place_of(day("2018-06-09")), 421}).toPoint());
  EXPECT_EQ(label("run_title"), "9 Jun 2018 on hansen: passed after 421 s");
  press("Right");
  EXPECT_THAT(label("run_title"), StartsWith("10 Jun"));
  tab_to("subject");
  press("Down");
  EXPECT_TRUE(shows("stack"));
  press("Down");
  EXPECT_TRUE(shows("history"));
  click_cell("test_builds", line_with("test_builds", "intel-debug-serial"), 0);
  EXPECT_THAT(label("output_note"), HasSubstr("CTEST_CUSTOM_MAXIMUM_PASSED_TEST_OUTPUT_SIZE"));
}

TEST_F(Pages, ChartsZoomAndAreExported) {
  open(true);
  go({ui::PageId::test, "KokkosKernels_sparse_serial_MPI_1"});
  auto* chart = find<ui::HistoryChart>("history");
  const auto nights = [&] { return chart->x_axis().high - chart->x_axis().low; };
  const double all = nights();
  tab_to("history");
  press("+");
  EXPECT_LT(nights(), all);
  press("0");
  EXPECT_EQ(nights(), all);
  QTest::mousePress(chart->viewport(), Qt::LeftButton, {}, {100, 50});
  QTest::mouseMove(chart->viewport(), {200, 50});
  QTest::mouseRelease(chart->viewport(), Qt::LeftButton, {}, {200, 50});
  EXPECT_LT(nights(), all / 2);
  const double linear = chart->pixel_of({0, 100}).y();
  click("log_scale");
  EXPECT_LT(chart->pixel_of({0, 100}).y(), linear - 20);
  press("Ctrl+E");
  EXPECT_THAT(read(box / "chart.png"), StartsWith("\x89PNG"));
}

TEST(Series, KeepTheirSpikesWhenReducedToPixels) {
  QList<QPointF> points;
  for (int x = 0; x < 10'000; ++x) points.append(QPointF(x, x == 4321 ? 9 : 1));
  const auto kept = ui::reduced_line(points, {{.high = 10'000}, {.high = 10}, {0, 0, 100, 100}});
  EXPECT_LE(kept.size(), 200);
  EXPECT_TRUE(kept.contains(QPointF(4321, 9)));
}

TEST_F(Pages, TablesSortKeepTheirRowAndAreExported) {
  open(true);
  press("Ctrl+5, Down");
  const auto chosen = line("tests");
  press("Ctrl+R");
  EXPECT_THAT(line("tests", 0), StartsWith("Anasazi"));
  EXPECT_EQ(line("tests"), chosen);
  press("Ctrl+C");
  EXPECT_THAT(clipboard(), StartsWith(chosen.substr(0, chosen.find('|')) + "\t"));
  press("Ctrl+E");
  EXPECT_THAT(split(read(box / "table.csv"), "\n"), SizeIs(lines("tests") + 1));
}

TEST_F(Pages, TheOutputOpensAtTheFailedCaseIsSearchedAndCompared) {
  const std::string start = "[ RUN      ] A.x\n[       OK ] A.x (1 ms)\n[ RUN      ] A.y\n";
  add_night("a", 0, Status::passed, start + "[       OK ] A.y (1 ms)\n");
  add_night("a", 1, Status::failed, start + "[  FAILED  ] A.y (1 ms)\nNeedle 1\nneedle 2\n");
  open(false);
  press("Ctrl+3");
  const auto* output = find<ui::OutputView>("output");
  EXPECT_EQ(output->current_line(), "[ RUN      ] A.y");
  press("Ctrl+F");
  type("needle");
  EXPECT_EQ(output->current_line(), "Needle 1");
  press("F3");
  EXPECT_EQ(output->current_line(), "needle 2");
  press("F3");
  EXPECT_EQ(output->current_line(), "Needle 1");
  press("Ctrl+J");
  EXPECT_EQ(output->current_line(), "[ RUN      ] A.y");
  click("against_last_pass");
  EXPECT_THAT(output->text(), AllOf(HasSubstr("\n-[       OK ] A.y"), HasSubstr("\n+Needle 1")));
}

TEST_F(Pages, ASlowCaseIsReplayedAndTraced) {
  if (!std::filesystem::exists(program("overrun-runner"))) GTEST_SKIP() << "no Kokkos is installed";
  const auto notes = [&] {
    return find<QPlainTextEdit>("replay_notes")->toPlainText().toStdString();
  };
  open(true);
  press("Ctrl+2");
  click_cell("risks", line_with("risks", "cuda-8.0-debug"), 1);
  click("replay_slow_case");
  click("benchmark_case");
  EXPECT_EQ(find<QComboBox>("kernel")->currentText(), "block_gauss_seidel");
  WAIT_FOR(contains(label("replay_warning"), "ran in debug mode"));
  find<QLineEdit>("sizes")->setText("rows=100,200 sweeps=1");
  click("run_replay");
  EXPECT_THAT(notes(), HasSubstr("times as long as int"));
  EXPECT_EQ(lines("measurements"), 4);
  find<QLineEdit>("sizes")->setText("rows=2000 sweeps=50");
  waits_for_jobs = false;
  click("run_replay");
  WAIT_FOR(contains(line("measurements", 0), "running…"));
  waits_for_jobs = true;
  click("run_replay");
  EXPECT_THAT(notes(), HasSubstr("Cancelled"));
  click("earlier_replays");
  WAIT_FOR(lines("measurements") == 4);

  click("show_any_command");
  EXPECT_THAT(find<QLineEdit>("trace_command")->text().toStdString(), StartsWith("mpiexec"));
  find<QLineEdit>("trace_command")->setText(program("traced-program").c_str());
  find<QLineEdit>("trace_case")->setText("Demo.illegal");
  click("start_trace");
  EXPECT_THAT(label("trace_status"), HasSubstr("while running planted_illegal_access"));
  EXPECT_EQ(cell("traced", 0, 5).text, "no");
}

}  // namespace
}  // namespace overrun::test
