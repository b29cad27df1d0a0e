#pragma once

#include "charts/chart_view.hpp"

namespace overrun::ui {

/// B's times against A's, with the diagonal on which they are equal.
class ScatterChart : public ChartView {
  Q_OBJECT
 public:
  struct Point {
    std::size_t row = 0;
    double a = 0;
    double b = 0;
    QColor colour;
    bool is_bound = false;  // a timeout is in it
    std::string tip;
  };

  explicit ScatterChart(QWidget* parent);

  void show_points(std::vector<Point> points);
  void mark(std::optional<std::size_t> row);
  const std::vector<Point>& points() const { return points_; }

 Q_SIGNALS:
  void picked(std::size_t row);

 protected:
  void paint_data(QPainter& painter) const override;
  std::string tip_at(QPoint point) const override;
  void click(QPoint point) override;

 private:
  const Point* nearest(QPoint point) const;

  std::vector<Point> points_;
  std::optional<std::size_t> marked_;
};

}  // namespace overrun::ui
