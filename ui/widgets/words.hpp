// Values as the window words them.
#pragma once

#include "base/text.hpp"
#include "base/time.hpp"

#include <QString>

namespace overrun::ui {

inline QString qt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// For tooltips, which Qt would otherwise read as rich text.
QString tooltip(const QString& text);
/// For buttons and menus, where `&` would mark a shortcut.
QString literal(QString text);

/// The form that fits, with the count in place of `%n`.
QString plural(std::size_t count, const QString& one, const QString& many);
/// "459 s".
QString seconds_label(double seconds);
/// "3 h 10 min".
QString duration_label(double seconds);
/// "15 Jun".
QString night_label(Day day);
/// "15", for the head of a narrow column.
QString day_of_month_label(Day day);
/// "15 Jun 2018".
QString date_label(Day day);
/// "a, b and 3 more".
QString list_label(const Names& names, std::size_t most);

}  // namespace overrun::ui
