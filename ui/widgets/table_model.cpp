#include "widgets/table_model.hpp"

#include "widgets/words.hpp"

#include <QHash>

#include <numeric>

namespace overrun::ui {

void TableModel::show(TableContent content) {
  beginResetModel();
  content_ = std::move(content);
  arrange();
  endResetModel();
}

void TableModel::refresh() {
  if (!lines_.empty()) Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

void TableModel::show_tile_titles(bool has_room) {
  if (std::exchange(shows_tile_titles_, has_room) != has_room && columnCount() > 0)
    Q_EMIT headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
}

void TableModel::sort(int column, Qt::SortOrder order) {
  sorted_by_ = column;
  order_ = order;
  show(content_);
}

std::vector<std::size_t> TableModel::sorted_rows() const {
  std::vector<std::size_t> rows(content_.rows);
  std::iota(rows.begin(), rows.end(), 0);
  if (sorted_by_ < 0 || sorted_by_ >= columnCount()) return rows;
  std::vector<std::pair<std::optional<double>, QString>> keys;
  for (const auto each : rows) {
    const auto cell = column_at(sorted_by_).cell(each);
    keys.emplace_back(cell.rank, cell.text.toCaseFolded());
  }
  std::ranges::stable_sort(rows, [&](std::size_t a, std::size_t b) {
    return order_ == Qt::AscendingOrder ? keys[a] < keys[b] : keys[b] < keys[a];
  });
  return rows;
}

void TableModel::arrange() {
  lines_.clear();
  if (!content_.group) {
    for (const auto each : sorted_rows()) lines_.push_back({each});
    return;
  }
  // A group stands where its first row would.
  QStringList groups;
  QHash<QString, std::vector<std::size_t>> members;
  for (const auto each : sorted_rows()) {
    const auto group = content_.group(each);
    if (!members.contains(group)) groups.append(group);
    members[group].push_back(each);
  }
  for (const auto& group : groups) {
    lines_.push_back({members[group].front(), true});
    for (const auto each : members[group]) lines_.push_back({each});
  }
}

Cell TableModel::cell_at(const QModelIndex& index) const {
  if (!is_heading(index.row())) return column_at(index.column()).cell(row_at(index.row()));
  return {index.column() == 0 ? content_.group(row_at(index.row())) : ""};
}

QString TableModel::key_at(int line) const {
  auto key = content_.group ? content_.group(row_at(line)) : "";
  for (const auto& column : content_.columns) {
    if (column.kind != ColumnKind::name) continue;
    const auto cell = column.cell(row_at(line));
    key += '\n' + cell.text + '\n' + cell.tip;
  }
  return key;
}

int TableModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(lines_.size());
}

int TableModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(content_.columns.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  if (role == Qt::DisplayRole) return cell_at(index).text;
  if (role == Qt::AccessibleDescriptionRole) return cell_at(index).note;
  if (role == Qt::CheckStateRole) {
    const auto ticked = cell_at(index).ticked;
    if (ticked) return *ticked ? Qt::Checked : Qt::Unchecked;
  }
  if (role == Qt::ToolTipRole) {
    const auto cell = cell_at(index);
    const auto tip = cell.tip.isEmpty() ? cell.text : cell.tip;
    if (!tip.isEmpty()) return tooltip(tip);
  }
  return {};
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
  const auto& column = column_at(section);
  if (role == Qt::DisplayRole)
    return shows_tile_titles_ || column.kind != ColumnKind::tile ? column.title : "";
  if (role == Qt::AccessibleTextRole) return column.title;
  if (role == Qt::ToolTipRole)
    return tooltip(column.explanation.isEmpty() ? column.title : column.explanation);
  if (role != Qt::TextAlignmentRole) return {};
  auto side = Qt::AlignLeft;
  if (column.kind == ColumnKind::number) side = Qt::AlignRight;
  if (column.kind == ColumnKind::tile) side = Qt::AlignHCenter;
  return static_cast<int>(side | Qt::AlignVCenter);
}

Qt::ItemFlags TableModel::flags(const QModelIndex& index) const {
  if (index.isValid() && is_heading(index.row())) return Qt::NoItemFlags;
  return QAbstractTableModel::flags(index);
}

}  // namespace overrun::ui
