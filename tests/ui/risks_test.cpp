#include <future>
#include "charts/cases_chart.hpp"
#include "charts/history_chart.hpp"
#include "pages/risks/risk_model.hpp"
#include "sample/test_xml_writer.hpp"
#include "support/fake_cdash.hpp"
#include "support/small_project.hpp"
#include "ui/window.hpp"
#include "widgets/output_view.hpp"
#include "workspace/patching.hpp"

#include <QComboBox>
#include <QDropEvent>
#include <QListWidget>
#include <QMimeData>

namespace overrun::test {
namespace {

using namespace testing;

class Risks : public Window {
 protected:
  void sync(const std::string& address) const {
    enter(find<QWidget>("start")->isVisible() ? "start_address" : "address", address);
  }

  /// Leaves just the cases ticked whose name holds one of the parts.
  void tick_only(const Names& parts) const {
    auto* table = find<QTableView>("ticks");
    for (int row = 0; row < table->model()->rowCount(); ++row) {
      const auto index = table->model()->index(row, 0);
      const auto name = index.data(Qt::ToolTipRole).toString().toStdString();
      const bool wanted =
          std::ranges::any_of(parts, [&](const auto& part) { return contains(name, part); });
      table->setCurrentIndex(index);
      if (wanted != (index.data(Qt::CheckStateRole).toInt() == Qt::Checked))
        QTest::keyClick(table, Qt::Key_Space);
    }
  }
};

TEST_F(Risks, GoesFromTheSampleToAPatchThatGitApplies) {
  open(true);
  EXPECT_THAT(label("banner"), HasSubstr("reconstruction"));
  type("search", "sparse_openmp ride-gnu-debug");
  ASSERT_EQ(rows(), 1);
  EXPECT_THAT(label("forecast"), HasSubstr("is unlikely"));
  WAIT_FOR(contains(text("diff"), "openmp.sparse_spgemm_double_int_int"));

  tick_only({"block_gauss_seidel_double_int_int", "trsv_mv_double_int_int"});
  EXPECT_THAT(label("forecast"), HasSubstr("is likely"));
  WAIT_FOR(find<QPushButton>("save_patch")->isEnabled());
  EXPECT_THAT(text("diff"), Not(HasSubstr("openmp.sparse_spgemm_double_int_int")));

  click("save_patch");
  WAIT_FOR(std::filesystem::exists(box / "overrun.patch"));
  EXPECT_EQ(read(box / "overrun.patch"), text("diff"));
  const auto applied = box.shell("git init -q && git apply ~/overrun.patch",
                                 ".local/share/overrun/sample.sqlite.files/checkout");
  EXPECT_EQ(applied.code, 0) << applied.out;
  WAIT_FOR(!box.json({"followup", "--sample"}).empty());
}

TEST_F(Risks, APickedRunShowsItsCasesAndOutput) {
  open(true);
  type("search", "sparse_serial shiller-gnu-debug");
  WAIT_FOR(label("run_title") == "2018-06-15 on hansen: timeout after 600 s" &&
           contains(find<ui::OutputView>("output")->current_line(), "trsv_mv_double_int_int"));
  const auto& families = static_cast<ui::CasesChart*>(find<QWidget>("cases_chart"))->rows();
  EXPECT_THAT(families.front().bars, SizeIs(2));
  EXPECT_EQ(families.back().bars.back().result.status, CaseStatus::interrupted);

  auto* chart = find<ui::HistoryChart>("history");
  const auto* risk = static_cast<ui::RiskModel*>(find<QTableView>("risks")->model())->risk_at(0);
  QTest::mouseClick(chart->viewport(), Qt::LeftButton, {},
                    chart->position_of(risk->worst().series->runs.at(4)).toPoint());
  WAIT_FOR(label("run_title") == "2018-06-09 on hansen: passed after 421 s");
  QTest::keyClick(chart, Qt::Key_Right);
  WAIT_FOR(label("run_title").starts_with("2018-06-10"));

  find<QLineEdit>("search")->setText("sparse_serial intel-debug-serial");
  WAIT_FOR(contains(label("run_note"), "CTEST_CUSTOM_MAXIMUM_PASSED_TEST_OUTPUT_SIZE"));
  find<QLineEdit>("search")->setText("no such test");
  EXPECT_EQ(label("headline"), "Nothing matches the search.");
}

TEST_F(Risks, ProtectsACaseAndOffersOnlyWhatTheCheckoutSupports) {
  open(true);
  type("search", "sparse_serial cuda-8.0-debug");
  auto* ticks = find<QTableView>("ticks");
  const auto first_is_ticked = [&] {
    return ticks->model()->index(0, 0).data(Qt::CheckStateRole).toInt() == Qt::Checked;
  };
  ASSERT_TRUE(first_is_ticked());
  WAIT_FOR(find<QComboBox>("remedies")->findText("Raise", Qt::MatchContains) < 0);
  for (const auto* rule : {"protect", "no_rule"}) {
    ticks->selectRow(0);
    find<QAction>(rule)->trigger();
    WAIT_FOR(first_is_ticked() == (rule == std::string("no_rule")));
  }
}

TEST_F(Risks, SyncsAPastedAddressAndManagesItAsASource) {
  FakeCdash cdash{.builds = small_project()};
  const Server server(cdash.handler());
  open(false);
  EXPECT_TRUE(find<QLabel>("empty")->isVisible());
  sync(server.url() + "/cdash/index.php?project=<b>Nope");
  WAIT_FOR(contains(label("banner"), "no such project"));

  sync(FakeCdash::dashboard(server) + "&date=2020-03-04");
  WAIT_FOR(contains(text("diff"), "--gtest_filter=-" + twin("a", "int")) &&
           !find<QPushButton>("cancel")->isVisible());

  find<QAction>("sources")->trigger();
  WAIT_FOR(find<QListWidget>("source_list")->count() == 1);
  type("source_name", "-nightly");
  click("source_save");
  WAIT_FOR(find<QListWidget>("source_list")->item(0)->text() == "Demo-nightly");
  click("source_remove");
  WAIT_FOR(find<QListWidget>("source_list")->count() == 0);
}

TEST_F(Risks, StaysAliveDuringASyncAndCancelsIt) {
  FakeCdash cdash{.builds = small_project(14)};
  Server server(cdash.handler(), {.latency = std::chrono::milliseconds(600)});
  open(false);
  sync(FakeCdash::dashboard(server) + "&date=2020-03-14");
  WAIT_FOR(rows() > 0);
  ASSERT_TRUE(find<QPushButton>("cancel")->isVisible());
  click("cancel");
  WAIT_FOR(contains(label("banner"), "cancelled"));
  EXPECT_GT(rows(), 0);
}

TEST_F(Risks, ADroppedFolderGoesIntoTheUsersCacheNotTheSamples) {
  box.write("results/Test.xml", write_test_xml(small_project()[0]));
  open(true);
  QMimeData data;
  data.setUrls({QUrl::fromLocalFile((box / "results").c_str())});
  QDragEnterEvent enter({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QDropEvent drop({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(window.get(), &enter);
  QApplication::sendEvent(window.get(), &drop);
  WAIT_FOR(rows() == 1);
  EXPECT_THAT(box.json({"runs"}), SizeIs(3));
}

TEST_F(Risks, SharesItsCacheWithASyncFromCron) {
  FakeCdash cdash{.builds = small_project(14)};
  const Server server(cdash.handler(), {.latency = std::chrono::milliseconds(40)});
  box.ok({"sync", FakeCdash::dashboard(server) + "&date=2020-03-01"});
  open(false);
  auto cron = std::async(std::launch::async, [&] {
    return box.shell(fmt::format("'{}' --cache cache.sqlite sync --to 2020-03-14 --connections 1",
                                 program("overrun").string()));
  });
  // The window writes and reads for as long as the other program does.
  std::size_t drops = 0;
  while (cron.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    auto night =
        night_of("local-build", static_cast<int>(drops % 14), fmt::format("site{}", drops));
    ++drops;
    night.runs = {{.test = "own", .seconds = 1}};
    window->import_paths({box.write("drop/Test.xml", write_test_xml(night)).c_str()});
    WAIT_FOR(!find<QPushButton>("cancel")->isVisible());
    EXPECT_THAT(label("banner"), Not(HasSubstr("cache")));
  }
  const auto synced = cron.get();
  EXPECT_EQ(synced.code, 0) << synced.out;
  EXPECT_GT(drops, 1U);
  EXPECT_THAT(box.json({"runs"}), SizeIs(14 * 9 + drops));
  EXPECT_EQ(box.run({"cache", "check"}).code, 0);
}

TEST_F(Risks, ShowsARemedyThatHasNoModelOfCases) {
  for (int number = 0; number < 14; ++number) {
    auto night = night_of("gnu-debug", number);
    const bool quick = number == 2 || number == 10;
    night.runs = {{.test = "t",
                   .status = quick ? Status::passed : Status::timeout,
                   .seconds = quick ? 200 + number : 600}};
    box.ok({"import", box.write("Test.xml", write_test_xml(night))});
  }
  open(false);
  WAIT_FOR(rows() == 1);
  EXPECT_EQ(find<QComboBox>("remedies")->currentText(), "Advised: Run it alone");
  EXPECT_THAT(label("forecast"), StartsWith("Next run: about 210 s"));
}

TEST_F(Risks, TheAdviceFollowsTheStyle) {
  for (int number = 0; number < 4; ++number) {
    for (const auto& [build, factor] : {std::pair{"gnu-debug", 4.0}, {"gnu-opt", 0.1}}) {
      auto night = night_of(build, number);
      night.runs = {gtest_run("t", twins({{"a", 110}, {"b", 40}}, factor))};
      box.ok({"import", box.write("Test.xml", write_test_xml(night))});
    }
  }
  open(false);
  WAIT_FOR(find<QComboBox>("remedies")->currentText().startsWith("Advised: Split"));
  WAIT_FOR(contains(text("diff"), "needs your checkout"));
  find<QComboBox>("style")->setCurrentText("Style: filter");
  WAIT_FOR(find<QComboBox>("remedies")->currentText().startsWith("Advised: Disable"));
  WAIT_FOR(contains(text("diff"), "--gtest_filter=-"));
}

TEST(CaseLabels, DifferForAllTwins) {
  EXPECT_EQ(ui::short_case(split_case_name("cuda.spmv_double_int_size_t")), "spmv (size_t)");
  EXPECT_EQ(ui::short_case(split_case_name("cuda.spmv_float_int_size_t")),
            "spmv (float, int, size_t)");
  EXPECT_EQ(ui::short_case(split_case_name("Blas.gemm_double_LayoutLeft")),
            "Blas.gemm (double, LayoutLeft)");
}

}  // namespace
}  // namespace overrun::test
