#include <QDropEvent>
#include <QListWidget>
#include <QMimeData>
#include <QTimer>
#include <future>
#include "sample/test_xml_writer.hpp"
#include "support/fake_cdash.hpp"
#include "support/small_project.hpp"
#include "ui/window.hpp"
#include "widgets/dialogs.hpp"

namespace overrun::test {
namespace {

using namespace testing;

class Loading : public Window {
 protected:
  void paste(const std::string& address) const {
    find<QLineEdit>("address")->setText(address.c_str());
    click("start_sync");
  }
};

TEST_F(Loading, SyncsAPastedAddressAndManagesItAsASource) {
  FakeCdash cdash{.builds = small_project()};
  const Server server(cdash.handler());
  open(false);
  paste(server.url() + "/cdash/index.php?project=<b>Nope");
  EXPECT_THAT(label("problems"), HasSubstr("no such project"));
  paste(FakeCdash::dashboard(server) + "&date=2020-03-04");
  EXPECT_EQ(label("headline"), "1 test times out. 1 test fails");
  EXPECT_EQ(label("sync_state"), "Synced just now");

  trigger("sources");
  const auto* sources = find<QListWidget>("source_list");
  ASSERT_EQ(sources->count(), 1);
  find<QLineEdit>("source_name")->setText("nightly");
  click("source_save");
  EXPECT_EQ(sources->item(0)->text(), "nightly");
  click("source_remove");
  EXPECT_EQ(sources->count(), 0);
}

TEST_F(Loading, ShowsResultsDuringASyncAndCancelsIt) {
  FakeCdash cdash{.builds = small_project(14)};
  const Server server(cdash.handler(), {.latency = std::chrono::milliseconds(600)});
  open(false);
  waits_for_jobs = false;
  paste(FakeCdash::dashboard(server) + "&date=2020-03-14");
  WAIT_FOR(shows("overview_page") && lines("news") > 0);
  waits_for_jobs = true;
  click("cancel");
  EXPECT_THAT(label("problems"), HasSubstr("cancelled"));
  EXPECT_GT(lines("news"), 0);
}

TEST_F(Loading, TheStartPageTakesProjectLimitAndCheckout) {
  auto night = night_of("b", 0);
  night.runs = {{.test = "t", .seconds = 90}};
  ui::dialogs().result_files = [file = box.write("Test.xml", write_test_xml(night))](QWidget*) {
    return QStringList{file.c_str()};
  };
  box.write("code/CMakeLists.txt", "project(code)\nenable_testing()\n");
  open(false);
  press("Alt+P");
  type("Mine");
  click("project_limit");
  type("100");
  press("Alt+C");
  type(box / "code");
  press("Alt+O");
  EXPECT_EQ(find<QAbstractButton>("project")->text().trimmed(), "Mine");
  EXPECT_EQ(label("headline"), "1 test is close to its limit");
  press("Ctrl+8");
  EXPECT_TRUE(find<QAbstractButton>("checkout")->text().startsWith("in code"));
}

TEST_F(Loading, APlainLogGetsItsBuildAndNight) {
  ui::dialogs().result_files =
      [file = box.write("ctest.log", "1/1 Test #1: t ...   Passed    9.00 sec\n")](QWidget*) {
        return QStringList{file.c_str()};
      };
  open(false);
  press("Alt+I");
  type("gcc-debug\tMay");
  click("start_files");
  EXPECT_THAT(label("problems"), HasSubstr("'May' is not a night"));
  find<QLineEdit>("log_night")->setText("2020-05-01");
  click("start_files");
  press("Ctrl+4");
  EXPECT_EQ(label("night_title"), "gcc-debug on 1 May 2020");
}

TEST_F(Loading, ADroppedFolderGoesIntoTheUsersCacheNotTheSamples) {
  box.write("results/Test.xml", write_test_xml(small_project()[0]));
  open(true);
  QMimeData data;
  data.setUrls({QUrl::fromLocalFile((box / "results").c_str())});
  QDragEnterEvent enter({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QDropEvent drop({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
  QApplication::sendEvent(window.get(), &enter);
  QApplication::sendEvent(window.get(), &drop);
  settle();
  EXPECT_EQ(label("headline"), "1 test times out. 1 test fails");
  EXPECT_THAT(box.json({"runs"}), SizeIs(3));
}

TEST_F(Loading, AMissingOutputIsFetchedWhenLookedAtAndSyncRepeats) {
  FakeCdash cdash{.builds = small_project()};
  const Server server(cdash.handler());
  box.ok({"sync", FakeCdash::dashboard(server) + "&date=2020-03-04", "--outputs", "0"});
  open(false);
  press("Ctrl+2, Alt+L");
  EXPECT_THAT(find<ui::OutputView>("output")->current_line(), HasSubstr("[ RUN"));
  trigger("repeat_15");
  auto* timer = find<QTimer>("repeat_timer");
  EXPECT_TRUE(timer->isActive() && timer->interval() == 15 * 60'000);
  timer->start(1);
  WAIT_FOR(find<ui::Job>("transfer")->is_running());
  window.reset();
}

TEST_F(Loading, SharesItsCacheWithASyncFromCron) {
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
    window->context().loader.import_paths(
        {box.write("drop/Test.xml", write_test_xml(night)).c_str()});
    settle();
    EXPECT_EQ(label("problems"), "");
  }
  const auto synced = cron.get();
  EXPECT_EQ(synced.code, 0) << synced.out;
  EXPECT_GT(drops, 0U);
  EXPECT_THAT(box.json({"runs"}), SizeIs(14 * 9 + drops));
  EXPECT_EQ(box.run({"cache", "check"}).code, 0);
}

}  // namespace
}  // namespace overrun::test
