#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace overrun {

using Names = std::vector<std::string>;

inline bool contains(std::string_view text, std::string_view part) {
  // In a long text, memmem skips ahead where find stops at each first letter.
  constexpr std::size_t long_text = 256;
  if (text.size() > long_text)
    return memmem(text.data(), text.size(), part.data(), part.size()) != nullptr;
  return text.find(part) != std::string_view::npos;
}
inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
inline bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
inline char lower_letter(char c) {
  if (c >= 'A' && c <= 'Z') return static_cast<char>(c - 'A' + 'a');
  return c;
}
/// Whether the byte is a second or later one of a UTF-8 character.
inline bool continues_a_character(char c) {
  return (static_cast<unsigned char>(c) & 0xC0) == 0x80;
}
inline bool is_word_char(char c) {
  return is_digit(c) || is_letter(c) || c == '_';
}

bool all_digits(std::string_view text);
bool has(const Names& names, std::string_view name);
std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
std::string upper(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
/// Those of XML, such as `&lt;`.
std::string unescape_entities(std::string text);

/// Splits at any of `separators` and drops empty parts.
Names split(std::string_view text, std::string_view separators);
std::string join(const Names& parts, std::string_view separator);

/// Removes the first line from `text` and returns it without its line end.
std::string_view take_line(std::string_view& text);

/// Matches the whole text. `*` is any run of characters, `?` is one; there are no escapes.
bool glob_matches(std::string_view pattern, std::string_view text);
bool any_glob_matches(const Names& patterns, std::string_view text);

std::optional<std::int64_t> parse_integer(std::string_view text);
/// Seconds as tools write them: `1e-05`, `0.`, `1,234.5`, `0,160`, `0.04s`. Empty if unknown.
std::optional<double> parse_seconds(std::string_view text);

/// Outside text for a terminal: control and direction characters become spaces. Line feeds and
/// tabs stay.
std::string without_controls(std::string_view text);
/// Outside text for a message or a comment: line feeds and tabs become spaces too.
std::string one_line(std::string_view text);
/// At most `bytes` of the text, cut between characters and marked with "...".
std::string shortened(std::string_view text, std::size_t bytes);

/// "1 run", "3 runs".
std::string counted(std::size_t count, std::string_view noun);
/// "612 s", "4.2 s".
std::string seconds_text(double seconds);

/// A stable digest (FNV-1a and the length) for recognising content. Not for security.
std::string digest(std::string_view bytes);

/// Words wrapped into lines of about 78 columns, each behind `prefix`. Line breaks in the words
/// become spaces, so outside text cannot end a comment.
std::string wrapped(std::string_view words, std::string_view prefix);

/// `a, b and 3 more`.
std::string some_of(const Names& names, std::size_t most);

}  // namespace overrun
