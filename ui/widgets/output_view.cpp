#include "widgets/output_view.hpp"
#include <QApplication>
#include <QClipboard>
#include <QFontDatabase>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include "widgets/look.hpp"

namespace overrun::ui {

OutputView::OutputView(QWidget* parent) : QAbstractScrollArea(parent) {
  setObjectName("output");
  setAccessibleName("Output");
  setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
  add_action(this, "copy_lines", "Copy the selected lines", QKeySequence::Copy, [this] {
    if (output_)
      QApplication::clipboard()->setText(
          qt(output_->lines(std::min(anchor_, current_), std::max(anchor_, current_))));
  });
}

int OutputView::visible_lines() const {
  return std::max(viewport()->height() / fontMetrics().height(), 1);
}

int OutputView::visible_columns() const {
  return viewport()->width() / fontMetrics().horizontalAdvance('0') + 1;
}

void OutputView::show_output(std::shared_ptr<const OutputText> output) {
  release_later(std::exchange(output_, std::move(output)));
  current_ = anchor_ = 0;
  fit_scroll_bars();
  go_to(0);
}

void OutputView::fit_scroll_bars() {
  verticalScrollBar()->setRange(
      0, output_ ? static_cast<int>(output_->line_count()) - visible_lines() : 0);
  verticalScrollBar()->setPageStep(visible_lines());
  horizontalScrollBar()->setRange(
      0, output_ ? static_cast<int>(output_->longest_line()) + 2 - visible_columns() : 0);
  horizontalScrollBar()->setPageStep(visible_columns());
}

void OutputView::go_to(std::size_t offset) {
  viewport()->update();
  if (!output_) return;
  current_ = anchor_ = output_->line_at(offset);
  verticalScrollBar()->setValue(static_cast<int>(current_) - visible_lines() / 3);
  const auto column = static_cast<int>(offset - output_->start_of(current_));
  horizontalScrollBar()->setValue(column < visible_columns() - 10 ? 0 : column - 10);
}

void OutputView::find(const QString& text, bool backwards, bool skip_current) {
  if (!output_ || text.isEmpty()) return;
  search_.start([output = output_, words = text.toStdString(), backwards,
                 from = output_->start_of(current_ + (skip_current && !backwards ? 1 : 0))](
                    const Observer&) { return output->find(words, from, backwards); },
                [this, searched_in = output_.get()](std::optional<std::size_t> offset) {
                  if (offset && searched_in == output_.get()) go_to(*offset);
                  Q_EMIT searched(offset.has_value());
                });
}

std::string_view OutputView::current_line() const {
  return output_ ? output_->lines(current_, current_) : "";
}

void OutputView::move_to(std::int64_t line, bool extend) {
  if (!output_) return;
  current_ = static_cast<std::size_t>(
      std::clamp<std::int64_t>(line, 0, static_cast<std::int64_t>(output_->line_count()) - 1));
  if (!extend) anchor_ = current_;
  const auto at = static_cast<int>(current_);
  verticalScrollBar()->setValue(
      std::clamp(verticalScrollBar()->value(), at - visible_lines() + 1, at));
  setAccessibleDescription(qt(shortened(current_line(), 500)));
  viewport()->update();
}

void OutputView::paintEvent(QPaintEvent*) {
  if (!output_) return;
  QPainter painter(viewport());
  const auto first = static_cast<std::size_t>(verticalScrollBar()->value());
  const auto skipped = static_cast<std::size_t>(horizontalScrollBar()->value());
  QRect area(0, 0, viewport()->width(), fontMetrics().height());
  for (auto number = first; number < output_->line_count() && area.top() < viewport()->height();
       ++number) {
    if (number >= std::min(anchor_, current_) && number <= std::max(anchor_, current_))
      painter.fillRect(area, faded(sky, 70));
    const auto line = output_->lines(number, number);
    // A character is at most four bytes.
    painter.drawText(area.adjusted(3, 0, 0, 0), Qt::TextExpandTabs | Qt::TextSingleLine,
                     qt(line.substr(std::min(skipped, line.size()),
                                    4 * static_cast<std::size_t>(visible_columns()))));
    area.translate(0, area.height());
  }
}

void OutputView::resizeEvent(QResizeEvent*) {
  fit_scroll_bars();
  if (output_) move_to(static_cast<std::int64_t>(current_), true);
}

void OutputView::keyPressEvent(QKeyEvent* event) {
  constexpr std::int64_t far = std::int64_t{1} << 40;
  const std::map<int, std::int64_t> steps{{Qt::Key_Up, -1},
                                          {Qt::Key_Down, 1},
                                          {Qt::Key_PageUp, -visible_lines()},
                                          {Qt::Key_PageDown, visible_lines()},
                                          {Qt::Key_Home, -far},
                                          {Qt::Key_End, far}};
  const auto step = steps.find(event->key());
  if (step == steps.end()) return QAbstractScrollArea::keyPressEvent(event);
  move_to(static_cast<std::int64_t>(current_) + step->second,
          event->modifiers().testFlag(Qt::ShiftModifier));
}

void OutputView::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton)
    move_to(verticalScrollBar()->value() + event->pos().y() / fontMetrics().height(),
            event->modifiers().testFlag(Qt::ShiftModifier));
}

void OutputView::mouseMoveEvent(QMouseEvent* event) {
  move_to(verticalScrollBar()->value() + event->pos().y() / fontMetrics().height(), true);
}

}  // namespace overrun::ui
