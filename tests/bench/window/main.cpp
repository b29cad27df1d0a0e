#include <sys/resource.h>
#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QElapsedTimer>
#include <QLabel>
#include <QLineEdit>
#include <QScrollBar>
#include <QSettings>
#include <QTableView>
#include <QTemporaryDir>
#include <QTest>
#include <QThread>
#include "cache/store.hpp"
#include "charts/history_chart.hpp"
#include "shell/main_window.hpp"
#include "support/large_project.hpp"
#include "widgets/output_view.hpp"

// Drives the real window on a large cache. `overrun-bench speed` starts it.

namespace overrun::bench {
namespace {

/// Times each event that the UI thread handles.
class TimedApplication : public QApplication {
 public:
  using QApplication::QApplication;

  bool notify(QObject* receiver, QEvent* event) override {
    if (QThread::currentThread() != thread()) return QApplication::notify(receiver, event);
    QElapsedTimer timer;
    timer.start();
    const bool handled = QApplication::notify(receiver, event);
    longest = std::max(longest, static_cast<double>(timer.nsecsElapsed()) / 1e6);
    return handled;
  }

  double longest = 0;
};

template <typename Condition>
void wait_for(Condition condition) {
  for (const QDeadlineTimer deadline(120'000); !condition(); QThread::msleep(2)) {
    if (deadline.hasExpired()) throw Error("the window did not answer");
    QApplication::processEvents();
  }
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1000;
}

class Driver {
 public:
  Driver(TimedApplication& application, const Path& cache)
      : application_(application), cache_(cache), window_({cache}) {
    window_.resize(1920, 1080);
    window_.show();
  }

  void run(const QElapsedTimer& since_launch) {
    wait_for([&] { return rows("news") > 0; });
    window_.repaint();
    fmt::print(
        "  launch to the inbox of timeouts: {} ms (goal 1000, and for a year at most 1.5 times "
        "that for "
        "14 nights)\n",
        since_launch.elapsed());
    wait_until_idle();
    fmt::print("  launch to the whole overview, which reads all history: {} ms\n",
               since_launch.elapsed());
    const double at_launch = peak_megabytes();
    draw_histories();
    interact("idle");
    const double after_pages = peak_megabytes();
    interact_while_storing();
    fmt::print(
        "  peak memory: {:.0f} MB at launch, {:.0f} after all pages, {:.0f} with results arriving "
        "(goal 400)\n",
        at_launch, after_pages, peak_megabytes());
    view_large_output();
  }

 private:
  template <typename T>
  T* find(const char* name) {
    return window_.findChild<T*>(name);
  }
  int rows(const char* table) { return find<QTableView>(table)->model()->rowCount(); }

  void wait_until_idle() {
    wait_for([&] {
      return std::ranges::none_of(window_.findChildren<ui::Job*>(), &ui::Job::is_running);
    });
  }
  void go(const ui::Place& place) { window_.context().navigator.go(place); }

  void draw_histories() {
    const auto map = window_.context().loader.session()->heat_map({});
    go({ui::PageId::test, map->rows.front().test});
    wait_until_idle();
    auto* chart = find<ui::HistoryChart>("history");
    find<QAbstractButton>("all_nights")->click();
    wait_until_idle();
    const auto* title = find<QWidget>("test_page")->findChild<QLabel*>("headline");
    for (const auto* state : {"first reading", "warm"}) {
      std::vector<qint64> times;
      for (std::size_t row = 100; row <= 900; row += 100) {
        const auto& test = map->rows.at(row).test;
        QElapsedTimer timer;
        timer.start();
        go({ui::PageId::test, test});
        wait_for([&] { return title->text().toStdString() == test; });
        chart->viewport()->repaint();
        times.push_back(timer.elapsed());
        wait_until_idle();
      }
      std::ranges::sort(times);
      fmt::print(
          "  one test in all builds, read and drawn, {}: median {} ms, worst {} ms (goal 150, "
          "warm)\n",
          state, times[times.size() / 2], times.back());
    }
  }

  void interact(const char* when) {
    std::string figures;
    using enum ui::PageId;
    for (const auto& [page, table, chart] : {std::tuple{overview, "news", ""},
                                             {timeouts, "risks", ""},
                                             {changes, "changes", ""},
                                             {failures, "groups", ""},
                                             {builds, "builds", ""},
                                             {compare, "compared_tests", "scatter"},
                                             {tests, "tests", ""},
                                             {test, "test_builds", "history"}}) {
      window_.context().navigator.switch_to(page);
      wait_for([&, name = table] { return rows(name) > 0; });
      QTest::qWait(500);
      application_.longest = 0;
      if (page == tests) {
        auto* search = find<QWidget>("tests_page")->findChild<QLineEdit*>("find");
        QTest::keyClicks(search, "group1", {}, 60);
        for (int i = 0; i < 6; ++i) QTest::keyClick(search, Qt::Key_Backspace, {}, 60);
      }
      for (int i = 0; i < 10; ++i)
        QTest::keyClick(find<QTableView>(table), Qt::Key_PageDown, {}, 60);
      for (int i = 0; i < 8 && *chart != '\0'; ++i) {
        QWheelEvent wheel({300, 100}, {}, {}, {0, i < 4 ? 120 : -120}, {}, {}, Qt::NoScrollPhase,
                          false);
        QApplication::sendEvent(find<ui::ChartView>(chart)->viewport(), &wheel);
        QTest::qWait(60);
      }
      figures += fmt::format(" {} {:.0f}", table, application_.longest);
    }
    fmt::print("  longest event while typing, scrolling and zooming, {}, in ms:{} (goal 50)\n",
               when, figures);
  }

  /// The same runs are stored again, so the cache stays as it is, and the window is told as in a
  /// sync.
  void interact_while_storing() {
    auto* loader = find<ui::Job>("transfer");
    loader->start(
        [file = cache_](const Observer& observer) {
          Cache cache(file);
          for (int i = 0; !observer.cancelled(); ++i) {
            store(cache, test::LargeProject().submission(364, i % 60));
            observer.stored();
          }
          return 0;
        },
        [](int) {});
    interact("while results arrive");
    loader->cancel();
    wait_until_idle();
  }

  void view_large_output() {
    std::string text;
    text.reserve(100'000'100);
    while (text.size() < 100'000'000)
      text += fmt::format("Iteration {}: residual norm = 1.234567e-03\n", text.size());
    ui::OutputView view(nullptr);
    view.resize(1920, 1080);
    view.show_output(std::make_shared<const OutputText>(std::move(text) += "the last line"));
    view.show();
    QTest::qWait(1500);
    application_.longest = 0;
    for (int i = 0; i < 20; ++i) QTest::keyClick(&view, Qt::Key_PageDown, {}, 20);
    QElapsedTimer timer;
    timer.start();
    view.find("THE LAST", false, false);
    wait_for([&] { return view.current_line() == "the last line"; });
    fmt::print("  output of 100 MB: longest event {:.0f} ms (goal 50); a search to its end {} ms\n",
               application_.longest, timer.elapsed());
  }

  TimedApplication& application_;
  Path cache_;
  ui::MainWindow window_;
};

}  // namespace
}  // namespace overrun::bench

int main(int argc, char** argv) {
  QElapsedTimer since_launch;
  since_launch.start();
  overrun::bench::TimedApplication application(argc, argv);
  const QTemporaryDir settings;
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
  if (argc != 2) return 2;
  overrun::bench::Driver(application, argv[1]).run(since_launch);
}
