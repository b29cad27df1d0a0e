#include "charts/history_chart.hpp"

#include "widgets/run_cells.hpp"
#include "widgets/words.hpp"

#include <QKeyEvent>

#include <set>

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

/// Over more nights, single ones are too narrow to show as gaps or dots.
constexpr int most_detailed_nights = 60;

}  // namespace

HistoryChart::HistoryChart() : ChartView("history", tr("Run times in each build")) {
  allow_zoom(HorizontalRubberBand);
  connect(this, &ChartView::picked, this, [this](std::size_t id) {
    if (id < runs_.size()) Q_EMIT run_picked(RunKey(runs_[id]->key));
  });
}

void HistoryChart::show_test(Content content, std::optional<RunKey> marked) {
  content_ = std::move(content);
  marked_ = marked;
  std::vector<std::tuple<bool, double, const Series*>> order;
  if (content_.test) {
    for (const auto& series : content_.test->series)
      order.emplace_back(series.build() != content_.build, -slowest(series), &series);
  }
  std::ranges::sort(order);
  series_.clear();
  runs_.clear();
  for (const auto& [is_behind, seconds, series] : order) {
    series_.push_back(series);
    for (const auto& run : series->runs) {
      if (is_drawn(run)) runs_.push_back(&run);
    }
  }
  redraw();
}

void HistoryChart::mark(std::optional<RunKey> run) {
  if (std::exchange(marked_, run) != run) redraw();
}

void HistoryChart::set_log_scale(bool is_log) {
  is_log_ = is_log;
  redraw();
}

QPointF HistoryChart::place_of(const StoredRun& run) const {
  return {static_cast<double>((run.day() - content_.days.first).count()), run.seconds.value_or(0)};
}

void HistoryChart::draw_line(const Series& series, Drawing& drawing) const {
  const bool is_chosen = series.build() == content_.build;
  const bool shows_gaps = content_.days.length() <= most_detailed_nights;
  Drawing::Line line{.colour = is_chosen ? colour(Tone::accent) : faded(colour(Tone::muted), 0.6),
                     .width = is_chosen && shows_gaps ? 2.0 : 1.0};
  const auto finish = [&] {
    if (line.points.size() == 1) drawing.marks.front().points.append(line.points.front());
    if (line.points.size() > 1) drawing.lines.push_back(line);
    line.points.clear();
  };
  for (const auto& run : series.runs) {
    if (!is_drawn(run)) continue;
    if (shows_gaps && !line.points.isEmpty() && place_of(run).x() > line.points.back().x() + 1)
      finish();
    line.points.append(place_of(run));
  }
  finish();
}

/// As a band from each night's quickest run to its slowest.
void HistoryChart::draw_crowd(const std::vector<const Series*>& crowd, Drawing& drawing) const {
  std::map<double, std::pair<double, double>> nights;
  std::set<std::string_view> builds;
  for (const auto* series : crowd) {
    builds.insert(series->build());
    for (const auto& run : series->runs) {
      if (!is_drawn(run)) continue;
      auto& [low, high] =
          nights.try_emplace(place_of(run).x(), *run.seconds, *run.seconds).first->second;
      low = std::min(low, *run.seconds);
      high = std::max(high, *run.seconds);
    }
  }
  if (nights.empty()) return;
  drawing.band.colour = ground(Tone::muted);
  for (const auto& [night, range] : nights) {
    drawing.band.low.append({night, range.first});
    drawing.band.high.append({night, range.second});
  }
  drawing.right_labels.push_back(
      {(drawing.band.low.back() + drawing.band.high.back()) / 2,
       plural(builds.size(), tr("%n other build"), tr("%n other builds")), colour(Tone::muted)});
}

void HistoryChart::draw_runs(Drawing& drawing) const {
  using enum Drawing::Shape;
  Drawing::Marks other_timeouts{.colour = colour(Tone::muted), .shape = triangle, .size = 8};
  Drawing::Marks other_failures{.colour = colour(Tone::muted), .shape = diamond, .size = 7};
  Drawing::Marks passes{.colour = colour(Tone::accent), .size = 5};
  Drawing::Marks timeouts{.colour = colour(Tone::timeout), .shape = triangle, .size = 12};
  Drawing::Marks failures{.colour = colour(Tone::failure), .shape = diamond, .size = 11};
  Drawing::Marks current{.colour = colour(Tone::plain), .shape = ring, .size = 20};
  for (std::size_t id = 0; id < runs_.size(); ++id) {
    const auto& run = *runs_[id];
    const auto place = place_of(run);
    const bool is_chosen = run.submission->build == content_.build;
    drawing.targets.push_back({{place, place}, id});
    if (run.key == marked_) current.points.append(place);
    if (run.timed_out()) {
      (is_chosen ? timeouts : other_timeouts).points.append(place);
    } else if (run.status == Status::failed) {
      (is_chosen ? failures : other_failures).points.append(place);
    } else if (is_chosen && content_.days.length() <= most_detailed_nights) {
      passes.points.append(place);
    }
  }
  drawing.marks.insert(drawing.marks.end(),
                       {other_timeouts, other_failures, passes, timeouts, failures, current});
}

Drawing HistoryChart::draw() const {
  constexpr std::size_t most_lines = 14;
  constexpr std::size_t lines_beside_a_crowd = 3;
  constexpr double farthest_limit = 5;  // times the slowest run; it would flatten the lines beyond
  Drawing drawing{.x = Drawing::Axis::of(content_.days), .y = {.is_log = is_log_}};
  if (runs_.empty()) return {.x = {Drawing::Axis::Unit::none}, .y = {Drawing::Axis::Unit::none}};
  const auto [quickest, longest] = std::ranges::minmax(runs_, {}, &StoredRun::seconds);
  double top = std::max(*longest->seconds, drawing.y.least);
  if (is_log_) drawing.y.low = std::max(*quickest->seconds, drawing.y.least) / 2;

  drawing.marks.push_back(
      {.colour = colour(Surface::outline), .size = 5});  // runs that stand alone
  const auto lines = series_.size() <= most_lines ? series_.size() : lines_beside_a_crowd;
  std::vector<const Series*> crowd;
  std::set<std::string_view> labelled;
  for (std::size_t i = series_.size(); i-- > 0;) {
    const auto& series = *series_[i];
    const bool is_chosen = series.build() == content_.build;
    if (i >= lines && !is_chosen) {
      crowd.push_back(&series);
      continue;
    }
    draw_line(series, drawing);
    if (labelled.insert(series.build()).second)
      drawing.right_labels.push_back({place_of(series.runs.back()), content_.label(series.build()),
                                      colour(is_chosen ? Tone::accent : Tone::muted),
                                      Qt::AlignRight, is_chosen});
  }
  draw_crowd(crowd, drawing);
  draw_runs(drawing);

  if (const auto limit = content_.limit; limit && *limit < farthest_limit * top) {
    top = std::max(top, *limit);
    drawing.lines.push_back({{{drawing.x.low, *limit}, {drawing.x.high, *limit}},
                             colour(Tone::timeout),
                             1,
                             Qt::DashLine});
    drawing.labels.push_back({{drawing.x.low, *limit},
                              tr("limit"),
                              colour(Tone::timeout),
                              Qt::AlignRight | Qt::AlignTop});
  }
  drawing.y.high = top * (is_log_ ? 1.6 : 1.12);
  for (std::size_t i = 0; i < content_.steps.size(); ++i) {
    const double x = drawing.x.place_of(content_.steps[i].day) - 0.5;
    drawing.lines.push_back(
        {{{x, drawing.y.low}, {x, drawing.y.high}}, colour(Tone::muted), 1, Qt::DotLine});
    drawing.labels.push_back({{x, drawing.y.high},
                              qt(content_.steps[i].title),
                              colour(Tone::muted),
                              Qt::AlignRight | Qt::AlignBottom});
    drawing.targets.push_back({{x, drawing.y.high, 0, 0}, runs_.size() + i});
  }
  return drawing;
}

QString HistoryChart::tip_of(std::size_t id) const {
  if (id >= runs_.size()) return qt(content_.steps[id - runs_.size()].details);
  const auto& run = *runs_[id];
  return tr("%1\n%2 on %3\n%4 after %5")
      .arg(qt(run.submission->build), date_label(run.day()), qt(run.submission->site),
           status_label(run.status), seconds_label(*run.seconds));
}

void HistoryChart::keyPressEvent(QKeyEvent* event) {
  if (event->modifiers() != Qt::NoModifier ||
      (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right))
    return ChartView::keyPressEvent(event);
  auto runs = runs_;
  std::erase_if(runs,
                [&](const StoredRun* run) { return run->submission->build != content_.build; });
  std::ranges::stable_sort(runs, {}, [](const StoredRun* run) { return run->submission->started; });
  const auto current =
      std::ranges::find_if(runs, [&](const StoredRun* run) { return run->key == marked_; });
  const auto next = current - runs.begin() + (event->key() == Qt::Key_Left ? -1 : 1);
  if (next >= 0 && next < std::ssize(runs))
    Q_EMIT run_picked(RunKey(runs[static_cast<std::size_t>(next)]->key));
}

}  // namespace overrun::ui
