#include "widgets/output_view.hpp"

#include "widgets/widgets.hpp"
#include "widgets/words.hpp"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>

#include <map>

namespace overrun::ui {

OutputView::OutputView(QWidget* parent) : QAbstractScrollArea(parent) {
  setObjectName("output");
  setAccessibleName(tr("Output"));
  setFont(fixed_font());
  add_action(this, "copy_lines", tr("Copy the selected lines"), QKeySequence::Copy, [this] {
    if (listing_.text)
      copy_text(qt(listing_.text->lines(std::min(anchor_, current_), std::max(anchor_, current_))));
  });
  wrap_ = add_action(this, "wrap_lines", tr("Wrap long lines"), Qt::Key_W, [this] {
    fit_scroll_bars();
    viewport()->update();
  });
  wrap_->setCheckable(true);
  wrap_->setChecked(true);
}

int OutputView::row_height() const {
  return fontMetrics().height() + gap;
}

int OutputView::visible_rows() const {
  return std::max(viewport()->height() / row_height(), 1);
}

int OutputView::gutter_width() const {
  constexpr qsizetype least_digits = 4;
  const auto digits = QString::number(listing_.text ? listing_.text->line_count() : 0).size();
  return static_cast<int>(std::max(digits, least_digits)) * fontMetrics().horizontalAdvance('0') +
         3 * gap;
}

int OutputView::visible_columns() const {
  const double width = QFontMetricsF(font()).horizontalAdvance('0');
  return std::max(static_cast<int>((viewport()->width() - gutter_width()) / width), 1);
}

QStringList OutputView::rows_of(std::size_t line) const {
  constexpr std::size_t most_bytes_a_character = 4;
  const int columns = visible_columns();
  const int most_rows = wrap_->isChecked() ? visible_rows() : 1;
  auto bytes = listing_.text->lines(line, line);
  bytes.remove_prefix(
      std::min(static_cast<std::size_t>(horizontalScrollBar()->value()), bytes.size()));
  const auto text =
      qt(bytes.substr(0, most_bytes_a_character * static_cast<std::size_t>(columns * most_rows)))
          .replace('\t', "    ");
  QStringList rows{text.left(columns)};
  while (rows.size() < most_rows && rows.size() * columns < text.size())
    rows.append(text.mid(rows.size() * columns, columns));
  return rows;
}

int OutputView::top_for(std::size_t line, int rows) const {
  auto top = line;
  for (auto used = rows_of(line).size(); top > 0; --top) {
    used += rows_of(top - 1).size();
    if (used > rows) break;
  }
  return static_cast<int>(top);
}

void OutputView::show_listing(Listing listing) {
  release_later(std::exchange(listing_, std::move(listing)).text);
  current_ = anchor_ = 0;
  has_selection_ = false;
  fit_scroll_bars();
  verticalScrollBar()->setValue(0);
  horizontalScrollBar()->setValue(0);
  viewport()->update();
}

void OutputView::set_empty_text(const QString& text) {
  empty_text_ = text;
  viewport()->update();
}

void OutputView::fit_scroll_bars() {
  const auto& output = listing_.text;
  const int in_view = visible_columns() * (wrap_->isChecked() ? visible_rows() : 1);
  horizontalScrollBar()->setRange(
      0, output ? std::max(static_cast<int>(output->longest_line()) - in_view, 0) : 0);
  horizontalScrollBar()->setPageStep(in_view);
  verticalScrollBar()->setRange(0, output ? top_for(output->line_count() - 1, visible_rows()) : 0);
  verticalScrollBar()->setPageStep(visible_rows());
}

void OutputView::go_to(std::size_t offset) {
  if (!listing_.text) return;
  current_ = anchor_ = listing_.text->line_at(offset);
  has_selection_ = true;
  const auto column = static_cast<int>(offset - listing_.text->start_of(current_));
  horizontalScrollBar()->setValue(
      column < horizontalScrollBar()->pageStep() ? 0 : column - visible_columns() / 2);
  verticalScrollBar()->setValue(top_for(current_, visible_rows() / 2));
  viewport()->update();
}

void OutputView::find(const QString& text, bool backwards, bool skip_current) {
  if (!listing_.text || text.isEmpty()) return;
  const auto from = listing_.text->start_of(skip_current && !backwards ? current_ + 1 : current_);
  search_.start([output = listing_.text, words = text.toStdString(), backwards,
                 from](const Observer&) { return output->find(words, from, backwards); },
                [this, searched_in = listing_.text.get()](std::optional<std::size_t> offset) {
                  if (offset && searched_in == listing_.text.get()) go_to(*offset);
                  Q_EMIT searched(offset.has_value());
                });
}

std::string_view OutputView::current_line() const {
  return listing_.text ? listing_.text->lines(current_, current_) : "";
}

void OutputView::move_to(std::int64_t line, bool extend) {
  constexpr std::size_t spoken_bytes = 500;
  if (!listing_.text) return;
  current_ = static_cast<std::size_t>(std::clamp<std::int64_t>(
      line, 0, static_cast<std::int64_t>(listing_.text->line_count()) - 1));
  if (!extend) anchor_ = current_;
  has_selection_ = true;
  verticalScrollBar()->setValue(std::clamp(
      verticalScrollBar()->value(), top_for(current_, visible_rows()), static_cast<int>(current_)));
  setAccessibleDescription(qt(shortened(current_line(), spoken_bytes)));
  viewport()->update();
}

void OutputView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  if (!listing_.text) {
    painter.setFont(small_font());
    painter.setPen(colour(Tone::muted));
    painter.drawText(viewport()->rect(), Qt::AlignCenter | Qt::TextWordWrap, empty_text_);
    return;
  }
  QRect area(0, 0, viewport()->width(), row_height());
  auto line = static_cast<std::size_t>(verticalScrollBar()->value());
  for (; line < listing_.text->line_count() && area.top() < viewport()->height(); ++line) {
    const auto look = listing_.look_of(line);
    const auto rows = rows_of(line);
    const QRect whole(area.topLeft(),
                      QSize(area.width(), area.height() * static_cast<int>(rows.size())));
    const bool is_selected =
        line >= std::min(anchor_, current_) && line <= std::max(anchor_, current_);
    if (is_selected && (has_selection_ || hasFocus()))
      painter.fillRect(whole, colour(Surface::selection));
    if (look.ground) painter.fillRect(whole, ground(*look.ground));
    auto style = font();
    style.setBold(look.is_heading);
    painter.setFont(style);
    painter.setPen(colour(Tone::muted));
    if (look.number > 0)
      painter.drawText(QRect(0, area.top(), gutter_width() - 2 * gap, area.height()),
                       Qt::AlignRight | Qt::AlignVCenter, QString::number(look.number));
    painter.setPen(colour(look.tone));
    for (const auto& text : rows) {
      painter.drawText(area.adjusted(gutter_width(), 0, 0, 0),
                       Qt::TextSingleLine | Qt::AlignVCenter, text);
      area.translate(0, area.height());
    }
  }
}

void OutputView::resizeEvent(QResizeEvent* /*event*/) {
  fit_scroll_bars();
  if (has_selection_) move_to(static_cast<std::int64_t>(current_), true);
}

void OutputView::keyPressEvent(QKeyEvent* event) {
  constexpr std::int64_t far = std::int64_t{1} << 40;
  const std::map<int, std::int64_t> steps{{Qt::Key_Up, -1},
                                          {Qt::Key_Down, 1},
                                          {Qt::Key_PageUp, -visible_rows()},
                                          {Qt::Key_PageDown, visible_rows()},
                                          {Qt::Key_Home, -far},
                                          {Qt::Key_End, far}};
  const auto step = steps.find(event->key());
  if (step == steps.end()) return QAbstractScrollArea::keyPressEvent(event);
  move_to(static_cast<std::int64_t>(current_) + step->second,
          event->modifiers().testFlag(Qt::ShiftModifier));
}

std::int64_t OutputView::line_at(QPoint point) const {
  auto line = static_cast<std::size_t>(verticalScrollBar()->value());
  if (point.y() < 0) return static_cast<std::int64_t>(line) - 1;
  for (qsizetype rows = point.y() / row_height();
       listing_.text && line < listing_.text->line_count(); ++line) {
    rows -= rows_of(line).size();
    if (rows < 0) break;
  }
  return static_cast<std::int64_t>(line);
}

void OutputView::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton)
    move_to(line_at(event->pos()), event->modifiers().testFlag(Qt::ShiftModifier));
}

void OutputView::mouseMoveEvent(QMouseEvent* event) {
  move_to(line_at(event->pos()), true);
}

}  // namespace overrun::ui
