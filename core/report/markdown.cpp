#include <fmt/format.h>
#include "report/document.hpp"
#include "report/failure_text.hpp"

namespace overrun {
namespace {

bool is_letter_or_digit(char c) {
  return is_letter(c) || is_digit(c);
}

/// Whether GitHub or GitLab would give the character between these texts a meaning.
bool needs_backslash(std::string_view before, char c, std::string_view after) {
  if (contains("\\`*[]|~#!$", {&c, 1})) return true;
  if (contains("-+=", {&c, 1})) return before.empty();
  if (c == '.') return before.ends_with("www");  // a link
  if (c == '_') {
    const bool inside_word = !before.empty() && is_letter_or_digit(before.back()) &&
                             !after.empty() && is_letter_or_digit(after.front());
    return !inside_word;
  }
  if (c != ':') return false;
  const bool starts_emoji =
      (before.empty() || before.ends_with(' ')) && !after.empty() && is_word_char(after.front());
  return starts_emoji || after.starts_with("//");
}

std::string markdown_escaped(std::string_view text) {
  const auto whole_line = one_line(trim(text));
  const std::string_view line = whole_line;
  std::string markdown;
  for (std::size_t i = 0; i < line.size(); ++i) {
    switch (line[i]) {
      case '<': markdown += "&lt;"; break;
      case '>': markdown += "&gt;"; break;
      case '&': markdown += "&amp;"; break;
      case '@': markdown += "@&#8203;"; break;  // or pasting would notify a stranger
      default:
        if (needs_backslash(line.substr(0, i), line[i], line.substr(i + 1))) markdown += '\\';
        markdown += line[i];
    }
  }
  return markdown;
}

std::string inline_markdown(const Document::Text& text) {
  if (!is_web_address(text.url)) return markdown_escaped(text.words);
  std::string url;
  for (const char c : text.url) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte <= ' ' || contains("()<>|\\\"`[]", {&c, 1})) {
      url += fmt::format("%{:02X}", byte);
    } else {
      url += c;
    }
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

std::string markdown(const Document::Figures& row) {
  return markdown(Document::Text{row.sentence});
}

std::string markdown(const Document::Bars&) {
  return "";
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
