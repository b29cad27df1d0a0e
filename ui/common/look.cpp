#include "common/look.hpp"

#include "model/case_name.hpp"

#include <QLabel>
#include <QPlainTextEdit>

namespace overrun::ui {

QString tooltip(std::string_view text) {
  return "<p style='white-space:pre'>" + qt(text).toHtmlEscaped() + "</p>";
}

QLabel* plain_label(const char* name, QWidget* parent) {
  auto* label = new QLabel(parent);
  label->setObjectName(name);
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setMinimumWidth(100);  // or one long name would widen the window
  return label;
}

QColor colour_of(Level level) {
  return level == Level::timeout ? vermilion
         : level == Level::act   ? orange
         : level == Level::watch ? sky
                                 : QColor(Qt::gray);
}

QColor faded(QColor colour, int alpha) {
  colour.setAlpha(alpha);
  return colour;
}

std::size_t shared_prefix(const Names& names) {
  if (names.size() < 2) return 0;
  std::string_view shared = names.front();
  for (const auto& name : names)
    shared = shared.substr(
        0, static_cast<std::size_t>(std::ranges::mismatch(shared, name).in1 - shared.begin()));
  return shared.find_last_of("-_/") + 1;
}

std::string short_family(const std::string& case_name) {
  const auto family = split_case_name(case_name).family;
  const auto dot = family.find('.');
  // Kokkos names its suites after the backend; elsewhere the suite is the subject.
  const bool suite_is_backend =
      has({"serial", "openmp", "cuda", "hip", "threads", "sycl"}, lower(family.substr(0, dot)));
  return suite_is_backend && dot != std::string::npos ? family.substr(dot + 1) : family;
}

std::string telling_type(const std::string& case_name) {
  const auto parts = split_case_name(case_name);
  return !parts.offset.empty()    ? parts.offset
         : !parts.scalar.empty()  ? parts.scalar
         : !parts.ordinal.empty() ? parts.ordinal
                                  : parts.layout;
}

std::string short_case(const std::string& case_name) {
  const auto type = telling_type(case_name);
  return short_family(case_name) + (type.empty() ? "" : " (" + type + ")");
}

std::pair<Names, Names> day_columns(std::optional<DayRange> days) {
  std::pair<Names, Names> columns;
  for (int i = 0; days && i < days->length(); ++i)
    columns.second.push_back(columns.first.emplace_back(day_text(days->first + Days(i))).substr(8));
  return columns;
}

QPlainTextEdit* text_box(const char* name, const QString& accessible_name, QWidget* parent) {
  auto* box = new QPlainTextEdit(parent);
  box->setObjectName(name);
  box->setAccessibleName(accessible_name);
  box->setReadOnly(true);
  box->setTabChangesFocus(true);
  box->setMinimumHeight(40);
  return box;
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
