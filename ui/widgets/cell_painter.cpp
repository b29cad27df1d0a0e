#include "widgets/cell_painter.hpp"

#include "widgets/names.hpp"

#include <QPainter>
#include <QTableView>

namespace overrun::ui {
namespace {

constexpr int cell_margin = 6;
constexpr int tick_size = 14;
constexpr int tick_room = tick_size + 2 * gap;
constexpr int night_width = 6;
constexpr int bar_height = 10;
constexpr int least_bar_width = 20;
constexpr int digits_beside_bar = 8;
constexpr qreal corner = 3;

QFont pill_font() {
  auto font = small_font();
  font.setBold(true);
  return font;
}

void fill_rounded(QPainter& painter, const QRectF& area, const QColor& paint,
                  qreal radius = corner) {
  painter.setPen(Qt::NoPen);
  painter.setBrush(paint);
  painter.drawRoundedRect(area, radius, radius);
}

void paint_tick(QPainter& painter, const QRectF& box, const Cell& cell) {
  const auto tint = colour(cell.can_tick ? Tone::accent : Tone::muted);
  if (*cell.ticked) {
    fill_rounded(painter, box, tint);
    painter.setPen(QPen(colour(Surface::card), 1.8));
    const auto middle = box.center();
    painter.drawPolyline(QPolygonF{middle + QPointF(-3.5, 0), middle + QPointF(-1, 2.7),
                                   middle + QPointF(3.7, -2.7)});
    return;
  }
  painter.setPen(cell.can_tick ? colour(Tone::muted) : colour(Surface::border));
  painter.setBrush(colour(Surface::card));
  painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), corner, corner);
}

/// Worse nights are taller. A failure has a gap, and a night without a result is a dash.
void paint_strip(QPainter& painter, const QRect& area, const std::vector<NightMark>& strip) {
  constexpr int tallest = 14;
  const int base = area.center().y() + tallest / 2 + 1;
  int left = area.left();
  const auto bar = [&](int from, int to, const QColor& paint) {
    painter.fillRect(left, base - to, night_width - 2, to - from, paint);
  };
  for (const auto mark : strip) {
    switch (mark) {
      case NightMark::none: bar(0, 2, colour(Surface::outline)); break;
      case NightMark::passed: bar(0, tallest / 2, colour(Tone::passed)); break;
      case NightMark::near_limit: bar(0, tallest - 3, faded(colour(Tone::near_limit), 0.7)); break;
      case NightMark::failed:
        bar(0, tallest / 2 - 1, colour(Tone::failure));
        bar(tallest / 2 + 1, tallest, colour(Tone::failure));
        break;
      case NightMark::timeout: bar(0, tallest, colour(Tone::timeout)); break;
    }
    left += night_width;
  }
}

void paint_pill(QPainter& painter, const QRect& area, const Cell& cell) {
  if (cell.text.isEmpty()) return;
  painter.setFont(pill_font());
  const auto metrics = painter.fontMetrics();
  QRect pill(area.left(), 0,
             std::min(metrics.horizontalAdvance(cell.text) + 2 * cell_margin, area.width()),
             metrics.height() + gap);
  pill.moveTop(area.center().y() - pill.height() / 2 + 1);
  fill_rounded(painter, pill, ground(cell.tone), corner + 1);
  painter.setPen(colour(cell.tone));
  painter.drawText(pill, Qt::AlignCenter, cell.text);
}

void paint_bar(QPainter& painter, const QRect& area, const Cell& cell) {
  if (cell.text.isEmpty()) return;
  const auto metrics = painter.fontMetrics();
  const int text_width = std::max(digits_beside_bar * metrics.horizontalAdvance('0'),
                                  metrics.horizontalAdvance(cell.text) + cell_margin);
  const double length = std::max((area.width() - text_width) * std::min(cell.share, 1.0), 2.0);
  fill_rounded(painter,
               QRectF(area.left(), area.center().y() - bar_height / 2.0 + 1, length, bar_height),
               cell.is_struck ? colour(Surface::outline) : colour(Tone::passed), 2);
}

void paint_stack(QPainter& painter, const QRect& area, const Cell& cell) {
  double left = area.left();
  for (const auto& [share, paint] : cell.stack) {
    const double length = share * area.width();
    if (length >= 1)
      fill_rounded(painter,
                   QRectF(left, area.center().y() - bar_height / 2.0, std::max(length - 1, 1.0),
                          bar_height + 2),
                   paint, 2);
    left += length;
  }
}

void paint_tile(QPainter& painter, const QRect& area, const Cell& cell) {
  if (area.width() < painter.fontMetrics().horizontalAdvance("▲") + 2) {
    // With no room for a shape, a run that did not pass is taller and stronger.
    const bool is_quiet = cell.tone == Tone::passed || cell.tone == Tone::muted;
    const int inset = is_quiet ? area.height() / 4 : 1;
    if (cell.share > 0)
      painter.fillRect(area.adjusted(0, inset, -1, -inset),
                       faded(colour(cell.tone), is_quiet ? std::max(cell.share, 0.5) : 1));
    return;
  }
  const auto tile = area.adjusted(1, 1, -1, -1);
  if (cell.share > 0) fill_rounded(painter, tile, faded(colour(cell.tone), cell.share), 2);
  if (cell.note.isEmpty()) return;
  painter.setFont(small_font());
  painter.setPen(colour(cell.tone == Tone::passed ? Tone::plain : cell.tone));
  // In a narrow tile, the shape says enough.
  const bool fits = painter.fontMetrics().horizontalAdvance(cell.note) <= tile.width();
  if (fits || !cell.note[0].isDigit())
    painter.drawText(tile, Qt::AlignCenter, fits ? cell.note : cell.note.left(1));
}

}  // namespace

int CellPainter::width_of(const Cell& cell, ColumnKind kind, const QFontMetrics& metrics) {
  int width = std::max(metrics.horizontalAdvance(cell.text), metrics.horizontalAdvance(cell.note));
  if (kind == ColumnKind::strip) width = static_cast<int>(cell.strip.size()) * night_width;
  if (kind == ColumnKind::pill)
    width = QFontMetrics(pill_font()).horizontalAdvance(cell.text) + 2 * cell_margin;
  if (kind == ColumnKind::bar)
    width = least_bar_width + digits_beside_bar * metrics.horizontalAdvance('0');
  return width + 2 * cell_margin + (cell.ticked ? tick_room : 0) + 1;
}

QRect CellPainter::tick_area(const QRect& area, const Cell& cell) {
  if (!cell.ticked) return {};
  return {area.left(), area.top(), cell_margin + tick_room, area.height()};
}

QRect CellPainter::link_area(const QRect& area, const Cell& cell, ColumnKind kind,
                             const QFontMetrics& metrics) {
  if (!cell.link || kind == ColumnKind::pill || kind == ColumnKind::tile) return {};
  const int left = area.left() + cell_margin + (cell.ticked ? tick_room : 0);
  return QRect(left, area.top(), metrics.horizontalAdvance(cell.text), area.height()) & area;
}

void CellPainter::paint_text(QPainter& painter, QRect area, const Cell& cell,
                             const QModelIndex& index) const {
  const auto kind = model_.column_at(index.column()).kind;
  const auto metrics = painter.fontMetrics();
  auto text = cell.text;
  if (metrics.horizontalAdvance(text) > area.width() && kind == ColumnKind::name) {
    text = fit_name(text,
                    {index.siblingAtRow(index.row() - 1).data().toString(),
                     index.siblingAtRow(index.row() + 1).data().toString()},
                    metrics, area.width());
  } else if (metrics.horizontalAdvance(text) > area.width()) {
    text = metrics.elidedText(text, Qt::ElideRight, area.width());
  }
  const bool is_number = kind == ColumnKind::number || kind == ColumnKind::bar;
  const int flags =
      Qt::TextSingleLine | Qt::AlignVCenter | (is_number ? Qt::AlignRight : Qt::AlignLeft);
  if (!cell.note.isEmpty()) area.translate(0, -metrics.height() / 2 - 1);
  auto font = painter.font();
  font.setStrikeOut(cell.is_struck);
  painter.setFont(font);
  painter.setPen(colour(cell.link ? Tone::accent : cell.tone));
  painter.drawText(area, flags, text);
  if (cell.note.isEmpty()) return;
  painter.setFont(small_font());
  painter.setPen(colour(Tone::muted));
  painter.drawText(area.translated(0, metrics.height() + 2), flags,
                   painter.fontMetrics().elidedText(cell.note, Qt::ElideRight, area.width()));
}

void CellPainter::paint(QPainter* painter, const QStyleOptionViewItem& option,
                        const QModelIndex& index) const {
  const auto cell = model_.cell_at(index);
  const bool is_heading = model_.is_heading(index.row());
  const auto kind = is_heading ? ColumnKind::name : model_.column_at(index.column()).kind;
  const auto whole = option.rect;
  painter->save();
  painter->setFont(is_heading ? bold_font() : option.font);
  if (option.state.testFlag(QStyle::State_Selected) && kind != ColumnKind::tile)
    painter->fillRect(whole, colour(Surface::selection));
  const int next = index.row() + 1;
  const bool ends_group =
      next < model_.rowCount() && (!model_.is_heading(0) || model_.is_heading(next));
  if (ends_group && model_.column_at(model_.columnCount() - 1).kind != ColumnKind::tile)
    painter->fillRect(whole.left(), whole.bottom(), whole.width(), 1,
                      faded(colour(Surface::border), 0.6));
  painter->setRenderHint(QPainter::Antialiasing);

  auto area = whole.adjusted(cell_margin, 0, -cell_margin, 0);
  if (cell.ticked) {
    paint_tick(*painter,
               QRectF(area.left(), area.center().y() - tick_size / 2.0 + 1, tick_size, tick_size),
               cell);
    area.setLeft(area.left() + tick_room);
  }
  switch (kind) {
    case ColumnKind::strip: paint_strip(*painter, area, cell.strip); break;
    case ColumnKind::pill: paint_pill(*painter, area, cell); break;
    case ColumnKind::tile: paint_tile(*painter, whole, cell); break;
    case ColumnKind::bar:
      if (!cell.stack.empty()) {
        paint_stack(*painter, area, cell);
        break;
      }
      paint_bar(*painter, area, cell);
      [[fallthrough]];
    default: paint_text(*painter, area, cell, index);
  }
  const bool is_current = static_cast<const QTableView*>(parent())->currentIndex() == index;
  if (is_current && (kind == ColumnKind::tile ||
                     (shows_focus && option.state.testFlag(QStyle::State_HasFocus)))) {
    painter->setPen(QPen(colour(Tone::accent), 1.5));
    painter->setBrush(Qt::NoBrush);
    painter->drawRoundedRect(QRectF(whole).adjusted(1, 1, -1, -1), corner, corner);
  }
  painter->restore();
}

}  // namespace overrun::ui
