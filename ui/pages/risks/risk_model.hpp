#pragma once

#include "shell/session.hpp"
#include "widgets/names.hpp"

#include <QAbstractTableModel>
#include <QStyledItemDelegate>

namespace overrun::ui {

std::string action_text(const Advice& advice);

/// Tests ranked by risk.
class RiskModel : public QAbstractTableModel {
 public:
  enum Column { level, test, build, nights, worst, action, column_count };
  using QAbstractTableModel::QAbstractTableModel;

  /// Lists the risks whose test or build holds every word of `search`.
  void show(SessionPtr session, const Search& search, bool with_healthy);
  const Risk* risk_at(int row) const;
  /// -1 if it is not listed.
  int row_of(const std::string& project, const std::string& test_name,
             const std::string& build_name) const;
  DayRange days_of(const Risk& risk) const {
    return session_->findings.survey_of(risk).history.days;
  }

  int rowCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
  }
  int columnCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : column_count;
  }
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  /// A negative column restores the order of urgency.
  void sort(int column, Qt::SortOrder order) override;

 private:
  std::string text_of(const Risk& risk, int column) const;

  SessionPtr session_;
  std::vector<const Risk*> rows_;

  Search search_;
  bool with_healthy_ = false;
  int sorted_by_ = -1;
  Qt::SortOrder order_ = Qt::AscendingOrder;
};

/// Paints the strip of nights and the bar against the limit.
class RiskDelegate : public NameDelegate {
 public:
  explicit RiskDelegate(RiskModel* model) : NameDelegate(model), model_(model) {}
  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override;

 private:
  const RiskModel* model_;
};

}  // namespace overrun::ui
