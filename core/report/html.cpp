#include <fmt/format.h>
#include <algorithm>
#include "report/document.hpp"
#include "report/failure_text.hpp"

namespace overrun {
namespace {

constexpr std::string_view style = R"(
:root{color-scheme:light dark}body{font:15px/1.45 sans-serif;max-width:70em;margin:2em auto;padding:0 1em}
h3,li,td,p{overflow-wrap:anywhere}.short{white-space:nowrap}table{border-collapse:collapse}
td,th{padding:.15em .7em;text-align:left;border-bottom:1px solid #8884}
.grid td+td{padding:0;width:1.4em;text-align:center;border:1px solid #8884}
.ok{background:#0072b255}.partial,.no_tests{background:#56b4e933}.broken{background:#d55e00aa}.missing,.silent{background:#e69f0066}
svg{max-width:100%}svg text{font-size:11px;fill:currentColor}
)";

std::string escaped(std::string_view text) {
  std::string html;
  for (const char c : one_line(text)) {
    if (contains("&<>\"'", {&c, 1})) {
      html += fmt::format("&#{};", int{c});
    } else {
      html += c;
    }
  }
  return html;
}

std::string inline_html(const Document::Text& text) {
  if (!is_web_address(text.url)) return escaped(text.words);
  return fmt::format("<a href=\"{}\">{}</a>", escaped(text.url), escaped(text.words));
}

std::string cell_html(const Document::Text& cell) {
  constexpr std::size_t shortest_that_wraps = 16;
  if (cell.words.size() < shortest_that_wraps)
    return "<td class=\"short\">" + inline_html(cell) + "</td>";
  return "<td>" + inline_html(cell) + "</td>";
}

struct SvgMarker {
  const char* path;
  const char* colour;
};

SvgMarker marker_of(const StoredRun& run) {
  constexpr SvgMarker triangle{"m0-6l6 11h-12z", "#d55e00"};
  constexpr SvgMarker circle{"m-4 0a4 4 0 1 0 0-.1z", "#0072b2"};
  constexpr SvgMarker square{"m-4-4h8v8h-8z", "#d55e00"};
  if (run.timed_out()) return triangle;
  if (run.status == Status::passed) return circle;
  return square;
}

std::string html(const Document::Heading& heading) {
  return fmt::format("<h{0}>{1}</h{0}>", heading.level, escaped(heading.words));
}

std::string html(const Document::Text& text) {
  return "<p>" + inline_html(text) + "</p>";
}

std::string html(const Document::List& list) {
  std::string items;
  for (const auto& [label, text] : list.items)
    items += fmt::format("<li><b>{}:</b> {}</li>", escaped(label), inline_html(text));
  return "<ul>" + items + "</ul>";
}

std::string html(const Document::Table& table) {
  std::string rows = "<tr>";
  for (const auto& title : table.header) rows += "<th>" + escaped(title) + "</th>";
  for (const auto& row : table.rows) {
    rows += "</tr>\n<tr>";
    for (const auto& cell : row) rows += cell_html(cell);
  }
  return "<table>" + rows + "</tr></table>";
}

std::string html(const Document::Chart& chart) {
  double top = std::max(chart.limit.value_or(0), 0.01);
  for (const auto& run : chart.series->runs) top = std::max(top, run.seconds.value_or(0));
  // The plot spans x from 60 to 620, and y from 110 up to 10.
  const auto x = [&](Day day) {
    return 60 + 560 * (static_cast<double>((day - chart.days.first).count()) + 0.5) /
                    chart.days.length();
  };
  const auto y = [&](double seconds) { return 110 - 100 * seconds / top; };
  auto svg = fmt::format(
      R"(<svg role="img" aria-label="Run times; a triangle is a timeout" width="640" viewBox="0 0 640 130"><path d="M60 5V110H620" fill="none" stroke="gray"/>)"
      R"(<text x="60" y="125">{}</text><text x="620" y="125" text-anchor="end">{}</text><text x="55" y="112" text-anchor="end">0</text>)"
      R"(<text x="55" y="{:.1f}" text-anchor="end">{}</text>)",
      day_text(chart.days.first), day_text(chart.days.last), y(chart.limit.value_or(top)) + 4,
      seconds_text(chart.limit.value_or(top)));
  if (chart.limit)
    svg += fmt::format(R"(<path d="M60 {:.1f}H620" stroke="#d55e00" stroke-dasharray="5"/>)",
                       y(*chart.limit));
  for (const auto& run : chart.series->runs) {
    if (!run.seconds) continue;
    const auto marker = marker_of(run);
    svg += fmt::format(R"(<path d="M{:.1f} {:.1f}{}" fill="{}"><title>{}: {}, {}</title></path>)",
                       x(run.day()), y(*run.seconds), marker.path, marker.colour,
                       day_text(run.day()), name_of(run.status), seconds_text(*run.seconds));
  }
  return svg + "</svg>";
}

std::string html(const Document::Grid& grid) {
  std::string rows;
  for (const auto& row : grid.rows) {
    rows += "<tr><td>" + escaped(row.build) + "</td>";
    const auto strip = nights_strip(row);
    for (std::size_t i = 0; i < strip.size(); ++i) {
      rows += fmt::format(R"(<td class="{0}" title="{1}: {0} {2}">{3}</td>)",
                          name_of(row.nights[i].state), day_text(row.days.first + Days(i)),
                          escaped(night_note(row.nights[i])), strip[i]);
    }
    rows += "</tr>\n";
  }
  return "<table class=\"grid\">" + rows + "</table>";
}

}  // namespace

std::string to_html(const Document& document) {
  auto page = fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" "
      "content=\"width=device-width\">"
      "<title>{0}</title><style>{1}</style></head><body>\n<h1>{0}</h1>\n",
      escaped(document.title), style);
  for (const auto& block : document.blocks)
    page += std::visit([](const auto& part) { return html(part); }, block) + "\n";
  return page + "</body></html>\n";
}

}  // namespace overrun
