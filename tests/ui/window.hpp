#pragma once

#include <gmock/gmock.h>
#include <QAbstractItemModelTester>
#include <QAction>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>
#include <QTabWidget>
#include <QTableView>
#include <QTest>
#include "shell/main_window.hpp"
#include "support/harness.hpp"
#include "widgets/dialogs.hpp"

namespace overrun::test {

#define WAIT_FOR(condition) \
  ASSERT_TRUE(QTest::qWaitFor([&] { return static_cast<bool>(condition); }, 30'000)) << #condition

/// The real main window, with every model under QAbstractItemModelTester.
class Window : public testing::Test {
 protected:
  Window() {
    QSettings().clear();
    ui::dialogs().new_file = [this](QWidget*, const QString& name) {
      return QString((box / name.toStdString()).c_str());
    };
  }

  void open(bool sample, const char* page = "risks") {
    window.reset();
    window = std::make_unique<ui::MainWindow>(WorkspaceOptions{box.cache(), {}, sample});
    for (auto* table : window->findChildren<QTableView*>())
      new QAbstractItemModelTester(
          table->model(), QAbstractItemModelTester::FailureReportingMode::Fatal, window.get());
    window->show();
    window->activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
    window->show_page(page);
    WAIT_FOR(find<QWidget>("start")->isVisible() || find<QWidget>("pages")->isVisible());
  }

  /// Of namesakes, the one on the current page.
  template <typename T>
  T* find(const char* name) const {
    const auto* page = window->findChild<QTabWidget*>("pages")->currentWidget();
    const auto all = page->findChildren<T*>(name) + window->findChildren<T*>(name);
    return all.value(0);
  }
  std::string label(const char* name) const { return find<QLabel>(name)->text().toStdString(); }
  std::string text(const char* name) const {
    return find<QPlainTextEdit>(name)->toPlainText().toStdString();
  }
  int rows(const char* table = "risks") const {
    return find<QTableView>(table)->model()->rowCount();
  }
  /// Row -1 is the current one.
  std::string cell(const char* table, int row, int column) const {
    const auto* view = find<QTableView>(table);
    return view->model()
        ->index(row < 0 ? view->currentIndex().row() : row, column)
        .data()
        .toString()
        .toStdString();
  }
  void click(const char* name) const { QTest::mouseClick(find<QPushButton>(name), Qt::LeftButton); }
  void type(const char* name, const std::string& words) const {
    QTest::keyClicks(find<QLineEdit>(name), words.c_str());
  }
  void enter(const char* name, const std::string& words) const {
    find<QLineEdit>(name)->clear();
    type(name, words);
    QTest::keyClick(find<QLineEdit>(name), Qt::Key_Return);
  }
  /// To whatever has the focus.
  static void press(const char* keys) {
    QTest::keySequence(QApplication::focusWidget(), QKeySequence(keys));
  }

  Sandbox box;
  std::unique_ptr<ui::MainWindow> window;
};

}  // namespace overrun::test
