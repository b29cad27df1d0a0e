#include "patch/text_edit.hpp"

#include <algorithm>

namespace overrun {

std::size_t line_start(std::string_view text, std::size_t at) {
  const std::size_t first = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  return at == 0 ? first : std::max(text.rfind('\n', at - 1) + 1, first);
}

std::size_t line_end(std::string_view text, std::size_t at) {
  const auto end = text.find('\n', at);
  return end == std::string_view::npos ? text.size() : end + 1;
}

std::size_t start_of_comment_above(std::string_view text, std::size_t at) {
  auto start = line_start(text, at);
  while (start > line_start(text, 0)) {
    const auto above = line_start(text, start - 1);
    const auto line = trim(text.substr(above, start - above));
    if (!line.starts_with('#') || contains(line, "]]") || contains(line, "=]"))
      break;  // or it ends a bracket comment
    start = above;
  }
  return start;
}

void insert_lines(std::string& text, std::size_t at, std::string_view lines) {
  std::string added(lines);
  if (at > line_start(text, 0) && text[at - 1] != '\n') added.insert(0, "\n");
  text.insert(at, contains(text, "\r\n") ? replace_all(added, "\n", "\r\n") : added);
}

void insert_above(std::string& text, std::size_t at, std::string_view lines) {
  const auto start = line_start(text, at);
  const auto indent = text.substr(start, text.find_first_not_of(" \t", start) - start);
  std::string indented;
  while (!lines.empty()) {
    const auto line = take_line(lines);
    indented += (line.empty() ? "" : indent) + std::string(line) + "\n";
  }
  insert_lines(text, start, indented);
}

void append_block(std::string& text, std::string_view lines) {
  const bool needs_gap =
      !trim(text).empty() && !text.ends_with("\n\n") && !text.ends_with("\n\r\n");
  insert_lines(text, text.size(), (needs_gap ? "\n" : "") + std::string(lines));
}

std::string wrapped(std::string_view words, std::string_view prefix) {
  constexpr std::size_t columns = 78;
  std::string text;
  std::string line;
  for (const auto& word : split(one_line(words), " ")) {
    if (!line.empty() && prefix.size() + line.size() + word.size() >= columns) {
      text += std::string(prefix) + line + "\n";
      line.clear();
    }
    line += line.empty() ? word : " " + word;
  }
  return text + std::string(prefix) + line + "\n";
}

}  // namespace overrun
