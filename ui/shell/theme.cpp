#include "shell/theme.hpp"
#include <QApplication>
#include <QPainter>
#include <QPalette>
#include <QProxyStyle>
#include <QSettings>
#include <QStyleOption>

namespace overrun::ui {
namespace {

/// Fusion derives a check box's outline from the window's colour, which on dark leaves it unseen.
class OutlinedFusion : public QProxyStyle {
 public:
  OutlinedFusion() : QProxyStyle("Fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    if (element != PE_IndicatorCheckBox) return;
    painter->save();
    painter->setPen(Qt::gray);
    painter->setBrush(Qt::NoBrush);
    painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
    painter->restore();
  }
};

QPalette palette_of(bool dark) {
  const QColor window = dark ? QColor(0x2D, 0x2F, 0x33) : QColor(0xEF, 0xEF, 0xEF);
  const QColor text = dark ? QColor(0xE8, 0xE8, 0xE8) : QColor(Qt::black);
  QPalette palette(window, window);
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, text);
    palette.setColor(QPalette::Disabled, role, Qt::gray);
  }
  for (const auto role : {QPalette::Base, QPalette::ToolTipBase})
    palette.setColor(role, dark ? QColor(0x1E, 0x1F, 0x22) : QColor(Qt::white));
  palette.setColor(QPalette::PlaceholderText, Qt::gray);
  palette.setColor(QPalette::Highlight, QColor(0x1F, 0x6A, 0xA5));
  palette.setColor(QPalette::HighlightedText, Qt::white);
  return palette;
}

}  // namespace

void choose_theme(const QString& name) {
  static const auto system = QApplication::palette();
  QSettings().setValue("theme", name);
  const bool own = name == "light" || name == "dark";
  if (own) QApplication::setStyle(new OutlinedFusion);  // other styles ignore parts of a palette
  QApplication::setPalette(own ? palette_of(name == "dark") : system);
}

QString chosen_theme() {
  return QSettings().value("theme", "system").toString();
}

}  // namespace overrun::ui
