#pragma once

#include "shell/job.hpp"
#include "widgets/table_model.hpp"

#include <QTableView>

#include <map>

namespace overrun::ui {

class CellPainter;

/// The view of every table. Columns sort and can be widened, Space ticks, and Return follows a
/// link.
class Table : public QTableView {
  Q_OBJECT

 public:
  enum class Rows { compact, normal, two_lines };

  Table(const char* name, const QString& accessible_name, Rows height = Rows::normal);

  /// Says what would fill it.
  void set_empty_text(const QString& text);
  /// Lets go of the rows. The current one is looked for again when there are new ones.
  virtual void clear() { show_content({}); }
  /// The cells have changed, but not the rows.
  void refresh() { model_->refresh(); }
  /// Rows are numbered as the content numbers them, whatever the sorting.
  std::optional<std::size_t> current() const;
  void select(std::size_t row, std::optional<int> column = std::nullopt);
  int current_column() const { return std::max(currentIndex().column(), 0); }

 Q_SIGNALS:
  /// The current row is another, or there is none.
  void picked();
  /// The user moved to a cell. It follows `picked`.
  void picked_by_user();
  void ticked(std::size_t row, int column, bool is_on);
  void link_followed(const overrun::ui::Place& place);
  /// By Return or a double click, on a row without a link.
  void opened();

 protected:
  void show_content(TableContent content);

  void currentChanged(const QModelIndex& now, const QModelIndex& before) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void focusInEvent(QFocusEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  void restore_view();
  void measure_columns();
  void fit_columns();
  void add_actions();
  /// The current cell if it has what is wanted, else the first of its row that has.
  QModelIndex cell_with(const std::function<bool(const Cell&)>& wanted) const;
  std::optional<Place> link_at(QPoint point) const;
  void toggle(const QModelIndex& index);
  void open_current();

  TableModel* model_;
  CellPainter* painter_;
  QString empty_text_;
  QString current_key_;
  int column_ = 0;
  bool is_own_move_ = false;
  bool is_fitting_ = false;
  std::vector<int> needed_widths_;
  std::map<QString, int> chosen_widths_;  // by title
};

/// A table of one type of row.
template <typename Row>
class TableOf : public Table {
 public:
  struct Column {
    QString title;
    ColumnKind kind = ColumnKind::text;
    std::function<Cell(const Row&)> cell;
    QString explanation;
  };

  using Table::Table;

  /// `owner` holds whatever the rows point into.
  void show_rows(std::vector<Row> rows, std::vector<Column> columns,
                 std::shared_ptr<const void> owner = nullptr,
                 std::function<QString(const Row&)> group = nullptr) {
    rows_ = std::make_shared<const std::vector<Row>>(std::move(rows));
    TableContent content{rows_->size()};
    for (auto& column : columns) {
      const auto cell = [all = rows_, of = std::move(column.cell)](std::size_t row) {
        return of((*all)[row]);
      };
      content.columns.push_back({column.title, column.kind, cell, column.explanation});
    }
    if (group) content.group = [all = rows_, group](std::size_t row) { return group((*all)[row]); };
    auto previous = std::exchange(owner_, std::move(owner));
    show_content(std::move(content));
    release_later(std::move(previous));
  }

  void clear() override { show_rows({}, {}); }
  const std::vector<Row>& rows() const { return *rows_; }

  /// Null if there is none.
  const Row* current_row() const { return current() ? &rows()[*current()] : nullptr; }

  /// Makes the first such row the current one. False if there is none.
  bool select_if(const std::function<bool(const Row&)>& wanted,
                 std::optional<int> column = std::nullopt) {
    if (!column && current_row() != nullptr && wanted(*current_row())) return true;
    const auto found = std::ranges::find_if(rows(), wanted);
    if (found != rows().end()) select(static_cast<std::size_t>(found - rows().begin()), column);
    return found != rows().end();
  }

 private:
  std::shared_ptr<const std::vector<Row>> rows_ = std::make_shared<const std::vector<Row>>();
  std::shared_ptr<const void> owner_;
};

/// Pointers to the elements, as the rows of a table.
template <typename T>
std::vector<const T*> pointers_to(const std::vector<T>& elements) {
  std::vector<const T*> pointers;
  pointers.reserve(elements.size());
  for (const auto& element : elements) pointers.push_back(&element);
  return pointers;
}

}  // namespace overrun::ui
