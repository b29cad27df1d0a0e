#include "report/html_charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace overrun {
namespace {

// The plot within the picture, in its units.
constexpr double picture_width = 520;
constexpr double picture_height = 200;
constexpr double plot_left = 52;
constexpr double plot_right = 510;
constexpr double plot_top = 12;
constexpr double plot_bottom = 176;
constexpr double label_gap = 6;
constexpr double line_height = 16;
constexpr double headroom = 1.12;
constexpr double most_grid_lines = 5;

/// 1, 2 or 5 times a power of ten.
double grid_step(double top) {
  const double power = std::pow(10, std::floor(std::log10(top / most_grid_lines)));
  for (const double factor : {1, 2, 5}) {
    if (top / (factor * power) <= most_grid_lines) return factor * power;
  }
  return 10 * power;
}

std::string_view marker_path(const StoredRun& run) {
  constexpr std::string_view triangle = "m0-6l6 11h-12z";
  constexpr std::string_view circle = "m-4 0a4 4 0 1 0 0-.1z";
  constexpr std::string_view square = "m-4-4h8v8h-8z";
  if (run.timed_out()) return triangle;
  return run.status == Status::passed ? circle : square;
}

std::string svg_label(double x, double y, std::string_view anchor, const std::string& text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     text);
}

std::string svg_rule(double y, std::string_view style) {
  return fmt::format(R"(<path d="M{} {:.1f}H{}" class="{}"/>)", plot_left, y, plot_right, style);
}

}  // namespace

std::string chart_html(const Document::Chart& chart) {
  constexpr double least_top = 0.01;
  double top = std::max(chart.limit.value_or(0), least_top);
  for (const auto& run : chart.series->runs) top = std::max(top, run.seconds.value_or(0));
  top *= headroom;
  const auto x = [&](Day day) {
    const double place = static_cast<double>((day - chart.days.first).count()) + 0.5;
    return std::lerp(plot_left, plot_right, place / chart.days.length());
  };
  const auto y = [&](double seconds) { return std::lerp(plot_bottom, plot_top, seconds / top); };

  std::string svg;
  const double step = grid_step(top);
  for (int line = 0; line * step <= top; ++line) {
    svg += svg_rule(y(line * step), "rule");
    svg += svg_label(plot_left - label_gap, y(line * step) + label_gap / 2, "end",
                     fmt::format("{:g} s", line * step));
  }
  svg += svg_label(plot_left, plot_bottom + line_height, "start", day_text(chart.days.first));
  svg += svg_label(plot_right, plot_bottom + line_height, "end", day_text(chart.days.last));
  if (chart.limit) svg += svg_rule(y(*chart.limit), "limit");

  std::string points;
  std::string markers;
  for (const auto& run : chart.series->runs) {
    if (!run.seconds) continue;
    const auto point = fmt::format("{:.1f} {:.1f}", x(run.day()), y(*run.seconds));
    points += point + " ";
    markers += fmt::format(R"(<path d="M{}{}" class="marker {}"><title>{}: {}, {}</title></path>)",
                           point, marker_path(run), name_of(run.status), day_text(run.day()),
                           name_of(run.status), seconds_text(*run.seconds));
  }
  return fmt::format(
      R"(<figure><figcaption>Run times. The dashed line is the limit, and a triangle a timeout.</figcaption>)"
      R"(<svg role="img" aria-label="Run times" viewBox="0 0 {} {}">{}<polyline points="{}"/>{}</svg></figure>)",
      picture_width, picture_height, svg, points, markers);
}

std::string bars_html(const Document::Bars& bars) {
  const double longest = std::ranges::max(bars.bars, {}, &Document::Bars::Bar::seconds).seconds;
  std::string rows;
  for (const auto& bar : bars.bars) {
    rows += fmt::format(
        R"(<div class="bar{0}"><span title="{1}"><bdi>{1}</bdi></span><b>{2}{3}{4}</b><i style="width:{5:.1f}%"></i></div>)",
        bar.is_dropped ? " dropped" : "", escaped_html(bar.label),
        bar.is_dropped ? "disable, " : "", bar.is_estimate ? "about " : "",
        seconds_text(bar.seconds), longest > 0 ? 100 * bar.seconds / longest : 0);
  }
  return "<figure><figcaption>The slowest cases.</figcaption>" + rows + "</figure>";
}

}  // namespace overrun
