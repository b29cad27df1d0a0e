#include "widgets/look.hpp"
#include <QWidget>

namespace overrun::ui {

QString tooltip(std::string_view text) {
  return "<p style='white-space:pre'>" + qt(text).toHtmlEscaped() + "</p>";
}

QColor colour_of(Level level) {
  if (level == Level::timeout) return vermilion;
  if (level == Level::act) return orange;
  if (level == Level::watch) return sky;
  return Qt::gray;
}

QColor faded(QColor colour, int alpha) {
  colour.setAlpha(alpha);
  return colour;
}

std::pair<Names, Names> day_columns(std::optional<DayRange> days) {
  std::pair<Names, Names> columns;
  for (int i = 0; days && i < days->length(); ++i)
    columns.second.push_back(columns.first.emplace_back(day_text(days->first + Days(i))).substr(8));
  return columns;
}

bool is_dark(const QPalette& palette) {
  return palette.window().color().lightness() < palette.windowText().color().lightness();
}

void tint(QWidget* widget, const QColor& colour) {
  QPalette own;  // only this role is set, so the others follow the theme
  own.setColor(QPalette::Window, faded(colour, 55));
  widget->setPalette(own);
  widget->setAutoFillBackground(true);
}

}  // namespace overrun::ui
