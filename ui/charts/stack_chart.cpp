#include "charts/stack_chart.hpp"

#include "widgets/words.hpp"

namespace overrun::ui {

StackChart::StackChart(const char* name, const QString& accessible_name, Drawing::Axis::Unit unit)
    : ChartView(name, accessible_name), unit_(unit) {}

void StackChart::show_layers(DayRange days, std::vector<Layer> layers) {
  days_ = days;
  layers_ = std::move(layers);
  redraw();
}

Drawing StackChart::draw() const {
  if (layers_.empty()) return {.x = {Drawing::Axis::Unit::none}, .y = {Drawing::Axis::Unit::none}};
  Drawing drawing{.x = Drawing::Axis::of(days_), .y = {unit_}};
  QList<qreal> heights(days_.length());
  for (const auto& layer : layers_) {
    drawing.bars.push_back({layer.values, layer.colour()});
    drawing.right_labels.push_back(
        {{0, heights.back() + layer.values.back() / 2}, "■ " + layer.name, layer.colour()});
    for (qsizetype night = 0; night < heights.size(); ++night)
      heights[night] += layer.values[night];
  }
  const double top = std::ranges::max(heights);
  drawing.y.high = top > 0 ? 1.08 * top : 1;
  for (qsizetype night = 0; night < heights.size(); ++night)
    drawing.targets.push_back({{static_cast<double>(night) - 0.5, 0, 1, drawing.y.high},
                               static_cast<std::size_t>(night)});
  return drawing;
}

QString StackChart::tip_of(std::size_t id) const {
  QStringList lines{date_label(days_.first + Days(id))};
  for (auto layer = layers_.rbegin(); layer != layers_.rend(); ++layer) {
    const double value = layer->values[static_cast<qsizetype>(id)];
    if (value > 0)
      lines.append(
          layer->name + ": " +
          (unit_ == Drawing::Axis::Unit::count ? QString::number(value) : seconds_label(value)));
  }
  return lines.join('\n');
}

}  // namespace overrun::ui
