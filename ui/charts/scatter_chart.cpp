#include "charts/scatter_chart.hpp"
#include "widgets/look.hpp"

namespace overrun::ui {

ScatterChart::ScatterChart(QWidget* parent)
    : ChartView("scatter", "B's times against A's", parent) {}

void ScatterChart::show_points(std::vector<Point> points) {
  points_ = std::move(points);
  Axis axis{
      .low = points_.empty() ? 1 : points_.front().a, .high = 0.1, .log = true, .least = 0.0005};
  for (const auto& point : points_) {
    axis.low = std::min({axis.low, point.a / 1.5, point.b / 1.5});
    axis.high = std::max({axis.high, point.a * 1.5, point.b * 1.5});
  }
  if (points_.empty()) axis.high = 1000;
  set_axes(axis, axis,
           {{{}, "→ A   ↑ B"},
            {vermilion, "fails"},
            {orange, "slower"},
            {green, "faster"},
            {blue, "same"},
            {Qt::gray, "unclear"},
            {{}, "▲ timeout"}});
}

void ScatterChart::mark(std::optional<std::size_t> row) {
  marked_ = row;
  viewport()->update();
}

void ScatterChart::paint_data(QPainter& painter) const {
  painter.setPen(QPen(palette().text().color(), 1, Qt::DashLine));
  painter.drawLine(at(x_axis().low, x_axis().low), at(x_axis().high, x_axis().high));
  for (auto point = points_.rbegin(); point != points_.rend(); ++point) {
    const auto centre = at(point->a, point->b);
    if (!point->is_bound) {
      painter.fillRect(QRectF(centre - QPointF(2.5, 2.5), QSizeF(5, 5)), point->colour);
      continue;
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(point->colour);
    painter.drawPolygon(
        QPolygonF{centre + QPointF(0, -6), centre + QPointF(6, 5), centre + QPointF(-6, 5)});
  }
  const auto marked =
      std::ranges::find_if(points_, [&](const Point& point) { return point.row == marked_; });
  if (marked == points_.end()) return;
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(palette().text().color(), 1.5));
  painter.setBrush(Qt::NoBrush);
  painter.drawEllipse(at(marked->a, marked->b), 10, 10);
}

const ScatterChart::Point* ScatterChart::nearest(QPoint point) const {
  const auto distance = [&](const Point& p) { return (at(p.a, p.b) - point).manhattanLength(); };
  const auto best = std::ranges::min_element(points_, {}, distance);
  return best != points_.end() && distance(*best) < 20 ? &*best : nullptr;
}

std::string ScatterChart::tip_at(QPoint point) const {
  const auto* found = nearest(point);
  return found != nullptr ? found->tip : "";
}

void ScatterChart::click(QPoint point) {
  if (const auto* found = nearest(point)) Q_EMIT picked(found->row);
}

}  // namespace overrun::ui
