#include "widgets/style.hpp"

#include <QApplication>
#include <QKeyEvent>
#include <QMenu>

#include <utility>

namespace overrun::ui {

Style::Style() : QProxyStyle("Fusion") {
  qApp->installEventFilter(this);
}

int Style::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                     QStyleHintReturn* result) const {
  if (hint == SH_DialogButtonBox_ButtonsHaveIcons) return 0;
  if (hint != SH_UnderlineShortcut) return QProxyStyle::styleHint(hint, option, widget, result);
  return static_cast<int>(is_alt_held_ || qobject_cast<const QMenu*>(widget) != nullptr);
}

bool Style::eventFilter(QObject* /*watched*/, QEvent* event) {
  const auto type = event->type();
  const bool is_alt = (type == QEvent::KeyPress || type == QEvent::KeyRelease) &&
                      static_cast<QKeyEvent*>(event)->key() == Qt::Key_Alt;
  if (!is_alt && type != QEvent::WindowDeactivate) return false;
  const bool is_held = type == QEvent::KeyPress;
  if (std::exchange(is_alt_held_, is_held) != is_held) {
    for (auto* window : QApplication::topLevelWidgets()) window->update();
  }
  return false;
}

}  // namespace overrun::ui
