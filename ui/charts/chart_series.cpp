#include "charts/chart_series.hpp"

#include "charts/axis_ticks.hpp"

#include <QAreaSeries>
#include <QBarSet>
#include <QChart>
#include <QHorizontalStackedBarSeries>
#include <QLineSeries>
#include <QScatterSeries>
#include <QStackedBarSeries>

#include <cmath>
#include <set>

namespace overrun::ui {
namespace {

QList<QPointF> scaled_points(QList<QPointF> points, const PlotScale& scale) {
  for (auto& point : points) point = {scaled(scale.x, point.x()), scaled(scale.y, point.y())};
  return points;
}

/// One for each small square in view, as each mark is a graphics item.
QList<QPointF> reduced_marks(const Drawing::Marks& marks, const PlotScale& scale) {
  const double square = marks.size * 0.75;
  std::set<std::pair<long, long>> taken;
  QList<QPointF> kept;
  for (const auto& point : marks.points) {
    const auto pixel = scale.pixel_of(point);
    if (scale.plot.contains(pixel) &&
        taken.emplace(std::lround(pixel.x() / square), std::lround(pixel.y() / square)).second)
      kept.append(point);
  }
  return kept;
}

QScatterSeries::MarkerShape marker_for(Drawing::Shape shape) {
  if (shape == Drawing::Shape::triangle) return QScatterSeries::MarkerShapeTriangle;
  if (shape == Drawing::Shape::diamond) return QScatterSeries::MarkerShapeRotatedRectangle;
  return QScatterSeries::MarkerShapeCircle;
}

}  // namespace

QPointF PlotScale::pixel_of(QPointF value) const {
  const auto fraction = [](const Drawing::Axis& axis, double at) {
    return (scaled(axis, at) - scaled(axis, axis.low)) /
           (scaled(axis, axis.high) - scaled(axis, axis.low));
  };
  return {plot.left() + plot.width() * fraction(x, value.x()),
          plot.bottom() - plot.height() * fraction(y, value.y())};
}

QList<QPointF> reduced_line(const QList<QPointF>& points, const PlotScale& scale) {
  // All that lies to one side of the plot counts as one column, of which the nearest point stays.
  const auto column_of = [&](QPointF point) {
    return std::floor(
        std::clamp(scale.pixel_of(point).x(), scale.plot.left() - 1, scale.plot.right() + 1));
  };
  QList<QPointF> kept;
  for (auto begin = points.begin(); begin != points.end();) {
    const auto column = column_of(*begin);
    const auto end = std::find_if(begin, points.end(),
                                  [&](QPointF point) { return column_of(point) != column; });
    auto [first, last] =
        std::minmax_element(begin, end, [](QPointF a, QPointF b) { return a.y() < b.y(); });
    if (column <= scale.plot.left() - 1) first = last = end - 1;
    if (column > scale.plot.right()) first = last = begin;
    kept.append(*std::min(first, last));
    if (first != last) kept.append(*std::max(first, last));
    begin = end;
  }
  return kept;
}

template <typename Series>
Series* ChartSeries::added(Series* series) {
  chart_->addSeries(series);
  series->attachAxis(x_);
  series->attachAxis(y_);
  return series;
}

ChartSeries::ChartSeries(QChart* chart, QAbstractAxis* x, QAbstractAxis* y, BarDirection direction)
    : chart_(chart), x_(x), y_(y) {
  constexpr double bar_width = 0.72;
  band_ = added(new QAreaSeries(new QLineSeries(chart), new QLineSeries(chart)));
  band_->setPen(QPen(Qt::transparent));
  if (direction == BarDirection::up) {
    bars_ = added(new QStackedBarSeries);
  } else {
    bars_ = added(new QHorizontalStackedBarSeries);
  }
  bars_->setBarWidth(bar_width);
}

void ChartSeries::show(const Drawing& drawing, const PlotScale& scale) {
  band_->setBrush(drawing.band.colour);
  band_->lowerSeries()->replace(scaled_points(reduced_line(drawing.band.low, scale), scale));
  band_->upperSeries()->replace(scaled_points(reduced_line(drawing.band.high, scale), scale));
  show_bars(drawing.bars);
  while (lines_.size() < drawing.lines.size()) lines_.push_back(added(new QLineSeries));
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    const auto line = i < drawing.lines.size() ? drawing.lines[i] : Drawing::Line{};
    lines_[i]->setPen(QPen(line.colour, line.width, line.style));
    lines_[i]->replace(scaled_points(reduced_line(line.points, scale), scale));
    lines_[i]->setVisible(!line.points.isEmpty());
  }
  show_marks(drawing.marks, scale);
}

void ChartSeries::show_bars(const std::vector<Drawing::Bars>& layers) {
  bars_->clear();
  QList<QBarSet*> sets;
  for (const auto& layer : layers) {
    auto* set = sets.emplace_back(new QBarSet(""));
    set->append(layer.values);
    set->setBrush(layer.brush);
    set->setPen(QPen(Qt::transparent, 0));
  }
  if (!sets.isEmpty()) bars_->append(sets);
}

void ChartSeries::show_marks(const std::vector<Drawing::Marks>& all, const PlotScale& scale) {
  while (marks_.size() < all.size()) marks_.push_back(added(new QScatterSeries));
  for (std::size_t i = 0; i < marks_.size(); ++i) {
    if (i >= all.size()) {
      marks_[i]->clear();
      continue;
    }
    const auto& marks = all[i];
    const bool is_ring = marks.shape == Drawing::Shape::ring;
    marks_[i]->setMarkerShape(marker_for(marks.shape));
    marks_[i]->setMarkerSize(marks.size);
    marks_[i]->setBrush(is_ring ? QColor(Qt::transparent) : marks.colour);
    marks_[i]->setPen(is_ring ? QPen(marks.colour, 1.5) : QPen(Qt::transparent, 0));
    marks_[i]->replace(scaled_points(reduced_marks(marks, scale), scale));
  }
}

}  // namespace overrun::ui
