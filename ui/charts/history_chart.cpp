#include "charts/history_chart.hpp"
#include <QKeyEvent>
#include <algorithm>
#include "widgets/look.hpp"
#include "widgets/names.hpp"

namespace overrun::ui {
namespace {

bool is_drawn(const StoredRun& run) {
  return run.seconds && run.status != Status::skipped;
}

double slowest(const Series& series) {
  double seconds = 0;
  for (const auto& run : series.runs) seconds = std::max(seconds, run.seconds.value_or(0));
  return seconds;
}

double x_of(Day day) {
  return static_cast<double>(epoch_days(day));
}

}  // namespace

HistoryChart::HistoryChart(const char* name, QWidget* parent)
    : ChartView(name, "Run times per build", parent) {}

void HistoryChart::show_test(Content content) {
  content_ = std::move(content);
  marked_ = nullptr;
  lines_.clear();
  if (content_.test == nullptr || content_.test->series.empty())
    return set_axes({Axis::Unit::count}, {}, {});
  // The chosen build, then the slowest others, get a colour and a place in the legend.
  std::vector<std::tuple<bool, double, const Series*>> order;
  double highest = 0.01;
  for (const auto& series : content_.test->series) {
    order.emplace_back(series.build() != content_.build, -slowest(series), &series);
    highest = std::max(highest, -std::get<1>(order.back()));
  }
  std::ranges::sort(order);
  const auto label = [&](const Series& series) {
    return content_.label ? content_.label(series) : series.build();
  };
  Names labels;
  for (const auto& [behind, seconds, series] : order) {
    if (!has(labels, label(*series))) labels.push_back(label(*series));
  }
  if (content_.label) std::ranges::sort(labels);
  for (const auto& [behind, seconds, series] : order)
    lines_.push_back(
        {series, series_colours.value(std::ranges::find(labels, label(*series)) - labels.begin())});
  if (content_.limit >= 5 * highest) content_.limit.reset();
  Legend legend{{{}, "▲ timeout  □ failed"}};
  const auto prefix = shared_prefix(labels);
  for (qsizetype i = 0; i < std::min<qsizetype>(std::ssize(labels), series_colours.size()); ++i)
    legend.emplace_back(series_colours[i], qt(labels[static_cast<std::size_t>(i)].substr(prefix)));
  set_axes(Axis::of(content_.days), {.high = 1.1 * std::max(highest, content_.limit.value_or(0))},
           std::move(legend));
}

void HistoryChart::paint_line(QPainter& painter, const Line& line, bool dense) const {
  const bool in_front = line.series->build() == content_.build;
  auto grey = QColor::fromRgbF(0.6F, 0.6F, 0.6F, dense ? 1 : 0.5F);
  if (is_dark(palette())) {
    grey = grey.darker(170);
  } else {
    grey = grey.darker(dense ? 75 : 100);
  }
  const auto colour = line.colour.isValid() ? line.colour : grey;
  const auto& runs = line.series->runs;
  QList<QLineF> strokes;
  const StoredRun* previous = nullptr;
  painter.setPen(QPen(colour, 1));
  for (const auto& run : runs) {
    if (!is_drawn(run) || x_of(run.day()) < x_axis().low - 1 || x_of(run.day()) > x_axis().high + 1)
      continue;
    const auto point = position_of(run);
    // A missing night is a gap.
    const bool joined = previous != nullptr && run.day() <= previous->day() + Days(1);
    if (joined) strokes.append({position_of(*previous), point});
    const double size = in_front ? 6 : 4;
    if (run.timed_out()) {
      painter.setBrush(vermilion);
      painter.drawPolygon(QPolygonF{point + QPointF(0, -size), point + QPointF(size, size),
                                    point + QPointF(-size, size)});
    } else if (run.status == Status::failed) {
      painter.setBrush(Qt::NoBrush);
      painter.drawRect(QRectF(point.x() - size, point.y() - size, 2 * size, 2 * size));
    } else if (!joined || (in_front && !dense)) {
      painter.fillRect(
          QRectF(point.x() - size / 2.5, point.y() - size / 2.5, size / 1.25, size / 1.25), colour);
    }
    previous = &run;
  }
  painter.setPen(QPen(colour, in_front ? 2 : 1));
  painter.drawLines(strokes);
}

void HistoryChart::paint_data(QPainter& painter) const {
  const bool dense = static_cast<double>(lines_.size()) * (x_axis().high - x_axis().low) > 1500;
  painter.setRenderHint(QPainter::Antialiasing, !dense);
  for (auto line = lines_.rbegin(); line != lines_.rend(); ++line)
    paint_line(painter, *line, dense);
  painter.setRenderHint(QPainter::Antialiasing);
  if (content_.limit) {
    const double y = at(0, *content_.limit).y();
    painter.setPen(QPen(vermilion, 1, Qt::DashLine));
    painter.drawLine(QLineF(plot().left(), y, plot().right(), y));
    painter.drawText(QPointF(plot().left() + 4, y - 5),
                     qt("limit " + seconds_text(*content_.limit)));
  }
  for (const auto& step : content_.steps) {
    const double x = at(x_of(step.day) - 0.5, 0).x();
    painter.setPen(QPen(palette().text().color(), 1, Qt::DotLine));
    painter.drawLine(QLineF(x, plot().top(), x, plot().bottom()));
    painter.drawText(QPointF(x + 3, plot().bottom() - 4), qt(step.title));
  }
  if (marked_ == nullptr || !is_drawn(*marked_)) return;
  painter.setPen(QPen(palette().text().color(), 1.5));
  painter.setBrush(Qt::NoBrush);
  painter.drawEllipse(position_of(*marked_), 10, 10);
}

void HistoryChart::show_steps(std::vector<StepMark> steps) {
  content_.steps = std::move(steps);
  viewport()->update();
}

void HistoryChart::mark(const StoredRun* run) {
  marked_ = run;
  viewport()->update();
}

QPointF HistoryChart::position_of(const StoredRun& run) const {
  return at(x_of(run.day()), run.seconds.value_or(0));
}

const StoredRun* HistoryChart::nearest(QPoint point) const {
  const StoredRun* best = nullptr;
  double least = 24;
  for (const auto& line : lines_) {
    // Timeouts of several builds lie on one spot; the chosen build's wins.
    const double handicap = line.series->build() == content_.build ? 0 : 2;
    for (const auto& run : line.series->runs) {
      const double distance = (position_of(run) - point).manhattanLength() + handicap;
      if (is_drawn(run) && distance < least) std::tie(least, best) = std::pair(distance, &run);
    }
  }
  return best;
}

std::string HistoryChart::tip_at(QPoint point) const {
  for (const auto& step : content_.steps) {
    if (std::abs(at(x_of(step.day) - 0.5, 0).x() - point.x()) < 5) return step.details;
  }
  const auto* run = nearest(point);
  if (run == nullptr) return "";
  return fmt::format("{}\n{} on {}\n{}: {}{}", run->submission->build, day_text(run->day()),
                     run->submission->site, name_of(run->status),
                     run->timed_out() ? "at least " : "", seconds_text(*run->seconds));
}

void HistoryChart::click(QPoint point) {
  if (const auto* run = nearest(point)) Q_EMIT picked(run);
}

void HistoryChart::keyPressEvent(QKeyEvent* event) {
  if (lines_.empty() || event->modifiers() != Qt::NoModifier ||
      (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right))
    return ChartView::keyPressEvent(event);
  RunList runs;
  for (const auto& line : lines_) {
    for (const auto& run : line.series->runs) {
      if (content_.build.empty() || line.series->build() == content_.build) runs.push_back(&run);
    }
  }
  std::ranges::stable_sort(runs, {}, [](const StoredRun* run) { return run->submission->started; });
  const auto next =
      std::ranges::find(runs, marked_) - runs.begin() + (event->key() == Qt::Key_Left ? -1 : 1);
  if (next >= 0 && next < std::ssize(runs)) Q_EMIT picked(runs[static_cast<std::size_t>(next)]);
}

}  // namespace overrun::ui
