#include <fmt/format.h>
#include "report/document.hpp"
#include "report/failure_records.hpp"

namespace overrun {
namespace {

std::string markdown_escaped(std::string_view text) {
  const auto line = one_line(trim(text));
  std::string markdown;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    const bool inside_word = i > 0 && i + 1 < line.size() && is_word_char(line[i - 1]) &&
                             line[i - 1] != '_' && is_word_char(line[i + 1]) && line[i + 1] != '_';
    if (c == '<' || c == '>' || c == '&') {
      markdown += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
    } else if (c == '@') {
      markdown += "@&#8203;";  // or pasting would notify a stranger
    } else {
      const bool starts_emoji = c == ':' && i + 1 < line.size() && is_word_char(line[i + 1]) &&
                                (i == 0 || line[i - 1] == ' ');
      const bool makes_link =
          line.compare(i, 3, "://") == 0 || (c == '.' && markdown.ends_with("www"));
      if (starts_emoji || makes_link || contains("\\`*[]|~#!$", {&c, 1}) ||
          (c == '_' && !inside_word) || (i == 0 && contains("-+=", {&c, 1})))
        markdown += '\\';
      markdown += c;
    }
  }
  return markdown;
}

std::string inline_markdown(const Document::Text& text) {
  if (!is_web_address(text.url)) return markdown_escaped(text.words);
  std::string url;
  for (const char c : text.url) {
    const auto byte = static_cast<unsigned char>(c);
    url += byte <= ' ' || contains("()<>|\\\"`[]", {&c, 1}) ? fmt::format("%{:02X}", byte)
                                                            : std::string(1, c);
  }
  return fmt::format("[{}]({})", markdown_escaped(text.words), url);
}

std::string markdown(const Document::Heading& heading) {
  return std::string(static_cast<std::size_t>(heading.level), '#') + " " +
         markdown_escaped(heading.words) + "\n";
}

std::string markdown(const Document::Text& text) {
  return inline_markdown(text) + "\n";
}

std::string markdown(const Document::List& list) {
  std::string lines;
  for (const auto& [label, text] : list.items)
    lines += fmt::format("- **{}:** {}\n", markdown_escaped(label), inline_markdown(text));
  return lines;
}

std::string markdown(const Document::Table& table) {
  std::string lines;
  for (const auto& title : table.header) lines += "| " + markdown_escaped(title) + " ";
  lines += "|\n|" + join(Names(table.header.size(), "---"), "|") + "|\n";
  for (const auto& row : table.rows) {
    for (const auto& cell : row) lines += "| " + inline_markdown(cell) + " ";
    lines += "|\n";
  }
  return lines;
}

std::string markdown(const Document::Chart&) {
  return "";
}

std::string markdown(const Document::Grid& grid) {
  std::string lines = "| Build | Nights |\n|---|---|\n";
  for (const auto& row : grid.rows)
    lines += fmt::format("| {} | `{}` |\n", markdown_escaped(row.build), nights_strip(row));
  return lines;
}

}  // namespace

std::string to_markdown(const Document& document) {
  auto text = markdown(Document::Heading{1, document.title});
  for (const auto& block : document.blocks) {
    if (const auto part = std::visit([](const auto& held) { return markdown(held); }, block);
        !part.empty())
      text += "\n" + part;
  }
  return text;
}

}  // namespace overrun
