#include "patch/ini/ini_file.hpp"
#include <set>

#include "base/error.hpp"
#include "base/input_limits.hpp"
#include "patch/text_edit.hpp"

#include <algorithm>

namespace overrun {
namespace {

std::optional<IniLine> read_line(std::string_view line, std::size_t offset) {
  const auto colon = std::min(line.find(':'), line.size());
  const auto words = split(line.substr(0, colon), " \t");
  if (words.size() >= 2 && words[0] == "use")
    return IniLine{.used_section = std::string(trim(line.substr(3, colon - 3)))};
  if (words.size() < 2 || words[0] != "opt-set-cmake-var" || colon == line.size())
    return std::nullopt;
  auto value = trim(line.substr(colon + 1));
  IniLine setting{.variable = words[1],
                  .forced = has(words, "FORCE"),
                  .cached = words.size() > 2,
                  .value_begin = offset + line.size() - value.size(),
                  .value_end = offset + line.size()};
  if (value.size() >= 2 && value.front() == '"' && value.back() == '"')
    value = value.substr(1, value.size() - 2);
  setting.value = value;
  return setting;
}

void expand_into(const IniFile& file, const IniSection& section, int depth,
                 std::vector<const IniLine*>& lines) {
  if (depth > input_limits::nesting)
    throw PastLimit("the section [{}] uses itself, or nests deeper than the limit of {} levels",
                    section.name, input_limits::nesting);
  for (const auto& line : section.lines) {
    if (lines.size() == input_limits::ini_lines)
      throw PastLimit("a section that uses [{}] grows past the limit of {} lines", section.name,
                      input_limits::ini_lines);
    lines.push_back(&line);
    if (const auto* used = line.used_section.empty() ? nullptr : file.find(line.used_section))
      expand_into(file, *used, depth + 1, lines);
  }
}

}  // namespace

IniFile::IniFile(std::string_view text) {
  for (auto rest = text.substr(line_start(text, 0)); !rest.empty();) {
    const auto line = trim(take_line(rest));
    if (line.empty() || line.starts_with('#') || line.starts_with(';')) continue;
    if (line.starts_with('[') && contains(line, "]")) {
      sections_.push_back({std::string(line.substr(1, line.find(']') - 1))});
      positions_.try_emplace(sections_.back().name, sections_.size() - 1);
    }
    if (sections_.empty()) continue;
    sections_.back().end = text.size() - rest.size();
    if (auto read = read_line(line, static_cast<std::size_t>(line.data() - text.data())))
      sections_.back().lines.push_back(std::move(*read));
  }
}

const IniSection* IniFile::find(std::string_view name) const {
  const auto found = positions_.find(name);
  return found == positions_.end() ? nullptr : &sections_[found->second];
}

std::vector<const IniLine*> IniFile::expand(const IniSection& section) const {
  std::vector<const IniLine*> lines;
  expand_into(*this, section, 0, lines);
  return lines;
}

Names IniFile::users_of(const IniSection& section) const {
  std::map<std::string_view, std::vector<std::string_view>> direct_users;
  for (const auto& other : sections_) {
    for (const auto& line : other.lines) {
      if (!line.used_section.empty()) direct_users[line.used_section].push_back(other.name);
    }
  }
  std::set<std::string_view> users;
  for (std::vector<std::string_view> open{section.name}; !open.empty();) {
    const auto& found = direct_users[open.back()];
    open.pop_back();
    std::ranges::copy_if(found, std::back_inserter(open),
                         [&](std::string_view user) { return users.insert(user).second; });
  }
  return {users.begin(), users.end()};
}

}  // namespace overrun
