#include "charts/cases_chart.hpp"

#include "frameworks/case_vocabulary.hpp"
#include "widgets/names.hpp"
#include "widgets/theme.hpp"
#include "widgets/words.hpp"

#include <numeric>

namespace overrun::ui {
namespace {

QString caption_of(const CasesChart::Bar& bar) {
  const auto time = seconds_label(bar.seconds);
  if (bar.result.status == CaseStatus::failed) return QObject::tr("failed after %1").arg(time);
  if (bar.result.status != CaseStatus::interrupted) return time;
  return bar.seconds > 0 ? QObject::tr("cut after %1").arg(time) : QObject::tr("cut");
}

}  // namespace

CasesChart::CasesChart()
    : ChartView("cases_chart", tr("The run's cases against the limit"), BarDirection::right) {}

void CasesChart::show_run(const CaseLog& log, std::optional<double> total,
                          std::optional<double> limit, const DeclaredTypes& types) {
  constexpr double farthest_limit = 3;  // times the run; the bars would be slivers beyond
  const CaseVocabulary vocabulary(log, types);
  std::vector<CaseName> names;
  for (const auto& result : log.cases) names.push_back(vocabulary.split(result.name, result.type));
  const CaseLabels labels(names);
  bars_.clear();
  double clock = 0;
  for (const auto& result : log.cases) {
    double seconds = result.seconds.value_or(0);
    // Cases without a time would otherwise be charged to the cut one.
    if (&result == log.interrupted() && log.accounts_for_the_rest())
      seconds = std::max(total.value_or(0) - log.finished_seconds(), 0.0);
    bars_.push_back({result, clock, seconds, labels.whole(names[bars_.size()])});
    clock += seconds;
  }
  const double end = std::max({clock, total.value_or(0), 1e-3});
  limit_ = limit && *limit < farthest_limit * end ? limit : std::nullopt;
  span_ = std::max(end, limit_.value_or(0));
  redraw();
}

std::vector<std::size_t> CasesChart::visible_bars(std::size_t most) const {
  std::vector<std::size_t> places(bars_.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::stable_sort(places, std::greater(), [&](std::size_t place) {
    return std::pair(bars_[place].result.status >= CaseStatus::failed, bars_[place].seconds);
  });
  places.resize(std::min(places.size(), most));
  std::ranges::sort(places);
  return places;
}

Drawing CasesChart::draw() const {
  constexpr double thinnest_bar = 0.004;  // of the span
  const int rows = std::max(height() / (fontMetrics().height() + 2 * gap), 2);
  Drawing drawing{.x = {.unit = Drawing::Axis::Unit::none, .high = span_ * 1.01},
                  .y = {Drawing::Axis::Unit::none, -0.5, rows - 0.5}};
  const QList<qreal> empty(rows);
  Drawing::Bars before{empty, QColor(Qt::transparent)};
  std::map<CaseStatus, Drawing::Bars> layers{
      {CaseStatus::passed, {empty, colour(Tone::passed)}},
      {CaseStatus::skipped, {empty, colour(Surface::outline)}},
      {CaseStatus::failed, {empty, colour(Tone::failure)}},
      {CaseStatus::interrupted, {empty, colour(Tone::timeout)}}};
  const bool all_fit = std::ssize(bars_) <= rows;
  const auto shown = visible_bars(static_cast<std::size_t>(all_fit ? rows : rows - 1));
  for (int line = rows - 1; const auto id : shown) {
    const auto& bar = bars_[id];
    const double y = line;
    const double end = bar.start + bar.seconds;
    before.values[line] = bar.start;
    layers[bar.result.status].values[line--] = std::max(bar.seconds, thinnest_bar * span_);
    drawing.left_labels.push_back({{0, y}, bar.label, colour(Tone::plain)});
    drawing.targets.push_back({{0, y - 0.5, span_, 1}, id});
    // The caption goes where there is most room: before the bar, in it, or behind it.
    Drawing::Label caption{{end, y}, caption_of(bar), colour(Tone::muted)};
    if (bar.start > span_ - end)
      caption = {{bar.start, y}, caption.text, caption.colour, Qt::AlignLeft};
    if (bar.seconds > std::max(bar.start, span_ - end))
      caption = {
          {bar.start, y},
          caption.text,
          bar.result.status >= CaseStatus::failed ? colour(Surface::card) : colour(Tone::plain)};
    drawing.labels.push_back(caption);
  }
  if (!all_fit)
    drawing.left_labels.push_back(
        {{0, 0},
         plural(bars_.size() - shown.size(), tr("%n quicker case"), tr("%n quicker cases")),
         colour(Tone::muted)});
  drawing.bars.push_back(before);
  for (const auto& [status, layer] : layers) drawing.bars.push_back(layer);
  if (limit_ && !bars_.empty()) {
    const double bottom = drawing.y.high - static_cast<double>(shown.size());
    drawing.lines.push_back(
        {{{*limit_, bottom}, {*limit_, drawing.y.high}}, colour(Tone::timeout), 1, Qt::DashLine});
  }
  return drawing;
}

QString CasesChart::tip_of(std::size_t id) const {
  return qt(bars_[id].result.name) + "\n" + caption_of(bars_[id]);
}

}  // namespace overrun::ui
