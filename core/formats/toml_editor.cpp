#include "formats/toml_editor.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace overrun {

TomlEditor::TomlEditor(std::string text) : text_(std::move(text)) {
  if (!text_.empty() && !text_.ends_with('\n')) text_ += '\n';
  reparse();
}

std::vector<const toml::table*> TomlEditor::tables(std::string_view key) const {
  std::vector<const toml::table*> found;
  const auto* array = root_[key].as_array();
  if (array == nullptr || !array->is_array_of_tables()) return found;
  for (const auto& item : *array) found.push_back(item.as_table());
  return found;
}

void TomlEditor::append_table(std::string_view key, const Names& entries) {
  const auto existing = tables(key);
  // TOML does not let `[[key]]` continue an array that was written as `key = [{...}]`.
  if (!existing.empty() && existing.back()->is_inline()) {
    text_.insert(span_of(*existing.back()).end, ",\n  { " + join(entries, ", ") + " }");
  } else {
    text_ += fmt::format("\n[[{}]]\n{}\n", key, join(entries, "\n"));
  }
  reparse();
}

void TomlEditor::remove_table(const toml::table& table) {
  if (table.is_inline()) return;
  const auto header = offset_of(table.source().begin);
  std::vector<Span> parts{{header, text_.find("]]", header) + 2}};
  for (const auto& [key, value] : table) {
    const auto [begin, end] = span_of(value);
    if (!value.is_string() && text_.find('#', begin) < end) return;
    parts.push_back({offset_of(key.source().begin), end});
  }
  const auto before = std::string_view(text_).substr(0, header);
  const bool follows_blank_line = before == "\n" || before.ends_with("\n\n");
  // From the last to the first, so that no removal shifts a part that is still to go.
  std::ranges::sort(parts, std::greater(), &Span::begin);
  for (const auto& part : parts) erase(part);
  // The blank line before it goes too, unless it now sets off something else.
  if (follows_blank_line && (header == text_.size() || text_[header] == '\n'))
    text_.erase(header - 1, 1);
  reparse();
}

void TomlEditor::remove_array_item(const toml::node& item) {
  auto span = span_of(item);
  // Only white space and comments can stand between an item and its comma or the closing bracket.
  auto next = text_.find_first_of(",]#", span.end);
  while (text_[next] == '#') next = text_.find_first_of(",]#", text_.find('\n', next));
  if (text_[next] == ',') {
    erase({next, text_.find_first_not_of(' ', next + 1)});
  } else if (const auto before = text_.find_last_not_of(' ', span.begin - 1);
             text_[before] == ',') {
    span.begin = before;
  }
  erase(span);
  reparse();
}

void TomlEditor::replace_value(const toml::node& value, std::string_view new_value) {
  const auto [begin, end] = span_of(value);
  text_.replace(begin, end - begin, new_value);
  reparse();
}

/// toml++ counts lines and characters, both from 1.
std::size_t TomlEditor::offset_of(const toml::source_position& position) const {
  std::size_t offset = 0;
  for (toml::source_index line = 1; line < position.line; ++line)
    offset = text_.find('\n', offset) + 1;
  for (toml::source_index column = 1; column < position.column; ++column) {
    ++offset;
    while (offset < text_.size() && continues_a_character(text_[offset])) ++offset;
  }
  return offset;
}

TomlEditor::Span TomlEditor::span_of(const toml::node& node) const {
  return {offset_of(node.source().begin), offset_of(node.source().end)};
}

void TomlEditor::erase(Span span) {
  text_.erase(span.begin, span.end - span.begin);
  const auto line_begin = std::string_view(text_).substr(0, span.begin).rfind('\n') + 1;
  const auto first_mark = text_.find_first_not_of(" \t", line_begin);
  if (text_[first_mark] == '\n') text_.erase(line_begin, first_mark + 1 - line_begin);
}

void TomlEditor::reparse() {
  root_ = toml::parse(text_);
}

std::string toml_string(std::string_view text) {
  const toml::value<std::string> value{std::string(text)};
  std::ostringstream printed;
  printed << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
  return printed.str();
}

}  // namespace overrun
