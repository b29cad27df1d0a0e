#include "charts/history_chart.hpp"

#include "common/look.hpp"

#include <fmt/core.h>

#include <QCategoryAxis>
#include <QChartView>
#include <QGraphicsLayout>
#include <QKeyEvent>
#include <QLegendMarker>
#include <QLineSeries>
#include <QScatterSeries>
#include <QToolTip>
#include <QVBoxLayout>

namespace overrun::ui {
namespace {

constexpr auto mark_name = "mark";
constexpr std::size_t most_named_builds = 7;

bool is_drawn(const Sample& run) {
  return run.seconds && run.status != Status::skipped;
}
QPointF point_of(const Sample& run) {
  return {static_cast<double>(epoch_days(run.day())), run.seconds.value_or(0)};
}

/// A series with a name appears in the legend.
void add(QChart& chart, QXYSeries* series, const QList<QPointF>& points, const QString& name = {}) {
  series->replace(points);
  series->setName(name.toHtmlEscaped());
  chart.addSeries(series);
  for (auto* axis : chart.axes()) series->attachAxis(axis);
  for (auto* marker : chart.legend()->markers(series)) marker->setVisible(!name.isEmpty());
}

QScatterSeries* marks(QScatterSeries::MarkerShape shape, double size, const QColor& fill,
                      const QColor& border) {
  auto* series = new QScatterSeries;
  series->setMarkerShape(shape);
  series->setMarkerSize(size);
  series->setBrush(fill);
  series->setPen(QPen(border, 1.5));
  return series;
}

/// A line for each stretch of nights, so that a missing night is a gap.
void add_runs(QChart& chart, const Series& series, const QColor& colour, bool in_front,
              QString name) {
  QList<QList<QPointF>> stretches;
  QList<QPointF> timeouts;
  QList<QPointF> failures;
  for (const auto& run : series.samples) {
    if (!is_drawn(run)) continue;
    const auto point = point_of(run);
    if (stretches.isEmpty() || point.x() > stretches.back().back().x() + 1)
      stretches.emplace_back();
    stretches.back().append(point);
    if (run.status != Status::passed) (run.timed_out() ? timeouts : failures).append(point);
  }
  for (const auto& stretch : stretches) {
    auto* line = new QLineSeries;
    line->setPen(QPen(colour, in_front ? 2.5 : 1.0));
    line->setPointsVisible(in_front || stretch.size() == 1);
    line->setMarkerSize(in_front ? 3 : 2);
    add(chart, line, stretch, std::exchange(name, {}));
  }
  if (!timeouts.isEmpty())
    add(chart, marks(QScatterSeries::MarkerShapeTriangle, in_front ? 13 : 9, vermilion, colour),
        timeouts);
  if (!failures.isEmpty())
    add(chart, marks(QScatterSeries::MarkerShapeRectangle, 7, Qt::transparent, purple), failures);
}

void add_axes(QChart& chart, DayRange days, double highest, const QPalette& palette) {
  auto* nights = new QCategoryAxis;
  nights->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
  for (auto day = days.first; day <= days.last; day += Days(days.length() / 8 + 1)) {
    nights->append(qt(day_text(day).substr(days.length() > 300 ? 2 : 5)),
                   static_cast<double>(epoch_days(day)));
  }
  nights->setRange(static_cast<double>(epoch_days(days.first)) - 0.5,
                   static_cast<double>(epoch_days(days.last)) + 0.5);
  auto* seconds = new QValueAxis;
  const double top = std::max(highest * 1.1, 0.01);
  const double unit = std::pow(10, std::floor(std::log10(top / 2)));
  seconds->setRange(0, top);
  seconds->setTickType(QValueAxis::TicksDynamic);
  seconds->setTickAnchor(0);
  seconds->setTickInterval(unit * (top > 10 * unit ? 5 : top > 5 * unit ? 2 : 1));
  seconds->setLabelFormat("%g s");
  chart.addAxis(nights, Qt::AlignBottom);
  chart.addAxis(seconds, Qt::AlignLeft);
  for (auto* axis : chart.axes()) {
    axis->setLabelsColor(palette.text().color());
    axis->setGridLineColor(faded(palette.text().color(), 25));
    axis->setTruncateLabels(false);
  }
}

double slowest(const Series& series) {
  double seconds = 0;
  for (const auto& run : series.samples) seconds = std::max(seconds, run.seconds.value_or(0));
  return seconds;
}

}  // namespace

HistoryChart::HistoryChart(QWidget* parent) : QWidget(parent), view_(new QChartView(this)) {
  setObjectName("history");
  setAccessibleName("Run times per build");
  setFocusPolicy(Qt::StrongFocus);
  setMinimumHeight(170);
  view_->setRenderHint(QPainter::Antialiasing);
  view_->setFocusPolicy(Qt::NoFocus);
  view_->viewport()->installEventFilter(this);
  auto& chart = *view_->chart();
  chart.layout()->setContentsMargins(0, 0, 0, 0);
  chart.setMargins({4, 4, 4, 0});
  chart.setBackgroundRoundness(0);
  chart.legend()->setAlignment(Qt::AlignRight);
  chart.legend()->setShowToolTips(true);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(view_);
}

void HistoryChart::show_test(const TestHistory* test, const std::string& build, DayRange days,
                             std::optional<double> limit) {
  std::tie(test_, build_, days_, limit_, marked_) = std::tuple(test, build, days, limit, nullptr);
  rebuild();
}

void HistoryChart::rebuild() {
  auto& chart = *view_->chart();
  chart.removeAllSeries();
  for (auto* axis : chart.axes()) {
    chart.removeAxis(axis);
    delete axis;
  }
  const auto text = palette().text().color();
  chart.setBackgroundBrush(palette().base());
  chart.legend()->setLabelColor(text);
  if (test_ == nullptr) return;

  // The chosen build, then the slowest others, get a colour and a place in the legend.
  std::vector<const Series*> order;
  for (const auto& series : test_->series) order.push_back(&series);
  const double highest =
      slowest(**std::ranges::max_element(order, {}, [](const Series* s) { return slowest(*s); }));
  std::ranges::stable_sort(
      order, {}, [&](const Series* s) { return std::pair(s->build() != build_, -slowest(*s)); });
  Names builds;
  for (const auto* series : order) {
    if (!has(builds, series->build())) builds.push_back(series->build());
  }
  const bool limit_in_view = limit_ && *limit_ < 5 * highest;
  add_axes(chart, days_, limit_in_view ? std::max(highest, *limit_) : highest, palette());
  const QList<QColor> colours{
      blue, orange, green, purple, sky, QColor(0x99, 0x77, 0x33), QColor(0x88, 0x66, 0xCC)};
  const auto prefix = shared_prefix(builds);
  Names named;
  for (const auto* series : order) {
    const auto rank =
        static_cast<std::size_t>(std::ranges::find(builds, series->build()) - builds.begin());
    const bool gets_name = rank < most_named_builds && !has(named, series->build());
    named.push_back(series->build());
    add_runs(chart, *series, colours.value(static_cast<qsizetype>(rank), faded(text, 70)),
             rank == 0, gets_name ? qt(series->build().substr(prefix)) : "");
  }
  if (limit_in_view) {
    auto* line = new QLineSeries;
    line->setPen(QPen(vermilion, 1.2, Qt::DashLine));
    add(chart, line,
        {{static_cast<double>(epoch_days(days_.first)) - 1, *limit_},
         {static_cast<double>(epoch_days(days_.last)) + 1, *limit_}},
        qt("limit " + seconds_text(*limit_) + "; ▲ timeout: at least this"));
  }
  auto* ring = marks(QScatterSeries::MarkerShapeCircle, 20, Qt::transparent, text);
  ring->setObjectName(mark_name);
  add(chart, ring, {});
  mark(marked_);
}

void HistoryChart::mark(const Sample* run) {
  marked_ = run;
  for (auto* series : view_->chart()->series()) {
    if (series->objectName() != mark_name) continue;
    static_cast<QXYSeries*>(series)->replace(
        run != nullptr && is_drawn(*run) ? QList<QPointF>{point_of(*run)} : QList<QPointF>{});
  }
}

QWidget* HistoryChart::canvas() const {
  return view_->viewport();
}

QPoint HistoryChart::position_of(const Sample& run) const {
  return view_->mapFromScene(
      view_->chart()->mapToScene(view_->chart()->mapToPosition(point_of(run))));
}

const Sample* HistoryChart::nearest(QPoint point) const {
  const Sample* best = nullptr;
  int least = 24;
  if (test_ == nullptr) return best;
  for (const auto& series : test_->series) {
    for (const auto& run : series.samples) {
      // Timeouts of several builds lie on one spot; the chosen build's wins.
      const int distance =
          (position_of(run) - point).manhattanLength() + (series.build() == build_ ? 0 : 2);
      if (is_drawn(run) && distance < least) std::tie(least, best) = std::pair(distance, &run);
    }
  }
  return best;
}

bool HistoryChart::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::MouseButtonPress) {
    setFocus();
    if (const auto* run = nearest(static_cast<QMouseEvent*>(event)->position().toPoint()))
      Q_EMIT picked(run);
  } else if (event->type() == QEvent::ToolTip) {
    const auto* help = static_cast<QHelpEvent*>(event);
    if (const auto* run = nearest(help->pos())) {
      QToolTip::showText(
          help->globalPos(),
          tooltip(fmt::format("{}\n{} on {}\n{}: {}{}", run->submission->build,
                              day_text(run->day()), run->submission->site, name_of(run->status),
                              run->timed_out() ? "at least " : "", seconds_text(*run->seconds))),
          this);
      return true;
    }
  }
  return QWidget::eventFilter(watched, event);
}

void HistoryChart::keyPressEvent(QKeyEvent* event) {
  if (test_ == nullptr || (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right))
    return QWidget::keyPressEvent(event);
  Samples runs;
  for (const auto& series : test_->series) {
    for (const auto& run : series.samples) {
      if (series.build() == build_) runs.push_back(&run);
    }
  }
  std::ranges::stable_sort(runs, {}, [](const Sample* run) { return run->submission->started; });
  const auto next =
      std::ranges::find(runs, marked_) - runs.begin() + (event->key() == Qt::Key_Left ? -1 : 1);
  if (next >= 0 && next < std::ssize(runs)) Q_EMIT picked(runs[static_cast<std::size_t>(next)]);
}

void HistoryChart::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) rebuild();
  QWidget::changeEvent(event);
}

}  // namespace overrun::ui
