#include "charts/replay_chart.hpp"
#include "report/replay_text.hpp"
#include "timing/statistics.hpp"
#include "widgets/look.hpp"

namespace overrun::ui {
namespace {

QColor colour_of(const Measurement& m) {
  if (m.is_baseline) return green;
  return m.offset == "size_t" ? orange : blue;
}

double typical(const Measurement& m) {
  return m.seconds.value_or(stats::median(m.sample_seconds));
}

}  // namespace

ReplayChart::ReplayChart(QWidget* parent) : ChartView("replay_chart", "Replay times", parent) {}

void ReplayChart::show_measurements(std::vector<Measurement> measurements) {
  measurements_ = std::move(measurements);
  double top = 0;
  for (const auto& m : measurements_) top = std::max(top, 1.6 * typical(m));
  set_axes({Axis::Unit::count, 0.5,
            static_cast<double>(std::max<std::size_t>(measurements_.size(), 2)) + 0.5},
           {.high = top > 0 ? top : 1, .least = 1e-7},
           {{blue, "int, or no offsets"},
            {orange, "size_t"},
            {green, "NVIDIA's library"},
            {{}, "dots: samples"}});
}

void ReplayChart::paint_data(QPainter& painter) const {
  QStringList captions;
  for (const auto& m : measurements_) {
    const auto if_varies = [&](std::string Measurement::*field) {
      return std::ranges::all_of(measurements_,
                                 [&](const Measurement& other) { return other.*field == m.*field; })
                 ? ""
                 : m.*field + " ";
    };
    captions.append(qt(if_varies(&Measurement::sizes) + if_varies(&Measurement::runner) +
                       if_varies(&Measurement::variant) + if_varies(&Measurement::offset)));
  }
  double x = 0;
  for (const auto& m : measurements_) {
    ++x;
    painter.setPen(palette().text().color());
    if (!m.is_running && !m.seconds)
      painter.drawText(QRectF(at(x - 0.5, 0) - QPointF(0, 40), at(x + 0.5, 0)), Qt::AlignCenter,
                       "✕");
    if (m.seconds)
      painter.fillRect(QRectF(at(x - 0.35, *m.seconds), at(x + 0.35, 0)), faded(colour_of(m), 90));
    for (std::size_t i = 0; i < m.sample_seconds.size(); ++i) {
      const double across =
          (static_cast<double>(i) + 0.5) / static_cast<double>(m.sample_seconds.size());
      painter.fillRect(
          QRectF(at(x - 0.3 + 0.6 * across, m.sample_seconds[i]) - QPointF(1, 1), QSizeF(3, 3)),
          colour_of(m));
    }
    const QRectF caption(at(x - 0.5, 0).x(), plot().top(), at(x + 0.5, 0).x() - at(x - 0.5, 0).x(),
                         fontMetrics().height());
    painter.drawText(caption, Qt::AlignCenter,
                     fit_name(captions[static_cast<qsizetype>(x) - 1], captions, fontMetrics(),
                              static_cast<int>(caption.width()) - 6));
    for (const auto& bound : {m.low, m.high}) {
      if (bound) painter.drawLine(at(x - 0.35, *bound), at(x + 0.35, *bound));
    }
  }
}

std::string ReplayChart::tip_at(QPoint point) const {
  double x = 0;
  for (const auto& m : measurements_) {
    if (++x; point.x() > at(x - 0.5, 0).x() && point.x() <= at(x + 0.5, 0).x())
      return fmt::format("{} {} {}\n{} on {}\n{}\n{} {}", m.kernel, m.variant, m.offset, m.runner,
                         m.ran_on.device, m.sizes, time_text(m), m.note);
  }
  return "";
}

}  // namespace overrun::ui
