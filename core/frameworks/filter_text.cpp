#include "frameworks/filter_text.hpp"

#include "base/input_limits.hpp"

#include <algorithm>
#include <map>

namespace overrun {
namespace {

/// A name of the project's own is unlikely to hold this.
constexpr std::string_view namesake_mark = " (same name) #";

void number_if_seen(std::string& name, std::map<std::string, int>& counts) {
  if (const int number = ++counts[name]; number > 1)
    name += std::string(namesake_mark) + std::to_string(number);
}

}  // namespace

std::string with_wildcards(std::string_view name, std::string_view kept) {
  std::string pattern(name);
  std::ranges::replace_if(
      pattern, [&](char c) { return !is_word_char(c) && kept.find(c) == std::string_view::npos; },
      '?');
  return pattern;
}

bool is_case_name(std::string_view name) {
  return !name.empty() && name.size() <= input_limits::name_bytes;
}

bool is_safe_in_lists(std::string_view name) {
  return !name.empty() && name == trim(name) && name == one_line(name) &&
         name.find_first_of(";\"\\") == std::string_view::npos &&
         std::ranges::count(name, '[') == std::ranges::count(name, ']');
}

void number_namesakes(std::vector<CaseResult>& cases) {
  std::map<std::string, int> counts;
  for (auto& result : cases) number_if_seen(result.name, counts);
}

void number_namesakes(Names& names) {
  std::map<std::string, int> counts;
  for (auto& name : names) number_if_seen(name, counts);
}

std::string_view without_namesake_number(std::string_view name) {
  return name.substr(0, name.find(namesake_mark));
}

Names command_words(std::string_view command) {
  Names words;
  while (!(command = trim(command)).empty()) {
    const bool is_quoted = command.starts_with('"');
    if (is_quoted) command.remove_prefix(1);
    const auto end = std::min(command.find(is_quoted ? '"' : ' '), command.size());
    words.emplace_back(command.substr(0, end));
    command.remove_prefix(std::min(end + 1, command.size()));
  }
  return words;
}

}  // namespace overrun
