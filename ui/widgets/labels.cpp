#include "widgets/labels.hpp"

#include "widgets/widgets.hpp"
#include "widgets/words.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QPushButton>
#include <QStyle>
#include <QToolTip>
#include "widgets/form_dialog.hpp"

namespace overrun::ui {
namespace {

void restyle(QWidget* widget, const char* property, Tone tone) {
  if (widget->property(property).toString() == name_of(tone)) return;
  widget->setProperty(property, name_of(tone));
  widget->style()->unpolish(widget);
  widget->style()->polish(widget);
}

}  // namespace

void set_tone(QWidget* widget, Tone tone) {
  restyle(widget, "tone", tone);
}

void set_ground(QWidget* widget, Tone tone) {
  restyle(widget, "ground", tone);
}

LineLabel::LineLabel(const char* name, const QFont& font, Tone tone) {
  setObjectName(name);
  setTextFormat(Qt::PlainText);
  setFont(font);
  setProperty("tone", name_of(tone));
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void LineLabel::paintEvent(QPaintEvent* /*event*/) {
  const bool fits = fontMetrics().horizontalAdvance(text()) <= width();
  const auto where = text().contains(' ') ? Qt::ElideRight : Qt::ElideMiddle;
  QPainter(this).drawText(rect(), static_cast<int>(alignment()) | Qt::TextSingleLine,
                          fits ? text() : fontMetrics().elidedText(text(), where, width()));
}

bool LineLabel::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip || sizeHint().width() <= width())
    return QLabel::event(event);
  QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), tooltip(text()), this);
  return true;
}

LineLabel* title_label(const char* name) {
  auto* label = new LineLabel(name, title_font());
  add_action(label, "copy_title", QObject::tr("Copy"), {}, [label] { copy_text(label->text()); });
  return label;
}

LineLabel* heading(const QString& text, const char* name) {
  auto* label = new LineLabel(name, bold_font());
  label->setText(text);
  return label;
}

LineLabel* muted_label(const char* name, const QString& text) {
  auto* label = new LineLabel(name, small_font(), Tone::muted);
  label->setText(text);
  return label;
}

QLabel* plain_label(const char* name, QWidget* parent) {
  auto* label = new QLabel(parent);
  label->setObjectName(name);
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setMinimumWidth(25 * gap);  // or one long name would widen the window
  return label;
}

QLabel* label_for(const QString& text, QWidget* field) {
  auto* label = new QLabel(text);
  label->setBuddy(field);
  field->setAccessibleName(QString(text).remove('&'));
  return label;
}

Pill::Pill(const char* name) {
  setObjectName(name);
  setTextFormat(Qt::PlainText);
  auto font = small_font();
  font.setBold(true);
  setFont(font);
  setIndent(0);
  setProperty("ground", name_of(Tone::muted));
  setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
  hide();
}

void Pill::show_text(const QString& text, Tone tone) {
  setText(text);
  set_tone(this, tone);
  set_ground(this, tone);
  setVisible(!text.isEmpty());
}

Notice::Notice(const char* name, Tone tone)
    : text_(plain_label(name)), more_(link_button("read_notice", tr("Read all"), this, [this] {
        explain(this, tr("Notice"), {{"", lines_.join("\n\n")}});
      })) {
  set_ground(this, tone);
  text_->setFont(small_font());
  auto* close = icon_button("close_notice", "close", tr("Close this notice"), this, [this] {
    closed_ += lines_;
    hide();
  });
  fill(this, row({{text_, 1}, {more_, 0}, {close, 0}}), {3 * gap, gap, gap, gap});
  hide();
}

void Notice::show_lines(const QStringList& lines) {
  constexpr qsizetype most_lines = 2;
  constexpr std::size_t longest_line = 320;
  lines_ = lines;
  lines_.removeIf([this](const QString& line) { return closed_.contains(line); });
  QStringList shown;
  for (const auto& line : lines_.mid(0, most_lines))
    shown.append(qt(shortened(line.toStdString(), longest_line)));
  more_->setVisible(shown != lines_);
  text_->setText(shown.join('\n'));

  setVisible(!lines_.isEmpty());
}

}  // namespace overrun::ui
