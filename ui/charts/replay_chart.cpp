#include "charts/replay_chart.hpp"

#include "report/replay_text.hpp"
#include "timing/statistics.hpp"
#include "widgets/theme.hpp"
#include "widgets/words.hpp"

namespace overrun::ui {

ReplayChart::ReplayChart() : ChartView("replay_chart", tr("Replay times")) {
  allow_zoom(RectangleRubberBand);
}

void ReplayChart::show_measurements(std::vector<Measurement> measurements) {
  measurements_ = std::move(measurements);
  redraw();
}

/// What sets it apart from the others.
QString ReplayChart::caption_for(const Measurement& measurement) const {
  Names words;
  for (const auto field : {&Measurement::variant, &Measurement::offset}) {
    if (std::ranges::count(measurements_, measurement.*field, field) < std::ssize(measurements_))
      words.push_back(measurement.*field);
  }
  return qt(join(words, " "));
}

Drawing ReplayChart::draw() const {
  constexpr double headroom = 1.6;
  constexpr double half_width = 0.35;
  constexpr std::size_t most_captions = 6;
  if (measurements_.empty())
    return {.x = {Drawing::Axis::Unit::none}, .y = {Drawing::Axis::Unit::none}};
  const auto count = std::max<std::size_t>(measurements_.size(), 2);
  Drawing drawing{.x = {Drawing::Axis::Unit::count, 0.5, static_cast<double>(count) + 0.5},
                  .y = {.high = 1e-7}};
  for (const auto& each : measurements_)
    drawing.y.high = std::max(drawing.y.high,
                              headroom * each.seconds.value_or(stats::median(each.sample_seconds)));
  Drawing::Bars medians{{0}, colour(Tone::passed)};
  Drawing::Marks samples{.colour = colour(Tone::accent), .size = 4};
  for (std::size_t id = 0; id < measurements_.size(); ++id) {
    const auto& each = measurements_[id];
    const double x = static_cast<double>(id) + 1;
    medians.values.append(each.seconds.value_or(0));
    const double step = 2 * half_width / static_cast<double>(each.sample_seconds.size() + 1);
    for (double across = x - half_width; const double seconds : each.sample_seconds)
      samples.points.append({across += step, seconds});
    for (const auto& bound : {each.low, each.high}) {
      if (bound)
        drawing.lines.push_back(
            {{{x - half_width, *bound}, {x + half_width, *bound}}, colour(Tone::plain)});
    }
    if (!each.is_running && !each.seconds)
      drawing.labels.push_back({{x, 0}, "✕", colour(Tone::failure), Qt::AlignTop});
    if (count <= most_captions)
      drawing.labels.push_back(
          {{x, drawing.y.high}, caption_for(each), colour(Tone::muted), Qt::AlignBottom});
    drawing.targets.push_back({{x - 0.5, 0, 1, drawing.y.high}, id});
  }
  drawing.bars = {medians};
  drawing.marks = {samples};
  return drawing;
}

QString ReplayChart::tip_of(std::size_t id) const {
  const auto& each = measurements_[id];
  return tr("%1 %2 %3\n%4 on %5\n%6\n%7 %8")
      .arg(qt(each.kernel), qt(each.variant), qt(each.offset), qt(each.runner),
           qt(each.ran_on.device), qt(each.sizes), qt(time_text(each)), qt(each.note));
}

}  // namespace overrun::ui
