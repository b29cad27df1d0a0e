#pragma once

#include <QAbstractTableModel>
#include <QColor>
#include <QTableView>
#include <functional>
#include "base/text.hpp"

namespace overrun::ui {

/// Rows, single selection and the keys that every table shares. Ctrl+C copies the current row.
void style_table(QTableView* view, const char* name, const QString& accessible_name);
/// By a click on a heading, or Ctrl+R.
void enable_sorting(QTableView* view);

struct Cell {
  std::string text;
  std::optional<double> rank;  // sorts in place of the text
  QColor colour;
  std::string tip;
};

/// A sortable table that asks a function for the cells on show.
class Table : public QTableView {
  Q_OBJECT
 public:
  struct Column {
    QString title;
    int digits = 0;  // the width; 0 shares what is left
    QString explanation;
  };
  using CellSource = std::function<Cell(std::size_t row, int column)>;

  Table(const char* name, const QString& accessible_name, std::vector<Column> columns,
        QWidget* parent);

  /// The current row stays so if a row with the same names, in the columns of width 0, is still
  /// there.
  void show_rows(std::size_t count, CellSource source);
  /// Rows are numbered as the source numbers them, whatever the sorting.
  std::optional<std::size_t> current() const;
  void select(std::size_t row);

 Q_SIGNALS:
  void picked();
  void opened(std::size_t row);

 private:
  class Model;
  Model* model_;
  std::string key_;
  int column_ = 0;
  std::optional<std::size_t> row_;
};

}  // namespace overrun::ui
