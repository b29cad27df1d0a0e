#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QListWidget>
#include <QTabWidget>
#include <QTimer>
#include <future>
#include "charts/history_chart.hpp"
#include "charts/scatter_chart.hpp"
#include "sample/test_xml_writer.hpp"
#include "support/fake_cdash.hpp"
#include "support/simulation.hpp"
#include "support/small_project.hpp"
#include "ui/window.hpp"
#include "widgets/output_view.hpp"
#include "workspace/patching.hpp"

namespace overrun::test {
namespace {

using namespace testing;

class Pages : public Window {
 protected:
  void answer(const QStringList& answers) const {
    auto* form = find<QDialog>("form");
    const auto fields = form->findChildren<QComboBox*>();
    for (qsizetype i = 0; i < answers.size(); ++i) fields[i]->setEditText(answers[i]);
    form->accept();
  }
  void add_night(int night, Status status, double seconds, const std::string& output = "") const {
    auto submission = night_of("b", night);
    submission.runs = {{.test = "t", .status = status, .seconds = seconds, .output = output}};
    box.ok({"import", box.write("Test.xml", write_test_xml(submission))});
  }
};

TEST_F(Pages, ThreeKeysLeadFromAnEmptyCacheToASavedPatch) {
  open(false, "overview");
  press("Alt+T");
  WAIT_FOR(rows("urgent") > 0);
  press("Ctrl+2");
  WAIT_FOR(find<QPushButton>("save_patch")->isEnabled() && contains(text("diff"), "diff --git"));
  press("Ctrl+S");
  WAIT_FOR(std::filesystem::exists(box / "overrun.patch"));
}

TEST_F(Pages, TheOverviewTellsOnlyWhatCameSinceTheLastVisit) {
  add_night(0, Status::passed, 5);
  add_night(1, Status::failed, 5, "cudaErrorIllegalAddress");
  open(false, "overview");
  WAIT_FOR(contains(label("overview_headline"), "1 new failure"));
  press("Return");
  WAIT_FOR(cell("groups", -1, 1) == "cudaErrorIllegalAddress");
  add_night(2, Status::failed, 5, "cudaErrorIllegalAddress");
  open(false, "overview");
  WAIT_FOR(contains(label("overview_headline"),
                    "Since your last visit: 0 new timeouts, 0 new failures"));
}

TEST_F(Pages, FailuresAreGroupedLinkedAndSetAgainstTheNights) {
  open(true);
  find<QAction>("sample_Trilinos")->trigger();
  WAIT_FOR(cell("groups", 0, 2) == "8 tests in 2 builds");
  find<QTableView>("groups")->selectRow(0);
  EXPECT_EQ(rows("members"), 16);
  auto* members = find<QTableView>("members");
  members->selectRow(3);
  const auto member = cell("members", -1, 1) + cell("members", -1, 2);
  members->sortByColumn(2, Qt::AscendingOrder);
  EXPECT_EQ(cell("members", -1, 1) + cell("members", -1, 2), member);
  EXPECT_THAT(text("failure_facts"), AllOf(HasSubstr("51cb7c5"), HasSubstr("No result from")));
  EXPECT_THAT(cell("nights", 0, 1), HasSubstr("job timeout"));
  WAIT_FOR(contains(find<ui::OutputView>("output")->current_line(), "cudaErrorIllegalAddress"));
  click("link_issue");
  answer({"https://example.org/issues/2827", "<b>the copy"});
  WAIT_FOR(contains(label("failures_headline"), "1 known"));
  find<QComboBox>("known_or_new")->setCurrentText("Known");
  EXPECT_EQ(rows("groups"), 1);
  EXPECT_EQ(cell("groups", 0, 4), "#2827");
  find<QAction>("report")->trigger();
  WAIT_FOR(std::filesystem::exists(box / "report.html"));
}

TEST_F(Pages, TheFilterGoesBackAndForward) {
  open(true, "failures");
  WAIT_FOR(rows("groups") > 3);
  const int all = rows("groups");
  enter("site", "site-?");
  WAIT_FOR(rows("groups") == 1);
  type("search", "nothing");
  EXPECT_EQ(rows("groups"), 0);
  press("Alt+Left");
  EXPECT_EQ(rows("groups"), 1);
  press("Alt+Left");
  WAIT_FOR(rows("groups") == all);
  press("Alt+Right");
  WAIT_FOR(rows("groups") == 1);
  enter("to", "June");
  EXPECT_TRUE(find<QAction>("forward")->isEnabled());
  find<QLineEdit>("to")->clear();
  enter("site", "nowhere");
  WAIT_FOR(find<QLabel>("nothing_selected")->isVisible());
}

TEST_F(Pages, TheScatterLeadsToTheTableAndAFacetCanBeSet) {
  open(true, "compare");
  WAIT_FOR(contains(text("compare_notes"), "1 pair of alike builds"));
  auto* scatter = find<ui::ScatterChart>("scatter");
  const auto& point = *std::ranges::max_element(scatter->points(), {}, &ui::ScatterChart::Point::a);
  QTest::mouseClick(scatter->viewport(), Qt::LeftButton, {},
                    scatter->at(point.a, point.b).toPoint());
  EXPECT_EQ(cell("compared_tests", -1, 1), "KokkosKernels_sparse_serial_MPI_1");
  WAIT_FOR(rows("compared_cases") == 14);
  click("set_facet");
  answer({"*shiller-cuda-9.0-debug", "gpu", "P100"});
  WAIT_FOR(contains(text("compare_notes"), "Confounded"));
}

TEST_F(Pages, TheHeatMapLeadsToACasesHistory) {
  open(true, "explore");
  type("search", "sparse_serial");
  WAIT_FOR(rows("heat_map") == 1 && contains(label("explored"), "sparse_serial"));
  find<QComboBox>("map_columns")->setCurrentText("Builds");
  auto* map = find<QTableView>("heat_map");
  ASSERT_EQ(map->model()->columnCount(), 12);
  map->setCurrentIndex(map->model()->index(0, 4));
  WAIT_FOR(label("explored").ends_with("gnu-debug-serial"));
  EXPECT_THAT(cell("heat_map", 0, 4), StartsWith("timeout"));
  auto* subject = find<QComboBox>("subject");
  QTest::keyClick(subject, Qt::Key_Down);
  EXPECT_THAT(subject->currentText().toStdString(), HasSubstr("block_gauss_seidel"));
  QTest::keyClick(find<ui::HistoryChart>("whole_history"), Qt::Key_Left);
  WAIT_FOR(label("run_title").starts_with("2018-06-18"));
  type("search", " none");
  WAIT_FOR(label("explored").empty());
}

TEST_F(Pages, ChartsZoomAndTablesSortAndBothAreExported) {
  open(true);
  auto* chart = find<ui::HistoryChart>("history");
  const auto nights = [&] { return chart->x_axis().high - chart->x_axis().low; };
  chart->setFocus();
  // The build reported too seldom in the 14 nights, so older ones are evidence too.
  EXPECT_EQ(nights(), 22);
  press("+");
  EXPECT_LT(nights(), 15);
  press("0");
  EXPECT_EQ(nights(), 22);
  QTest::mousePress(chart->viewport(), Qt::LeftButton, {}, {100, 50});
  QTest::mouseRelease(chart->viewport(), Qt::LeftButton, {}, {200, 50});
  EXPECT_LT(nights(), 7);
  const double linear = chart->at(0, 30).y();
  press("L");
  EXPECT_LT(chart->at(0, 30).y(), linear - 20);
  press("Ctrl+E");
  EXPECT_THAT(read(box / "chart.png"), StartsWith("\x89PNG"));

  auto* table = find<QTableView>("risks");
  table->setFocus();
  const auto chosen = cell("risks", -1, 1) + cell("risks", -1, 2);
  table->sortByColumn(2, Qt::AscendingOrder);
  EXPECT_THAT(cell("risks", 0, 2), StartsWith("hansen"));
  EXPECT_EQ(cell("risks", -1, 1) + cell("risks", -1, 2), chosen);
  press("Ctrl+C");
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(), StartsWith("timeout\tKokkos"));
  press("Ctrl+E");
  EXPECT_THAT(split(read(box / "table.csv"), "\n"), SizeIs(rows() + 1));
}

TEST_F(Pages, TheOutputOpensAtTheFailedCaseAndIsSearched) {
  add_night(0, Status::failed, 5,
            "[ RUN      ] A.x\n[       OK ] A.x (1 ms)\n[ RUN      ] A.y\n[  FAILED  ] A.y (1 "
            "ms)\nNeedle 1\nneedle 2\n");
  open(false, "failures");
  const auto line = [&] { return find<ui::OutputView>("output")->current_line(); };
  WAIT_FOR(line() == "[ RUN      ] A.y");
  find<QLineEdit>("find_in_output")->setFocus();
  type("find_in_output", "needle");
  WAIT_FOR(line() == "Needle 1");
  press("F3");
  WAIT_FOR(line() == "needle 2");
  press("F3");
  WAIT_FOR(line() == "Needle 1");
  press("Ctrl+J");
  EXPECT_EQ(line(), "[ RUN      ] A.y");
}

TEST_F(Pages, AMissingOutputIsFetchedWhenLookedAtAndSyncRepeats) {
  FakeCdash cdash{.builds = small_project()};
  const Server server(cdash.handler());
  box.ok({"sync", FakeCdash::dashboard(server) + "&date=2020-03-04", "--outputs", "0"});
  open(false);
  WAIT_FOR(find<QPushButton>("fetch_output")->isVisible());
  find<QTabWidget>("run_tabs")->setCurrentIndex(1);
  WAIT_FOR(contains(find<ui::OutputView>("output")->current_line(), "[ RUN"));
  find<QAction>("repeat_15")->trigger();
  auto* timer = find<QTimer>("repeat_timer");
  EXPECT_TRUE(timer->isActive() && timer->interval() == 15 * 60'000);
  bool synced = false;
  QObject::connect(find<ui::Job>("loader"), &ui::Job::running_changed, timer,
                   [&] { synced = true; });
  timer->start(1);
  WAIT_FOR(synced);
  window.reset();
}

TEST_F(Pages, AnotherProgramSyncsIntoTheOpenCache) {
  FakeCdash cdash{.builds = small_project(14)};
  const Server server(cdash.handler());
  add_night(0, Status::passed, 5);
  open(false);
  auto cron = std::async(std::launch::async, [&] {
    return box.shell(fmt::format("{} --cache cache.sqlite sync '{}' --to 2020-03-14",
                                 program("overrun").string(), FakeCdash::dashboard(server)));
  });
  for (int i = 0;
       cron.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready || i == 0; ++i) {
    enter("facets", i % 2 == 0 ? "*" : "");
    QTest::qWait(10);
  }
  EXPECT_EQ(cron.get().code, 0);
  enter("facets", "?*");
  WAIT_FOR(rows() > 0);
  EXPECT_THAT(label("banner"), Not(HasSubstr("cache")));
}

TEST_F(Pages, ThePolicyIsSavedOnlyWhenItIsValid) {
  add_night(0, Status::passed, 90);
  open(false);
  EXPECT_EQ(rows(), 0);
  find<QAction>("policy")->trigger();
  find<QPlainTextEdit>("policy_text")->setPlainText("default_limt = 100");
  click("save_policy");
  EXPECT_THAT(label("policy_problem"), HasSubstr("default_limt"));
  EXPECT_FALSE(std::filesystem::exists(box / ".config/overrun/policy.toml"));
  find<QPlainTextEdit>("policy_text")->setPlainText("default_limit = 100");
  click("save_policy");
  WAIT_FOR(cell("risks", 0, 0) == "act");
}

TEST_F(Pages, ASlowCaseIsReplayedAndTraced) {
  if (!std::filesystem::exists(program("overrun-runner"))) GTEST_SKIP() << "no Kokkos is installed";
  open(true);
  type("search", "sparse_serial cuda-8.0-debug");
  click("replay_slow_case");
  EXPECT_EQ(find<QComboBox>("kernel")->currentText(), "block_gauss_seidel");
  WAIT_FOR(contains(label("replay_warning"), "ran in debug mode"));
  type("sizes", "rows=100,200 sweeps=1");
  click("run_replay");
  WAIT_FOR(contains(text("replay_notes"), "times as long as int"));
  EXPECT_EQ(rows("measurements"), 4);
  find<QLineEdit>("sizes")->setText("rows=2000 sweeps=50");
  click("run_replay");
  WAIT_FOR(cell("measurements", 0, 3) == "running…");
  click("run_replay");
  WAIT_FOR(contains(text("replay_notes"), "Cancelled"));
  click("earlier_replays");
  WAIT_FOR(rows("measurements") == 4);

  find<QTabWidget>("replay_tabs")->setCurrentIndex(1);
  EXPECT_THAT(find<QLineEdit>("trace_command")->text().toStdString(), StartsWith("mpiexec"));
  EXPECT_EQ(find<QPushButton>("start_trace")->text(), "&Start");
  find<QLineEdit>("trace_command")->setText(program("traced-program").c_str());
  find<QLineEdit>("trace_case")->setText("Demo.illegal");
  click("start_trace");
  WAIT_FOR(contains(label("trace_status"), "while running planted_illegal_access"));
  EXPECT_EQ(cell("traced", 0, 5), "no");
}

TEST_F(Pages, AllFitASmallScreenAndNameTheirControls) {
  open(true);
  find<QAction>("theme_dark")->trigger();
  WAIT_FOR(find<QWidget>("risks")->palette().base().color().lightness() < 80);
  for (const auto* page : {"overview", "risks", "failures", "compare", "explore", "replay"}) {
    window->show_page(page);
    QApplication::processEvents();
    EXPECT_TRUE(QRect(0, 0, 1280, 680).contains(QRect({0, 0}, window->minimumSizeHint()))) << page;
  }
  for (const auto* widget : window->findChildren<QWidget*>()) {
    const bool is_control = widget->inherits("QAbstractScrollArea") ||
                            widget->inherits("QLineEdit") || widget->inherits("QComboBox");
    if (!is_control || widget->objectName().isEmpty() || widget->objectName().startsWith("qt_"))
      continue;
    EXPECT_FALSE(widget->accessibleName().isEmpty()) << widget->objectName().toStdString();
  }
  find<QAction>("theme_system")->trigger();
}

TEST(LongNames, KeepThePartThatDiffers) {
  const QString one = "KokkosKernels_sparse_block_int_int_TestExecSpace_MPI_1";
  const auto other = QString(one).replace("int_int", "int_size_t");
  const QFontMetrics metrics(QApplication::font());
  const int width = metrics.horizontalAdvance(one) / 3;
  EXPECT_TRUE(ui::fit_name(other, {one}, metrics, width).contains("size_t"));
  EXPECT_LE(metrics.horizontalAdvance(ui::fit_name(other, {one}, metrics, width)), width);
}

}  // namespace
}  // namespace overrun::test
