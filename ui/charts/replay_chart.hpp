#pragma once

#include "charts/chart_view.hpp"
#include "workspace/replays.hpp"

namespace overrun::ui {

/// A column for each measurement, numbered as in the table: its samples, median and interval.
class ReplayChart : public ChartView {
 public:
  ReplayChart();
  void show_measurements(std::vector<Measurement> measurements);

 protected:
  Drawing draw() const override;
  QString tip_of(std::size_t id) const override;

 private:
  QString caption_for(const Measurement& measurement) const;

  std::vector<Measurement> measurements_;
};

}  // namespace overrun::ui
