#pragma once

#include "charts/drawing.hpp"

#include <QRectF>

class QAbstractAxis;
class QAbstractBarSeries;
class QAbstractSeries;
class QAreaSeries;
class QChart;
class QLineSeries;
class QScatterSeries;

namespace overrun::ui {

/// Which way a chart's bars go.
enum class BarDirection { up, right };

/// Maps a drawing's values to the pixels of its plot.
struct PlotScale {
  Drawing::Axis x;
  Drawing::Axis y;
  QRectF plot;

  QPointF pixel_of(QPointF value) const;
};

/// The lowest and highest point of each pixel column in view, so that no spike is lost.
QList<QPointF> reduced_line(const QList<QPointF>& points, const PlotScale& scale);

/// Puts a drawing's data into the series of a chart. It keeps them, as making one is slow.
class ChartSeries {
 public:
  ChartSeries(QChart* chart, QAbstractAxis* x, QAbstractAxis* y, BarDirection direction);
  void show(const Drawing& drawing, const PlotScale& scale);

 private:
  template <typename Series>
  Series* added(Series* series);
  void show_bars(const std::vector<Drawing::Bars>& layers);
  void show_marks(const std::vector<Drawing::Marks>& all, const PlotScale& scale);

  QChart* chart_;
  QAbstractAxis* x_;
  QAbstractAxis* y_;
  QAreaSeries* band_;
  QAbstractBarSeries* bars_;
  std::vector<QLineSeries*> lines_;
  std::vector<QScatterSeries*> marks_;
};

}  // namespace overrun::ui
