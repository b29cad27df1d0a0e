#include "widgets/listing.hpp"

#include <fmt/core.h>
#include <algorithm>

namespace overrun::ui {
namespace {

Tone tone_of_log_line(std::string_view line) {
  constexpr std::size_t searched_bytes = 300;
  line = line.substr(0, searched_bytes);
  const auto has_any = [&](std::initializer_list<std::string_view> signs) {
    return std::ranges::any_of(signs, [&](std::string_view sign) { return contains(line, sign); });
  };
  if (has_any(
          {"FAILED", "Failure", "error:", "Error", "ERROR", "xception", "fault (", "Segmentation"}))
    return Tone::failure;
  if (has_any({"[       OK ]", "[  PASSED  ]", "[Passed]", "TEST PASSED"})) return Tone::good;
  if (has_any({"warning:", "Warning", "WARNING"})) return Tone::near_limit;
  return Tone::plain;
}

void add_file(const FileEdit& edit, std::string& text, std::vector<Listing::LineLook>& looks) {
  const auto diff = unified_diff({edit});
  std::string body;
  std::size_t added = 0;
  std::size_t removed = 0;
  std::size_t number = 0;
  looks.push_back({.ground = Tone::muted, .is_heading = true});
  auto rest = std::string_view(diff).substr(std::min(diff.find("\n@@"), diff.size() - 1) + 1);
  while (!rest.empty()) {
    auto line = take_line(rest);
    if (line.starts_with("@@")) {
      const auto start = line.substr(line.find('+') + 1);
      number = static_cast<std::size_t>(
          parse_integer(start.substr(0, start.find_first_of(", "))).value_or(1));
      if (body.empty()) continue;
      line = " …";
      looks.push_back({.tone = Tone::muted});
    } else if (line.starts_with('+')) {
      ++added;
      looks.push_back({.ground = Tone::good, .number = number++});
    } else if (line.starts_with('-')) {
      ++removed;
      looks.push_back({.ground = Tone::timeout});
    } else if (line.starts_with('\\')) {
      looks.push_back({.tone = Tone::muted});
    } else {
      looks.push_back({.number = number++});
    }
    body.append(line).append("\n");
  }
  text += fmt::format("{}  +{} −{}\n{}\n", one_line(edit.path), added, removed, body);
  looks.emplace_back();
}

}  // namespace

Listing::LineLook Listing::look_of(std::size_t line) const {
  if (diff_lines.empty())
    return {.tone = tone_of_log_line(text->lines(line, line)), .number = line + 1};
  return line < diff_lines.size() ? diff_lines[line] : LineLook{};
}

Listing diff_listing(const std::vector<FileEdit>& edits) {
  Listing listing;
  std::string text;
  for (const auto& edit : edits) {
    if (edit.before != edit.after) add_file(edit, text, listing.diff_lines);
  }
  if (!text.empty()) listing.text = std::make_shared<const OutputText>(std::move(text));
  return listing;
}

}  // namespace overrun::ui
