#pragma once

#include "charts/chart_view.hpp"
#include "widgets/theme.hpp"

namespace overrun::ui {

/// B's times against A's, with the diagonal on which they are equal.
class ScatterChart : public ChartView {
 public:
  struct Point {
    QString test;
    double a = 0;
    double b = 0;
    Tone tone = Tone::passed;  // `timeout` if one of the times is only a bound
  };

  ScatterChart();
  /// A target's id is its place among the points.
  void show_points(std::vector<Point> points, const QString& a, const QString& b);
  void mark(const QString& test);
  const std::vector<Point>& points() const { return points_; }

 protected:
  Drawing draw() const override;
  QString tip_of(std::size_t id) const override;

 private:
  std::vector<Point> points_;
  QString a_;
  QString b_;
  QString marked_;
};

}  // namespace overrun::ui
