#pragma once

#include "charts/chart_view.hpp"
#include "model/replay.hpp"

namespace overrun::ui {

/// A column for each measurement, numbered as in the table: its samples, median and interval.
class ReplayChart : public ChartView {
 public:
  explicit ReplayChart(QWidget* parent);

  void show_measurements(std::vector<Measurement> measurements);

 protected:
  void paint_data(QPainter& painter) const override;
  std::string tip_at(QPoint point) const override;

 private:
  std::vector<Measurement> measurements_;
};

}  // namespace overrun::ui
