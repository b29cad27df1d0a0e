#include "widgets/table.hpp"
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <numeric>
#include "base/csv.hpp"
#include "widgets/dialogs.hpp"
#include "widgets/look.hpp"

namespace overrun::ui {
namespace {

Names row_texts(const QAbstractItemModel& model, int row) {
  Names texts;
  for (int column = 0; column < model.columnCount(); ++column)
    texts.push_back(
        (row < 0 ? model.headerData(column, Qt::Horizontal) : model.index(row, column).data())
            .toString()
            .toStdString());
  if (const auto title = model.headerData(std::max(row, 0), Qt::Vertical);
      title.typeId() == QMetaType::QString)
    texts.insert(texts.begin(), row < 0 ? "" : title.toString().toStdString());
  return texts;
}

/// With tabs, so that it pastes into a spreadsheet.
void copy_rows(const QAbstractItemModel& model, int first, int last) {
  std::string text;
  for (int row = first; row <= last; ++row) {
    auto cells = row_texts(model, row);
    for (auto& cell : cells) cell = csv_text_cell(one_line(cell));
    text += join(cells, "\t") + "\n";
  }
  QApplication::clipboard()->setText(qt(text));
}

std::string table_as_csv(const QAbstractItemModel& model) {
  std::string text;
  for (int row = -1; row < model.rowCount(); ++row) text += csv_line(row_texts(model, row));
  return text;
}

}  // namespace

void style_table(QTableView* view, const char* name, const QString& accessible_name) {
  view->setObjectName(name);
  view->setAccessibleName(accessible_name);
  view->setSelectionBehavior(QAbstractItemView::SelectRows);
  view->setSelectionMode(QAbstractItemView::SingleSelection);
  view->setTextElideMode(Qt::ElideMiddle);
  view->setItemDelegate(new NameDelegate(view));
  view->setIconSize({9, 9});
  view->setWordWrap(false);
  view->setShowGrid(false);
  view->setTabKeyNavigation(false);
  view->verticalHeader()->hide();
  view->verticalHeader()->setDefaultSectionSize(view->fontMetrics().height() + 7);
  view->horizontalHeader()->setHighlightSections(false);
  view->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
  view->horizontalHeader()->setSortIndicatorClearable(true);
  add_action(view, "copy_row", "Copy the row", QKeySequence::Copy, [view] {
    if (const int row = view->currentIndex().row(); row >= 0) copy_rows(*view->model(), row, row);
  });
  add_action(view, "copy_table", "Copy the table", QKeySequence("Ctrl+Shift+C"),
             [view] { copy_rows(*view->model(), -1, view->model()->rowCount() - 1); });
  add_action(view, "export_table", "Export as CSV…", QKeySequence("Ctrl+E"),
             [view] { save_as(view, "table.csv", table_as_csv(*view->model())); });
}

void enable_sorting(QTableView* view) {
  view->setSortingEnabled(true);
  add_action(view, "sort_table", "Sort by the current column", QKeySequence("Ctrl+R"), [view] {
    const auto* header = view->horizontalHeader();
    const int column = view->currentIndex().column();
    const bool again = header->sortIndicatorSection() == column &&
                       header->sortIndicatorOrder() == Qt::AscendingOrder;
    view->sortByColumn(column, again ? Qt::DescendingOrder : Qt::AscendingOrder);
  });
}

class Table::Model : public QAbstractTableModel {
 public:
  Model(std::vector<Column> columns, QObject* parent)
      : QAbstractTableModel(parent), columns_(std::move(columns)) {}

  void show(std::size_t count, CellSource source) {
    beginResetModel();
    source_ = std::move(source);
    order.resize(count);
    arrange();
    endResetModel();
  }

  int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(order.size());
  }
  int columnCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(columns_.size());
  }

  QVariant data(const QModelIndex& index, int role) const override {
    if (!index.isValid() ||
        (role != Qt::DisplayRole && role != Qt::DecorationRole && role != Qt::ToolTipRole))
      return {};
    const auto cell = source_(order[static_cast<std::size_t>(index.row())], index.column());
    if (role == Qt::DecorationRole) return cell.colour.isValid() ? cell.colour : QVariant();
    if (role == Qt::DisplayRole) return qt(one_line(cell.text));
    return tooltip(cell.tip.empty() ? cell.text : cell.tip);
  }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation != Qt::Horizontal || section < 0 || section >= std::ssize(columns_)) return {};
    const auto& column = columns_[static_cast<std::size_t>(section)];
    if (role == Qt::DisplayRole) return column.title;
    if (role == Qt::ToolTipRole) return column.explanation;
    return {};
  }

  void sort(int column, Qt::SortOrder direction) override {
    std::tie(sorted_by_, direction_) = std::pair(column, direction);
    show(order.size(), source_);
  }

  std::string key_of(std::size_t row) const {
    std::string key;
    for (int i = 0; i < std::ssize(columns_); ++i)
      key += columns_[static_cast<std::size_t>(i)].digits == 0 ? source_(row, i).text + "\n" : "";
    return key;
  }

  std::vector<std::size_t> order;

 private:
  void arrange() {
    std::iota(order.begin(), order.end(), 0);
    if (sorted_by_ < 0) return;
    std::vector<std::pair<std::optional<double>, std::string>> keys;
    for (const auto row : order) {
      auto cell = source_(row, sorted_by_);
      keys.emplace_back(cell.rank, std::move(cell.text));
    }
    std::ranges::stable_sort(order, [&](auto a, auto b) {
      return direction_ == Qt::AscendingOrder ? keys[a] < keys[b] : keys[b] < keys[a];
    });
  }

  std::vector<Column> columns_;
  CellSource source_;
  int sorted_by_ = -1;
  Qt::SortOrder direction_ = Qt::AscendingOrder;
};

Table::Table(const char* name, const QString& accessible_name, std::vector<Column> columns,
             QWidget* parent)
    : QTableView(parent), model_(new Model(columns, this)) {
  setModel(model_);
  style_table(this, name, accessible_name);
  enable_sorting(this);
  for (int i = 0; i < std::ssize(columns); ++i) {
    const int digits = columns[static_cast<std::size_t>(i)].digits;
    digits == 0 ? horizontalHeader()->setSectionResizeMode(i, QHeaderView::Stretch)
                : setColumnWidth(i, digits * fontMetrics().horizontalAdvance('0'));
  }
  connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& index) {
            if (index.isValid()) key_ = model_->key_of(*(row_ = current()));
            Q_EMIT picked();
          });
  connect(selectionModel(), &QItemSelectionModel::currentColumnChanged, this,
          [this](const QModelIndex& index) { column_ = std::max(index.column(), 0); });
  connect(this, &QTableView::activated, this, [this] { Q_EMIT opened(*current()); });
  // After the view's own handling, which clears the current row.
  connect(model_, &QAbstractItemModel::modelReset, this, [this] {
    const auto& order = model_->order;
    if (order.empty()) return Q_EMIT picked();
    const auto is_current = [&](std::size_t row) { return model_->key_of(row) == key_; };
    const auto found = row_ && *row_ < order.size() && is_current(*row_)
                           ? std::ranges::find(order, *row_)
                           : std::ranges::find_if(order, is_current);
    select(found == order.end() ? order.front() : *found);
  });
}

void Table::show_rows(std::size_t count, CellSource source) {
  model_->show(count, std::move(source));
}

std::optional<std::size_t> Table::current() const {
  if (!currentIndex().isValid()) return std::nullopt;
  return model_->order[static_cast<std::size_t>(currentIndex().row())];
}

void Table::select(std::size_t row) {
  setCurrentIndex(model()->index(
      static_cast<int>(std::ranges::find(model_->order, row) - model_->order.begin()), column_));
}

}  // namespace overrun::ui
