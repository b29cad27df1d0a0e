#pragma once

#include "model/case_name.hpp"
#include "model/run.hpp"

#include <QWidget>

namespace overrun::ui {

/// A run's cases on a time line up to the limit: a row for each family, so twins stand side by
/// side.
class CasesChart : public QWidget {
 public:
  struct Bar {
    CaseResult result;
    double start = 0;
    double seconds = 0;  // for the cut case, how long it had run
    CaseName parts;
  };
  struct Row {
    std::string family;
    std::vector<Bar> bars;
    double seconds = 0;
  };

  explicit CasesChart(QWidget* parent = nullptr);

  void show_run(const CaseLog& log, std::optional<double> total, std::optional<double> limit);
  const std::vector<Row>& rows() const { return rows_; }

 protected:
  void paintEvent(QPaintEvent* event) override;
  bool event(QEvent* event) override;

 private:
  /// The slowest rows that fit, in running order.
  std::vector<const Row*> visible_rows() const;
  double x_of(double seconds) const;
  QRectF rect_of(const Bar& bar, std::size_t row) const;

  std::vector<Row> rows_;
  std::optional<double> limit_;
  double span_ = 1;
};

}  // namespace overrun::ui
