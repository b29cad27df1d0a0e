#pragma once

#include "widgets/cell.hpp"

#include <QAbstractTableModel>

#include <functional>

namespace overrun::ui {

/// The rows of any table. Cells are made when they are needed.
struct TableContent {
  struct Column {
    QString title;
    ColumnKind kind = ColumnKind::text;
    std::function<Cell(std::size_t row)> cell;
    QString explanation;
  };

  std::size_t rows = 0;
  std::vector<Column> columns;
  /// If set, rows with the same text stand together under it.
  std::function<QString(std::size_t row)> group;
};

/// Sorts and groups the rows. A line of the view is a row, or the heading of a group.
class TableModel : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  void show(TableContent content);
  /// The cells have changed, but not the rows.
  void refresh();
  void show_tile_titles(bool has_room);

  const TableContent::Column& column_at(int column) const {
    return content_.columns.at(static_cast<std::size_t>(column));
  }
  bool is_heading(int line) const { return lines_.at(static_cast<std::size_t>(line)).is_heading; }
  std::size_t row_at(int line) const { return lines_.at(static_cast<std::size_t>(line)).row; }
  Cell cell_at(const QModelIndex& index) const;
  /// What tells a line's row from the others, also after the content has been replaced.
  QString key_at(int line) const;

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  Qt::ItemFlags flags(const QModelIndex& index) const override;
  /// A negative column restores the content's own order.
  void sort(int column, Qt::SortOrder order) override;

 private:
  struct Line {
    std::size_t row = 0;
    bool is_heading = false;
  };

  std::vector<std::size_t> sorted_rows() const;
  void arrange();

  TableContent content_;
  std::vector<Line> lines_;
  bool shows_tile_titles_ = true;
  int sorted_by_ = -1;
  Qt::SortOrder order_ = Qt::AscendingOrder;
};

}  // namespace overrun::ui
