#pragma once

#include "widgets/table_model.hpp"

#include <QStyledItemDelegate>

namespace overrun::ui {

/// Draws a cell as its column's kind asks.
class CellPainter : public QStyledItemDelegate {
 public:
  CellPainter(const TableModel& model, QObject* parent)
      : QStyledItemDelegate(parent), model_(model) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override;

  /// The width at which nothing is cut.
  static int width_of(const Cell& cell, ColumnKind kind, const QFontMetrics& metrics);
  /// Where in a cell a click ticks it, and where it follows the link.
  static QRect tick_area(const QRect& area, const Cell& cell);
  static QRect link_area(const QRect& area, const Cell& cell, ColumnKind kind,
                         const QFontMetrics& metrics);

  /// A ring shows the current cell once the keys are in use.
  bool shows_focus = false;

 private:
  void paint_text(QPainter& painter, QRect area, const Cell& cell, const QModelIndex& index) const;

  const TableModel& model_;
};

}  // namespace overrun::ui
