#include "charts/scatter_chart.hpp"

#include "widgets/words.hpp"

namespace overrun::ui {

ScatterChart::ScatterChart() : ChartView("scatter", tr("One side's times against the other's")) {
  allow_zoom(RectangleRubberBand);
}

void ScatterChart::show_points(std::vector<Point> points, const QString& a, const QString& b) {
  points_ = std::move(points);
  a_ = a;
  b_ = b;
  redraw();
}

void ScatterChart::mark(const QString& test) {
  if (std::exchange(marked_, test) != test) redraw();
}

Drawing ScatterChart::draw() const {
  constexpr double margin = 1.6;  // as a factor, on the log scale
  constexpr double least_seconds = 0.0005;
  if (points_.empty()) return {.x = {Drawing::Axis::Unit::none}, .y = {Drawing::Axis::Unit::none}};
  Drawing::Axis axis{.low = points_.front().a,
                     .high = margin * least_seconds,
                     .is_log = true,
                     .least = least_seconds};
  std::map<Tone, Drawing::Marks> marks;
  for (const auto tone : {Tone::passed, Tone::good, Tone::near_limit})
    marks[tone] = {.colour = colour(tone), .size = 7};
  marks[Tone::failure] = {
      .colour = colour(Tone::failure), .shape = Drawing::Shape::diamond, .size = 10};
  marks[Tone::timeout] = {
      .colour = colour(Tone::timeout), .shape = Drawing::Shape::triangle, .size = 11};
  Drawing::Marks current{.colour = colour(Tone::plain), .shape = Drawing::Shape::ring, .size = 18};
  Drawing drawing;
  for (const auto& point : points_) {
    const QPointF place(point.a, point.b);
    axis.low = std::max(std::min({axis.low, point.a / margin, point.b / margin}), least_seconds);
    axis.high = std::max({axis.high, point.a * margin, point.b * margin});
    marks[point.tone].points.append(place);
    if (point.test == marked_) current.points.append(place);
    drawing.targets.push_back({{place, place}, drawing.targets.size()});
  }
  drawing.x = drawing.y = axis;
  drawing.x.title = a_;
  drawing.y.title = b_;
  for (const auto& [tone, each] : marks) drawing.marks.push_back(each);
  drawing.marks.push_back(current);
  drawing.lines.push_back(
      {{{axis.low, axis.low}, {axis.high, axis.high}}, colour(Tone::muted), 1, Qt::DashLine});
  drawing.labels = {{{axis.low, axis.high},
                     tr("slower on %1").arg(b_),
                     colour(Tone::muted),
                     Qt::AlignRight | Qt::AlignBottom},
                    {{axis.high, axis.low},
                     tr("faster on %1").arg(b_),
                     colour(Tone::muted),
                     Qt::AlignLeft | Qt::AlignTop}};
  return drawing;
}

QString ScatterChart::tip_of(std::size_t id) const {
  const auto& point = points_[id];
  return QString("%1\n%2: %3\n%4: %5")
      .arg(point.test, a_, seconds_label(point.a), b_, seconds_label(point.b));
}

}  // namespace overrun::ui
