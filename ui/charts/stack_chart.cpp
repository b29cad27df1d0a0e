#include "charts/stack_chart.hpp"
#include <fmt/format.h>
#include "frameworks/case_vocabulary.hpp"
#include "widgets/names.hpp"

#include <map>
#include "widgets/look.hpp"

namespace overrun::ui {

StackChart::StackChart(QWidget* parent) : ChartView("stack", "Case times per night", parent) {}

void StackChart::show_cases(const std::vector<TestHistory>& cases, const std::string& build,
                            DayRange days) {
  std::map<Day, RunKey> shown;  // one run a night
  std::vector<std::pair<double, const TestHistory*>> order;
  const auto each_run = [&](const TestHistory& history, const auto& visit) {
    for (const auto& series : history.series) {
      if (series.build() == build) std::ranges::for_each(series.runs, visit);
    }
  };
  for (const auto& history : cases) {
    auto& longest = order.emplace_back(0, &history).first;
    each_run(history, [&](const StoredRun& run) {
      shown[run.day()] = std::max(shown[run.day()], run.key);
      longest = std::max(longest, run.seconds.value_or(0));
    });
  }
  std::ranges::stable_sort(order, std::greater(), [](const auto& entry) { return entry.first; });
  pieces_.clear();
  Legend legend;
  std::map<Day, double> heights;
  std::map<Day, std::size_t> rest;  // the quick cases of a night are one piece
  double top = 0.01;
  for (const auto& [longest, history] : order) {
    const auto colour = series_colours.value(std::ssize(legend));
    const std::string_view name = history->test;
    if (colour.isValid() && longest > 0)
      legend.emplace_back(colour, qt(short_case(split_case_name(history->test))));
    each_run(*history, [&](const StoredRun& run) {
      if (run.key != shown[run.day()] || !(run.seconds > 0)) return;
      auto& height = heights[run.day()];
      if (colour.isValid() || rest.try_emplace(run.day(), pieces_.size()).second) {
        pieces_.push_back({&run, colour.isValid() ? name : "the other cases", height, *run.seconds,
                           colour.isValid() ? colour : Qt::gray});
      } else {
        pieces_[rest[run.day()]].seconds += *run.seconds;
      }
      top = std::max(top, height += *run.seconds);
    });
  }
  legend.emplace_back(QColor(),
                      pieces_.empty() ? "no stored output has cases" : "hatched: cut by the limit");
  set_axes(Axis::of(days), {.high = 1.05 * top}, std::move(legend));
}

QRectF StackChart::rect_of(const Piece& piece) const {
  const auto x = static_cast<double>(epoch_days(piece.run->day()));
  return {at(x - 0.4, piece.base + piece.seconds), at(x + 0.4, piece.base)};
}

void StackChart::paint_data(QPainter& painter) const {
  for (const auto& piece : pieces_)
    painter.fillRect(
        rect_of(piece),
        QBrush(piece.colour, piece.run->timed_out() ? Qt::DiagCrossPattern : Qt::SolidPattern));
}

const StackChart::Piece* StackChart::piece_at(QPoint point) const {
  const auto found = std::ranges::find_if(
      pieces_, [&](const Piece& piece) { return rect_of(piece).contains(point); });
  return found == pieces_.end() ? nullptr : &*found;
}

std::string StackChart::tip_at(QPoint point) const {
  const auto* piece = piece_at(point);
  if (piece == nullptr) return "";
  return fmt::format("{}\n{}: {}{}", piece->name, day_text(piece->run->day()),
                     piece->run->timed_out() ? "at least " : "", seconds_text(piece->seconds));
}

void StackChart::click(QPoint point) {
  if (const auto* piece = piece_at(point)) Q_EMIT picked(piece->run);
}

}  // namespace overrun::ui
