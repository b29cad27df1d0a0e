#pragma once

#include "advice/coverage.hpp"

#include <QAbstractTableModel>

namespace overrun::ui {

/// Builds down, families across: how many cases run, before and after the patch.
class CoverageModel : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  void show(CoverageGrid grid);

  int rowCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : static_cast<int>(grid_.builds.size());
  }
  int columnCount(const QModelIndex& parent = {}) const override {
    return parent.isValid() ? 0 : static_cast<int>(grid_.families.size());
  }
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  CoverageGrid grid_;
};

}  // namespace overrun::ui
