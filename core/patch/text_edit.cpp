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

bool has_crlf(std::string_view text) {
  return text.substr(0, line_end(text, 0)).ends_with("\r\n");
}

void insert_lines(std::string& text, std::size_t at, std::string_view lines) {
  std::string added(lines);
  if (at > line_start(text, 0) && text[at - 1] != '\n') added.insert(0, "\n");
  text.insert(at, has_crlf(text) ? replace_all(added, "\n", "\r\n") : added);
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

void erase_lines(std::string& text, std::size_t begin, std::size_t end) {
  begin = line_start(text, begin);
  end = line_end(text, end);
  const auto is_blank = [&](std::size_t from, std::size_t to) {
    return trim(std::string_view(text).substr(from, to - from)).empty();
  };
  if (is_blank(end, line_end(text, end))) {
    const auto above = begin > line_start(text, 0) ? line_start(text, begin - 1) : begin;
    if (above == begin) end = line_end(text, end);
    if (is_blank(above, begin)) begin = above;
  }
  text.erase(begin, end - begin);
}

void append_block(std::string& text, std::string_view lines) {
  const bool needs_gap =
      !trim(text).empty() && !text.ends_with("\n\n") && !text.ends_with("\n\r\n");
  insert_lines(text, text.size(), (needs_gap ? "\n" : "") + std::string(lines));
}

}  // namespace overrun
