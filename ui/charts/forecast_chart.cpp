#include "charts/forecast_chart.hpp"

#include "report/timing_text.hpp"
#include "widgets/words.hpp"

namespace overrun::ui {

ForecastChart::ForecastChart()
    : ChartView("forecast_chart", tr("The next run against the limit"), BarDirection::right) {
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  setFixedHeight(6 * fontMetrics().height() + 2 * gap);
}

void ForecastChart::show_bars(std::vector<Bar> bars, double limit,
                              std::optional<double> new_limit) {
  bars_ = std::move(bars);
  limit_ = limit;
  new_limit_ = new_limit;
  QStringList spoken;
  for (std::size_t i = 0; i < bars_.size(); ++i) spoken.append(tip_of(i));
  setAccessibleDescription(spoken.join(". "));
  redraw();
}

Drawing ForecastChart::draw() const {
  constexpr double whisker = 0.16;          // of a row
  constexpr double least_plot_share = 0.6;  // of the width; labels take the rest
  constexpr double top_of_bars = 1.5;
  double longest = std::max(limit_, new_limit_.value_or(0));
  for (const auto& bar : bars_) longest = std::max(longest, bar.forecast.high);
  Drawing drawing{.x = {.unit = Drawing::Axis::Unit::none, .high = longest * 1.1},
                  .y = {Drawing::Axis::Unit::none, -0.5, top_of_bars + 0.4}};
  for (std::size_t i = 0; i < bars_.size(); ++i) {
    const auto& [label, forecast, tone] = bars_[i];
    const double y = 1.0 - static_cast<double>(i);
    drawing.bars.push_back(
        {i == 0 ? QList<qreal>{0, forecast.seconds} : QList<qreal>{forecast.seconds, 0},
         colour(tone)});
    drawing.left_labels.push_back({{0, y}, label, colour(Tone::muted)});
    const auto text = tr("about %1").arg(seconds_label(forecast.seconds));
    // Inside the bar, the text must end before the whisker and the limit.
    const double room =
        least_plot_share * width() * std::min(forecast.low, limit_) / drawing.x.high;
    if (QFontMetrics(bold_font()).horizontalAdvance(text) < room) {
      drawing.labels.push_back({{0, y}, text, colour(Surface::card), Qt::AlignRight, true});
    } else {
      drawing.right_labels.push_back({{0, y}, text, colour(tone), Qt::AlignRight, true});
    }
    drawing.lines.push_back({{{forecast.low, y}, {forecast.high, y}}, colour(Tone::plain)});
    for (const double end : {forecast.low, forecast.high})
      drawing.lines.push_back({{{end, y - whisker}, {end, y + whisker}}, colour(Tone::plain)});
    drawing.targets.push_back({{0, y - 0.5, longest, 1}, i});
  }
  const auto draw_limit = [&](double seconds, double bottom, const QString& text) {
    drawing.lines.push_back(
        {{{seconds, bottom}, {seconds, top_of_bars}}, colour(Tone::plain), 1, Qt::DashLine});
    drawing.labels.push_back({{seconds, top_of_bars},
                              text.arg(seconds_label(seconds)),
                              colour(Tone::muted),
                              Qt::AlignTop});
  };
  draw_limit(limit_, new_limit_ ? 0.5 : -0.5, tr("limit %1"));
  if (new_limit_) draw_limit(*new_limit_, -0.5, tr("new limit %1"));
  return drawing;
}

QString ForecastChart::tip_of(std::size_t id) const {
  return bars_[id].label + ": " + qt(forecast_text(bars_[id].forecast));
}

}  // namespace overrun::ui
