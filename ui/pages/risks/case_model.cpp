#include "pages/risks/case_model.hpp"
#include "widgets/names.hpp"

#include "widgets/look.hpp"

#include <fmt/core.h>

namespace overrun::ui {

void CaseModel::show(const Advice* advice, const Change& change) {
  beginResetModel();
  advice_ = advice;
  change_ = change;
  rows_.clear();
  if (advice != nullptr && advice->model && advice->invocation.only_case.empty()) {
    // The slowest families first, with twins together.
    std::vector<double> of_family(advice->model->cases.size());
    for (const auto& estimate : advice->model->cases)
      of_family[rows_.emplace_back(&estimate)->family] += estimate.time.seconds;
    std::ranges::stable_sort(rows_, {}, [&](const CaseEstimate* c) {
      return std::pair(-of_family[c->family], c->family);
    });
  }
  endResetModel();
}

const CaseEstimate* CaseModel::case_at(int row) const {
  return row >= 0 && row < rowCount() ? rows_[static_cast<std::size_t>(row)] : nullptr;
}

bool CaseModel::is_off(const CaseEstimate& estimate) const {
  return estimate.hidden ? !has(change_.cases().enable, estimate.name)
                         : has(change_.cases().disable, estimate.name);
}

QVariant CaseModel::data(const QModelIndex& index, int role) const {
  static const QStringList bases{"measured", "from its twin", "this build", "other builds",
                                 "lower bound"};
  const auto* estimate = case_at(index.row());
  if (estimate == nullptr) return {};
  const bool measured = estimate->basis == TimeBasis::measured;
  if (role == Qt::CheckStateRole && index.column() == name)
    return is_off(*estimate) ? Qt::Checked : Qt::Unchecked;
  if (role == Qt::TextAlignmentRole && index.column() == seconds)
    return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
  if (role == Qt::ToolTipRole) {
    return tooltip(estimate->name + (measured ? ""
                                              : fmt::format("\nEstimated: {} to {}",
                                                            seconds_text(estimate->time.low),
                                                            seconds_text(estimate->time.high))));
  }
  if (role != Qt::DisplayRole) return {};
  if (index.column() == name) return qt(short_family(estimate->parts));
  if (index.column() == type) return qt(telling_type(estimate->parts));
  if (index.column() == seconds)
    return (measured ? "" : "≈ ") + qt(seconds_text(estimate->time.seconds));
  if (has(advice_->protected_cases, estimate->name)) return "protected";
  return estimate->hidden ? "off already" : bases.value(static_cast<int>(estimate->basis));
}

QVariant CaseModel::headerData(int section, Qt::Orientation orientation, int role) const {
  static const QStringList titles{"Disable", "Type", "Time", "Basis"};
  return orientation == Qt::Horizontal && role == Qt::DisplayRole ? titles.value(section)
                                                                  : QVariant();
}

Qt::ItemFlags CaseModel::flags(const QModelIndex& index) const {
  const auto* estimate = case_at(index.row());
  const bool can_tick =
      estimate != nullptr && estimate->can_be_filtered && index.column() == name &&
      !has(advice_->protected_cases, estimate->name) &&
      (!estimate->hidden || advice_->invocation.read_filter()->can_put_back(estimate->name));
  return QAbstractTableModel::flags(index) | (can_tick ? Qt::ItemIsUserCheckable : Qt::NoItemFlags);
}

bool CaseModel::setData(const QModelIndex& index, const QVariant& value, int role) {
  if (role != Qt::CheckStateRole || !flags(index).testFlag(Qt::ItemIsUserCheckable)) return false;
  const auto& estimate = *case_at(index.row());
  auto cases = change_.cases();
  auto& list = estimate.hidden ? cases.enable : cases.disable;
  std::erase(list, estimate.name);
  if ((value.toInt() == Qt::Checked) != estimate.hidden) list.push_back(estimate.name);
  std::ranges::sort(list);
  change_ = advice_->change_with(cases.disable, cases.enable);
  Q_EMIT dataChanged(index, index);
  Q_EMIT ticked(change_);
  return true;
}

}  // namespace overrun::ui
