#include "widgets/grid.hpp"
#include <QHeaderView>
#include <QPainter>
#include "widgets/look.hpp"

namespace overrun::ui {
namespace {

constexpr int mark_role = Qt::UserRole;

class TileDelegate : public NameDelegate {
 public:
  using NameDelegate::NameDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    if (index.column() == 0) return NameDelegate::paint(painter, option, index);
    painter->fillRect(option.rect,
                      option.palette.base());  // over the selection, whose blue would read as slow
    const auto tile = option.rect.adjusted(0, 0, -1, -1);
    if (const auto colour = index.data(Qt::BackgroundRole).value<QColor>(); colour.isValid())
      painter->fillRect(tile, colour);
    painter->setPen(option.palette.text().color());
    if (const auto mark = index.data(mark_role).toString(); !mark.isEmpty())
      painter->drawText(tile, Qt::AlignCenter, mark);
    if (static_cast<const QTableView*>(parent())->currentIndex() == index)
      painter->drawRect(tile.adjusted(0, 0, -1, -1));
  }
};

}  // namespace

/// Column 0 holds the rows' names.
class Grid::Model : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  void show(Names rows, Names columns, Names titles, TileSource source) {
    beginResetModel();
    std::tie(rows_, columns_, titles_, source_) =
        std::tuple(std::move(rows), std::move(columns), std::move(titles), std::move(source));
    endResetModel();
  }

  int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
  }
  int columnCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(columns_.size()) + 1;
  }

  QVariant data(const QModelIndex& index, int role) const override {
    if (!index.isValid()) return {};
    const auto row = static_cast<std::size_t>(index.row());
    if (index.column() == 0) {
      if (role == Qt::DisplayRole) return qt(rows_[row]);
      if (role == Qt::ToolTipRole) return tooltip(rows_[row]);
      return {};
    }
    const auto column = static_cast<std::size_t>(index.column() - 1);
    switch (role) {
      case Qt::DisplayRole: return qt(source_(row, column).text);
      case Qt::ToolTipRole:
        return tooltip(rows_[row] + "\n" + columns_[column] + "\n" + source_(row, column).text);
      case Qt::BackgroundRole: return source_(row, column).colour;
      case mark_role: return source_(row, column).mark;
      default: return {};
    }
  }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation != Qt::Horizontal || section < 1 || section > std::ssize(columns_)) return {};
    const auto column = static_cast<std::size_t>(section - 1);
    if (role == Qt::DisplayRole) return qt(titles_[column]);
    if (role == Qt::ToolTipRole) return tooltip(columns_[column]);
    return {};
  }

 private:
  Names rows_;
  Names columns_;
  Names titles_;
  TileSource source_;
};

Grid::Grid(const char* name, const QString& accessible_name, QWidget* parent)
    : QTableView(parent), model_(new Model(this)) {
  setModel(model_);
  style_table(this, name, accessible_name);
  setItemDelegate(new TileDelegate(this));
  verticalHeader()->setMinimumSectionSize(1);
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 2);
  horizontalHeader()->setMinimumSectionSize(1);
  horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  connect(selectionModel(), &QItemSelectionModel::currentChanged, this,
          [this](const QModelIndex& index) {
            if (index.isValid())
              Q_EMIT picked(static_cast<std::size_t>(index.row()),
                            static_cast<std::size_t>(std::max(index.column() - 1, 0)));
          });
}

void Grid::show_tiles(Names rows, Names columns, Names titles, TileSource source) {
  model_->show(std::move(rows), std::move(columns), std::move(titles), std::move(source));
  fit_columns();
}

void Grid::select(std::size_t row, std::size_t column) {
  setCurrentIndex(model()->index(static_cast<int>(row), static_cast<int>(column) + 1));
}

void Grid::fit_columns() {
  const int digit = fontMetrics().horizontalAdvance('0');
  const int columns = std::max(model()->columnCount() - 1, 1);
  const int names = std::min(viewport()->width() * 2 / 5, 55 * digit);
  horizontalHeader()->setDefaultSectionSize(
      std::clamp((viewport()->width() - names) / columns, digit, 14 * digit));
  setColumnWidth(0, names);
}

void Grid::resizeEvent(QResizeEvent* event) {
  QTableView::resizeEvent(event);
  fit_columns();
}

}  // namespace overrun::ui
