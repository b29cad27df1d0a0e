#include "widgets/words.hpp"

#include <QDate>
#include <QLocale>
#include <QObject>

#include <cmath>

namespace overrun::ui {
namespace {

QString formatted_day(Day day, const QString& format) {
  return QLocale().toString(QDate(1970, 1, 1).addDays(epoch_days(day)), format);
}

}  // namespace

QString tooltip(const QString& text) {
  constexpr qsizetype longest_unwrapped = 200;
  const QString wrapping = text.size() > longest_unwrapped ? "pre-wrap" : "pre";
  return "<p style='white-space:" + wrapping + "'>" + text.toHtmlEscaped() + "</p>";
}

QString literal(QString text) {
  return text.replace("&", "&&");
}

QString plural(std::size_t count, const QString& one, const QString& many) {
  return QString(count == 1 ? one : many)
      .replace("%n", QLocale().toString(static_cast<qulonglong>(count)));
}

QString seconds_label(double seconds) {
  return qt(seconds_text(seconds));
}

QString duration_label(double seconds) {
  const auto minutes = std::llround(seconds / 60);
  if (minutes < 2) return seconds_label(seconds);
  if (minutes < 60) return QObject::tr("%1 min").arg(minutes);
  return QObject::tr("%1 h %2 min").arg(minutes / 60).arg(minutes % 60, 2, 10, QChar('0'));
}

QString night_label(Day day) {
  return formatted_day(day, QObject::tr("d MMM"));
}

QString day_of_month_label(Day day) {
  return formatted_day(day, "d");
}

QString date_label(Day day) {
  return formatted_day(day, QObject::tr("d MMM yyyy"));
}

QString list_label(const Names& names, std::size_t most) {
  return qt(some_of(names, most));
}

}  // namespace overrun::ui
