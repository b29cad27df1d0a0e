#pragma once

#include "shell/main_window.hpp"
#include "support/harness.hpp"
#include "widgets/output_view.hpp"
#include "widgets/table.hpp"

#include <gmock/gmock.h>
#include <QAbstractButton>
#include <QLabel>
#include <QLineEdit>
#include <QTest>

namespace overrun::test {

#define WAIT_FOR(condition)                                                          \
  ASSERT_TRUE(QTest::qWaitFor([&] { return static_cast<bool>(condition); }, 30'000)) \
      << #condition << "\nnever held, and the window says:\n"                        \
      << visible_text()

/// The real main window, with every model under QAbstractItemModelTester. Keys and clicks enter at
/// the window, as a user's do, so they miss whatever is hidden, covered or without the focus.
class Window : public testing::Test {
 protected:
  Window();

  /// Closes any window first, as a restart does.
  void open(bool sample);
  /// Waits until no job runs.
  void settle() const;

  /// Of namesakes, the one on show. Throws if there is none at all.
  template <typename T>
  T* find(const QString& name) const {
    return static_cast<T*>(
        find_object(name, [](QObject* object) { return dynamic_cast<T*>(object) != nullptr; }));
  }
  bool shows(const QString& name) const { return find<QWidget>(name)->isVisible(); }
  std::string label(const char* name) const;
  std::string visible_text() const;
  static std::string clipboard();

  int lines(const char* table) const;
  /// The cells of a line, with `|` between them. Line -1 is the current one.
  std::string line(const char* table, int number = -1) const;
  Names all_lines(const char* table) const;
  /// The first line that holds the text, from `first` on. Throws if none does.
  int line_with(const char* table, std::string_view text, int first = 0) const;
  ui::Cell cell(const char* table, int number, int column) const;

  // Each of these then waits for the work that it has started.
  void click(const QString& name) const;
  void click_at(QWidget* widget, QPoint point) const;
  /// At the cell's left end, where its tick or link is.
  void click_cell(const char* table, int number, int column) const;
  /// In the menu of a button.
  void click_entry(const char* button, const QString& text) const;
  void press(const char* keys) const;
  void type(const std::string& text) const;
  void tab_to(const QString& name) const;
  void trigger(const char* action) const;

  void import(const std::vector<Submission>& submissions) const;

  Sandbox box;
  std::unique_ptr<ui::MainWindow> window;
  /// Off for tests that act while work goes on.
  bool waits_for_jobs = true;

 private:
  QObject* find_object(const QString& name, bool (*has_type)(QObject*)) const;
};

}  // namespace overrun::test

// Failed expectations would show a QString as bytes. GoogleTest asks for this name.
inline void PrintTo(const QString& text,
                    std::ostream* out) {  // NOLINT(readability-identifier-naming)
  *out << text.toStdString();
}
