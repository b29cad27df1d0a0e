#pragma once

#include "widgets/table.hpp"

namespace overrun::ui {

/// Named rows of small coloured cells: a heat map. A cell's text is its value for copying; on
/// screen it shows its colour, and its mark if it has one.
class Grid : public QTableView {
  Q_OBJECT
 public:
  struct Tile {
    QColor colour;
    QString mark;
    std::string text;
  };
  using TileSource = std::function<Tile(std::size_t row, std::size_t column)>;

  Grid(const char* name, const QString& accessible_name, QWidget* parent);

  /// `titles` are what fits above the columns; `columns` are their full names.
  void show_tiles(Names rows, Names columns, Names titles, TileSource source);
  void select(std::size_t row, std::size_t column);

 Q_SIGNALS:
  void picked(std::size_t row, std::size_t column);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  class Model;
  void fit_columns();

  Model* model_;
};

}  // namespace overrun::ui
