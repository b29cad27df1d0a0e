#pragma once

#include "base/time.hpp"
#include "timing/risk.hpp"
#include "widgets/names.hpp"
#include "widgets/widgets.hpp"

#include <QColor>
#include <QString>

class QWidget;

namespace overrun::ui {

inline QString qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}
/// For tooltips, which Qt would otherwise read as rich text.
QString tooltip(std::string_view text);
// Okabe and Ito's colours, which colour-blind readers can tell apart.
inline const QColor blue(0x00, 0x72, 0xB2);
inline const QColor sky(0x56, 0xB4, 0xE9);
inline const QColor orange(0xE6, 0x9F, 0x00);
inline const QColor vermilion(0xD5, 0x5E, 0x00);
inline const QColor green(0x00, 0x9E, 0x73);
inline const QColor purple(0xCC, 0x79, 0xA7);

inline const QList<QColor> series_colours{
    blue, orange, green, purple, sky, QColor(0x99, 0x77, 0x33), QColor(0x88, 0x66, 0xCC)};

bool is_dark(const QPalette& palette);
/// Gives a label a translucent ground, which suits either theme.
void tint(QWidget* widget, const QColor& colour);
QColor colour_of(Level level);
QColor faded(QColor colour, int alpha);

/// The full dates of some nights, and the short ones that fit above a column.
std::pair<Names, Names> day_columns(std::optional<DayRange> days);

}  // namespace overrun::ui
