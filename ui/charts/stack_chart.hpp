#pragma once

#include "charts/chart_view.hpp"

namespace overrun::ui {

/// A bar for each night, stacked from layers. A target's id is its night's place.
class StackChart : public ChartView {
 public:
  struct Layer {
    QString name;
    QList<qreal> values;  // one for each night
    std::function<QColor()> colour;
  };

  StackChart(const char* name, const QString& accessible_name, Drawing::Axis::Unit unit);
  void show_layers(DayRange days, std::vector<Layer> layers);

 protected:
  Drawing draw() const override;
  QString tip_of(std::size_t id) const override;

 private:
  Drawing::Axis::Unit unit_;
  DayRange days_{};
  std::vector<Layer> layers_;
};

}  // namespace overrun::ui
