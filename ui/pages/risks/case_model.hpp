#pragma once

#include "advice/advice.hpp"

#include <QAbstractTableModel>

namespace overrun::ui {

/// The cases of one advice. A ticked case is disabled.
class CaseModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  enum Column { name, type, seconds, basis, column_count };
  using QAbstractTableModel::QAbstractTableModel;

  /// `advice` may be null, and must outlive its showing.
  void show(const Advice* advice, const Change& change);
  const CaseEstimate* case_at(int row) const;

  int rowCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
  }
  int columnCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : column_count;
  }
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
  Qt::ItemFlags flags(const QModelIndex& index) const override;
  bool setData(const QModelIndex& index, const QVariant& value, int role) override;

 Q_SIGNALS:
  void ticked(const overrun::Change& change);

 private:
  bool is_off(const CaseEstimate& estimate) const;

  const Advice* advice_ = nullptr;
  Change change_;
  std::vector<const CaseEstimate*> rows_;
};

}  // namespace overrun::ui
