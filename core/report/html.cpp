#include <fmt/format.h>
#include <algorithm>
#include "base/embedded.hpp"
#include "report/document.hpp"
#include "report/failure_text.hpp"
#include "report/html_charts.hpp"

namespace overrun {
namespace {

std::string inline_html(const Document::Text& text) {
  if (!is_web_address(text.url)) return escaped_html(text.words);
  return fmt::format("<a href=\"{}\">{}</a>", escaped_html(text.url), escaped_html(text.words));
}

std::string cell_html(const Document::Text& cell) {
  constexpr std::size_t shortest_that_wraps = 20;
  if (cell.words.size() < shortest_that_wraps)
    return "<td class=\"short\">" + inline_html(cell) + "</td>";
  return "<td>" + inline_html(cell) + "</td>";
}

std::string html(const Document::Heading& heading) {
  return fmt::format("<h{0}>{1}</h{0}>", heading.level, escaped_html(heading.words));
}

std::string html(const Document::Text& text) {
  return "<p>" + inline_html(text) + "</p>";
}

std::string html(const Document::List& list) {
  std::string items;
  for (const auto& [label, text] : list.items)
    items += fmt::format("<dt>{}</dt><dd>{}</dd>", escaped_html(label), inline_html(text));
  return "<dl>" + items + "</dl>";
}

std::string html(const Document::Table& table) {
  std::string rows = "<tr>";
  for (const auto& title : table.header) rows += "<th>" + escaped_html(title) + "</th>";
  for (const auto& row : table.rows) {
    rows += "</tr>\n<tr>";
    const bool starts_with_state = has({"Level", "State"}, table.header.front());
    for (const auto& cell : row) {
      if (starts_with_state && &cell == &row.front()) {
        rows += fmt::format(R"(<td class="short"><span class="badge {0}">{0}</span></td>)",
                            escaped_html(cell.words));
      } else {
        rows += cell_html(cell);
      }
    }
  }
  return "<table>" + rows + "</tr></table>";
}

std::string html(const Document::Chart& chart) {
  return chart_html(chart);
}

std::string html(const Document::Bars& bars) {
  return bars_html(bars);
}

std::string html(const Document::Figures& row) {
  std::string tiles;
  for (const auto& [count, label, state] : row.figures)
    tiles += fmt::format(R"(<div class="{}"><b>{}</b>{}</div>)", count > 0 ? state : "", count,
                         escaped_html(label));
  return R"(<div class="figures">)" + tiles + "</div>";
}

std::string html(const Document::Grid& grid) {
  std::string rows;
  for (const auto& row : grid.rows) {
    rows += "<tr><td>" + escaped_html(row.build) + "</td>";
    const auto strip = nights_strip(row);
    for (std::size_t i = 0; i < strip.size(); ++i) {
      rows += fmt::format(R"(<td class="{0}" title="{1}: {0} {2}">{3}</td>)",
                          name_of(row.nights[i].state), day_text(row.days.first + Days(i)),
                          escaped_html(night_note(row.nights[i])), strip[i]);
    }
    rows += "</tr>\n";
  }
  return "<table class=\"grid\">" + rows + "</table>";
}

}  // namespace

std::string escaped_html(std::string_view text) {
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

std::string to_html(const Document& document) {
  auto page = fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" "
      "content=\"width=device-width\">"
      "<title>{0}</title><style>{1}</style></head><body>\n<h1>{0}</h1>\n",
      escaped_html(document.title), embedded_files().at("report.css"));
  // Each lower heading opens a card. Figures stand side by side only if no space parts them.
  constexpr int level_of_cards = 3;
  bool is_in_card = false;
  for (const auto& block : document.blocks) {
    if (const auto* heading = std::get_if<Document::Heading>(&block)) {
      if (is_in_card) page += "</section>\n";
      is_in_card = heading->level >= level_of_cards;
      if (is_in_card) page += "<section>";
    }
    page += std::visit([](const auto& part) { return html(part); }, block);
  }
  return page + (is_in_card ? "</section>" : "") + "\n</body></html>\n";
}

}  // namespace overrun
