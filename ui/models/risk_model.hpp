#pragma once

#include "common/session.hpp"

#include <QAbstractTableModel>
#include <QStyledItemDelegate>

namespace overrun::ui {

/// Tests ranked by risk.
class RiskModel : public QAbstractTableModel {
 public:
  enum Column { level, test, build, nights, worst, action, column_count };
  using QAbstractTableModel::QAbstractTableModel;

  /// Lists the risks whose test or build holds every word of `search`.
  void show(SessionPtr session, const QString& search, bool with_healthy);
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

 private:
  std::string text_of(const Risk& risk, int column) const;

  SessionPtr session_;
  std::vector<const Risk*> rows_;
  std::size_t build_prefix_ = 0;
};

/// Paints the strip of nights and the bar against the limit.
class RiskDelegate : public QStyledItemDelegate {
 public:
  explicit RiskDelegate(RiskModel* model) : QStyledItemDelegate(model), model_(model) {}
  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override;

 private:
  const RiskModel* model_;
};

}  // namespace overrun::ui
