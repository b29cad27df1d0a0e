#pragma once

#include "charts/chart_view.hpp"
#include "model/change.hpp"
#include "widgets/theme.hpp"

namespace overrun::ui {

/// Forecasts as bars against the limit, each with whiskers for its interval.
class ForecastChart : public ChartView {
 public:
  struct Bar {
    QString label;
    Forecast forecast;
    Tone tone = Tone::plain;
  };

  ForecastChart();
  /// `new_limit` is set where the fix raises it.
  void show_bars(std::vector<Bar> bars, double limit, std::optional<double> new_limit);

 protected:
  Drawing draw() const override;
  QString tip_of(std::size_t id) const override;

 private:
  std::vector<Bar> bars_;
  double limit_ = 1;
  std::optional<double> new_limit_;
};

}  // namespace overrun::ui
