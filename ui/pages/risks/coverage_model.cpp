#include "pages/risks/coverage_model.hpp"
#include "widgets/names.hpp"

#include "widgets/look.hpp"

#include <fmt/core.h>

namespace overrun::ui {

void CoverageModel::show(CoverageGrid grid) {
  beginResetModel();
  grid_ = std::move(grid);
  endResetModel();
}

QVariant CoverageModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const auto& cell =
      grid_.cells[static_cast<std::size_t>(index.column())][static_cast<std::size_t>(index.row())];
  if (role == Qt::TextAlignmentRole) return static_cast<int>(Qt::AlignCenter);
  if (role == Qt::ToolTipRole && cell.inferred)
    return "Inferred: the run passed, but its output was truncated";
  if (role == Qt::BackgroundRole && cell.after != cell.before) {
    if (cell.after == 0) return faded(vermilion, 80);
    return faded(cell.after < cell.before ? orange : green, 80);
  }
  if (role != Qt::DisplayRole) return {};
  const auto counts = cell.after == cell.before ? std::to_string(cell.before)
                                                : fmt::format("{} → {}", cell.before, cell.after);
  return qt(cell.inferred ? "(" + counts + ")" : counts);
}

QVariant CoverageModel::headerData(int section, Qt::Orientation orientation, int role) const {
  const auto& names = orientation == Qt::Horizontal ? grid_.families : grid_.builds;
  if (section < 0 || section >= std::ssize(names)) return {};
  const auto& name = names[static_cast<std::size_t>(section)];
  if (role == Qt::ToolTipRole) return tooltip(name);
  if (role != Qt::DisplayRole) return {};
  const auto prefix = shared_prefix(names);
  return qt(prefix > 0 ? name.substr(prefix) : short_family({.family = name}));
}

}  // namespace overrun::ui
