#include "base/text.hpp"

#include "base/input_limits.hpp"
#include "base/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace overrun {
namespace {

/// True for `0,160` and `1.234,5`; false for `1,234.5` and `1,234,567`.
bool has_decimal_comma(std::string_view number) {
  const auto last_comma = number.rfind(',');
  if (last_comma == std::string_view::npos) return false;
  const auto last_dot = number.rfind('.');
  if (last_dot != std::string_view::npos) return last_dot < last_comma;
  return number.find(',') == last_comma;
}

}  // namespace

bool all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

bool has(const Names& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

std::string_view trim(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = lower_letter(c);
  return result;
}

std::string upper(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
  }
  return result;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string unescape_entities(std::string text) {
  for (const auto& [entity, character] : {std::pair{"&lt;", "<"},
                                          {"&gt;", ">"},
                                          {"&quot;", "\""},
                                          {"&apos;", "'"},
                                          {"&#039;", "'"},
                                          {"&amp;", "&"}}) {
    text = replace_all(text, entity, character);
  }
  return text;
}

Names split(std::string_view text, std::string_view separators) {
  Names parts;
  while (!text.empty()) {
    const auto end = std::min(text.find_first_of(separators), text.size());
    if (end > 0) parts.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

std::string join(const Names& parts, std::string_view separator) {
  std::string result;
  for (const auto& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
  return result;
}

std::string_view take_line(std::string_view& text) {
  const auto end = std::min(text.find('\n'), text.size());
  auto line = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

bool glob_matches(std::string_view pattern, std::string_view text) {
  std::size_t in_pattern = 0;
  std::size_t in_text = 0;
  std::optional<std::size_t> last_star;
  std::size_t star_end = 0;  // where the text that the last star matches ends
  while (in_text < text.size()) {
    const bool has_pattern = in_pattern < pattern.size();
    if (has_pattern && pattern[in_pattern] == '*') {
      last_star = in_pattern++;
      star_end = in_text;
    } else if (has_pattern &&
               (pattern[in_pattern] == '?' || pattern[in_pattern] == text[in_text])) {
      ++in_pattern;
      ++in_text;
    } else if (last_star) {
      // Let the star take one more character, and try the rest again.
      ++star_end;
      in_text = star_end;
      in_pattern = *last_star + 1;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', in_pattern) == std::string_view::npos;
}

bool any_glob_matches(const Names& patterns, std::string_view text) {
  return std::ranges::any_of(patterns, [&](const auto& p) { return glob_matches(p, text); });
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t value = 0;
  const auto* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

std::optional<double> parse_seconds(std::string_view text) {
  text = trim(text);
  if (text.ends_with('s')) text = trim(text.substr(0, text.size() - 1));
  std::string plain(text);
  // Spaces, apostrophes and no-break spaces only ever group digits.
  std::erase_if(plain, [](char c) { return c == ' ' || c == '\'' || (c & 0x80) != 0; });
  if (has_decimal_comma(plain)) {
    std::erase(plain, '.');
    std::ranges::replace(plain, ',', '.');
  } else {
    std::erase(plain, ',');
  }
  if (plain.starts_with('+')) plain.erase(0, 1);
  double value = 0;
  const auto* end = plain.data() + plain.size();
  const auto [stop, error] = std::from_chars(plain.data(), end, value);
  const bool in_range = value >= 0 && value <= input_limits::seconds;  // false for NaN
  if (error != std::errc() || stop != end || !in_range) return std::nullopt;
  return value;
}

std::string without_controls(std::string_view text) {
  // As UTF-8 bytes: the C0 and C1 controls, and the marks that turn the direction of writing.
  static const Pattern control(R"([\x00-\x08\x0b-\x1f\x7f]|\xc2[\x80-\x9f]|\xd8\x9c)"
                               R"(|\xe2\x80[\x8e\x8f\xa8-\xae]|\xe2\x81[\xa6-\xa9])");
  std::string result(text);
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~'; };
  if (!std::ranges::all_of(text, is_plain)) RE2::GlobalReplace(&result, control, " ");
  return result;
}

std::string one_line(std::string_view text) {
  auto result = without_controls(trim(text));
  std::ranges::replace(result, '\n', ' ');
  std::ranges::replace(result, '\t', ' ');
  return result;
}

std::string shortened(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  while (bytes > 0 && continues_a_character(text[bytes])) --bytes;
  return std::string(text.substr(0, bytes)) + "...";
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string seconds_text(double seconds) {
  if (seconds >= 99.5) return fmt::format("{:.0f} s", seconds);
  if (seconds >= 1) return fmt::format("{:.3g} s", seconds);
  if (seconds > 0 && seconds < 0.01) return "<0.01 s";
  return fmt::format("{:.2g} s", seconds);
}

std::string digest(std::string_view bytes) {
  constexpr std::uint64_t fnv_offset_basis = 0xcbf29ce484222325;
  constexpr std::uint64_t fnv_prime = 0x100000001b3;
  std::uint64_t hash = fnv_offset_basis;
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * fnv_prime;
  return fmt::format("{:016x}-{}", hash, bytes.size());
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
    if (!line.empty()) line += ' ';
    line += word;
  }
  return text + std::string(prefix) + line + "\n";
}

std::string some_of(const Names& names, std::size_t most) {
  if (names.size() <= most) return join(names, ", ");
  return fmt::format("{} and {} more",
                     join({names.begin(), names.begin() + static_cast<std::ptrdiff_t>(most)}, ", "),
                     names.size() - most);
}

}  // namespace overrun
