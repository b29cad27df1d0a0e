#include "ui/window.hpp"

#include "sample/test_xml_writer.hpp"
#include "widgets/dialogs.hpp"

#include <QAbstractItemModelTester>
#include <QAction>
#include <QClipboard>
#include <QDialog>
#include <QMenu>
#include <QPushButton>
#include <QSettings>
#include <QTimer>

namespace overrun::test {
namespace {

QWindow* front_window(const QWidget& main) {
  if (const auto* popup = QApplication::activePopupWidget()) return popup->windowHandle();
  if (const auto* dialog = QApplication::activeModalWidget()) return dialog->windowHandle();
  return main.windowHandle();
}

}  // namespace

Window::Window() {
  QSettings().clear();
  ui::dialogs().new_file = [this](QWidget*, const QString& name) {
    return QString((box / name.toStdString()).c_str());
  };
}

void Window::open(bool sample) {
  if (window) window->close();
  window.reset();
  window = std::make_unique<ui::MainWindow>(WorkspaceOptions{box.cache(), {}, sample});
  window->show();
  ASSERT_TRUE(QTest::qWaitForWindowExposed(window.get()));
  settle();
}

void Window::settle() const {
  QApplication::processEvents();
  QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  // Under Xvfb, no window manager hands on the focus.
  if (auto* front = front_window(*window); QApplication::activePopupWidget() == nullptr) {
    front->requestActivate();
    ASSERT_TRUE(QTest::qWaitForWindowActive(front));
  }
  // A shortcut holds its button down for a moment before it acts.
  WAIT_FOR(
      QApplication::activePopupWidget() != nullptr ||
      std::ranges::none_of(window->findChildren<QAbstractButton*>(), &QAbstractButton::isDown));
  for (auto* table : window->findChildren<ui::Table*>()) {
    if (table->findChild<QAbstractItemModelTester*>() == nullptr)
      new QAbstractItemModelTester(table->model(),
                                   QAbstractItemModelTester::FailureReportingMode::Fatal, table);
  }
  WAIT_FOR(!waits_for_jobs ||
           std::ranges::none_of(window->findChildren<ui::Job*>(), &ui::Job::is_running));
  QApplication::processEvents();
}

QObject* Window::find_object(const QString& name, bool (*has_type)(QObject*)) const {
  auto all = window->findChildren<QObject*>(name);
  all.removeIf(std::not_fn(has_type));
  if (all.isEmpty()) throw Error("the window has no {}", name.toStdString());
  for (auto* object : all) {
    if (object->isWidgetType() && static_cast<QWidget*>(object)->isVisible()) return object;
  }
  return all.front();
}

std::string Window::label(const char* name) const {
  for (const auto* each : window->findChildren<QLabel*>(name)) {
    if (each->isVisible()) return each->text().toStdString();
  }
  return "";
}

std::string Window::visible_text() const {
  std::string text;
  for (const auto* each : window->findChildren<QLabel*>()) {
    if (each->isVisible()) text += each->text().toStdString() + "\n";
  }
  return text;
}

std::string Window::clipboard() {
  return QApplication::clipboard()->text().toStdString();
}

int Window::lines(const char* table) const {
  return find<QTableView>(table)->model()->rowCount();
}

ui::Cell Window::cell(const char* table, int number, int column) const {
  const auto* view = find<QTableView>(table);
  const auto* model = static_cast<ui::TableModel*>(view->model());
  const auto index = model->index(number < 0 ? view->currentIndex().row() : number, column);
  return index.isValid() ? model->cell_at(index) : ui::Cell();
}

std::string Window::line(const char* table, int number) const {
  QStringList cells;
  for (int column = 0; column < find<QTableView>(table)->model()->columnCount(); ++column) {
    const auto shown = cell(table, number, column);
    cells.append((shown.text + " " + shown.note).trimmed());
  }
  return cells.join('|').toStdString();
}

Names Window::all_lines(const char* table) const {
  Names texts;
  for (int number = 0; number < lines(table); ++number) texts.push_back(line(table, number));
  return texts;
}

int Window::line_with(const char* table, std::string_view text, int first) const {
  for (int number = first; number < lines(table); ++number) {
    if (contains(line(table, number), text)) return number;
  }
  throw Error("{} has no line with {}:\n{}", table, text, join(all_lines(table), "\n"));
}

void Window::click_at(QWidget* widget, QPoint point) const {
  ASSERT_TRUE(widget->isVisible() && widget->isEnabled()) << widget->objectName().toStdString();
  QTest::mouseClick(widget->window()->windowHandle(), Qt::LeftButton, {},
                    widget->mapTo(widget->window(), point));
  settle();
}

void Window::click(const QString& name) const {
  click_at(find<QWidget>(name), find<QWidget>(name)->rect().center());
}

void Window::click_cell(const char* table, int number, int column) const {
  auto* view = find<QTableView>(table);
  const auto index = view->model()->index(number, column);
  view->scrollTo(index);
  const auto area = view->visualRect(index);
  click_at(view->viewport(), {area.left() + 3 * ui::gap, area.center().y()});
}

void Window::click_entry(const char* button, const QString& text) const {
  auto* owner = find<QPushButton>(button);
  // The press returns only when the menu has closed.
  QTimer::singleShot(0, owner, [menu = owner->menu(), text] {
    for (auto* action : menu->actions()) {
      if (action->text().contains(text))
        return QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
    }
    ADD_FAILURE() << "the menu has no " << text.toStdString();
    menu->close();
  });
  click(button);
}

void Window::press(const char* keys) const {
  const QKeySequence sequence(keys);
  for (int i = 0; i < sequence.count(); ++i) {
    const auto key = sequence[static_cast<uint>(i)];
    QTest::keyClick(front_window(*window), key.key(), key.keyboardModifiers());
    settle();
  }
}

void Window::type(const std::string& text) const {
  for (const char letter : text) QTest::keyClick(front_window(*window), letter);
  settle();
}

void Window::tab_to(const QString& name) const {
  constexpr int most_stops = 60;
  // Tab stops once in a group of choices, and the arrows move within it.
  const auto group_of = [](QWidget* widget) {
    const auto* button = qobject_cast<QAbstractButton*>(widget);
    return button != nullptr ? button->group() : nullptr;
  };
  auto* wanted = find<QWidget>(name);
  for (int stop = 0; stop < most_stops && !wanted->hasFocus(); ++stop) {
    const auto* group = group_of(QApplication::focusWidget());
    press(group != nullptr && group == group_of(wanted) ? "Right" : "Tab");
  }
  ASSERT_TRUE(wanted->hasFocus()) << "Tab never reaches " << name.toStdString();
}

void Window::trigger(const char* action) const {
  ASSERT_TRUE(find<QAction>(action)->isEnabled()) << action;
  find<QAction>(action)->trigger();
  settle();
}

void Window::import(const std::vector<Submission>& submissions) const {
  for (const auto& submission : submissions)
    box.ok({"import", box.write("Test.xml", write_test_xml(submission))});
}

}  // namespace overrun::test
