#include "patch/ini/build_section.hpp"

#include "patch/ini/workflows.hpp"
#include "patch/style.hpp"

#include <algorithm>

namespace overrun {
namespace {

constexpr std::size_t most_sections_listed = 5;

/// Shared lists are named in capitals.
bool is_configuration(const IniSection& section) {
  return section.name != upper(section.name);
}

/// Null unless the build's name wraps that of just one section.
const IniSection* section_in_name(const std::string& build, const IniFile& file) {
  const auto name = "-" + build + "-";
  const auto is_boundary = [&](std::size_t i) {
    return i >= name.size() || !(is_letter(name[i]) || is_digit(name[i]));
  };
  std::vector<const IniSection*> fitting;
  for (const auto& section : file.sections()) {
    const auto at = name.find(section.name);
    if (at == std::string::npos || at == 0 || !is_configuration(section)) continue;
    if (is_boundary(at - 1) && is_boundary(at + section.name.size())) fitting.push_back(&section);
  }
  std::ranges::sort(fitting, std::greater(),
                    [](const IniSection* section) { return section->name.size(); });
  const auto is_part = [&](const IniSection* section) {
    return contains(fitting.front()->name, section->name);
  };
  // A short name, such as [debug], is a fragment of a configuration and not one itself.
  constexpr std::size_t most_times_shorter = 3;
  if (fitting.empty() || !std::ranges::all_of(fitting, is_part) ||
      fitting.front()->name.size() * most_times_shorter < build.size())
    return nullptr;
  return fitting.front();
}

/// The words of a name, with only the first number of each version, and without those behind `no`.
std::set<std::string> affirmed_words(const std::string& name) {
  std::set<std::string> words;
  bool is_denied = false;
  for (const auto& word : split(replace_all(lower(name), "address-sanitizer", "asan"), "-_")) {
    if (!is_denied) words.insert(word.substr(0, word.find('.')));
    is_denied = word == "no";
  }
  return words;
}

/// Those that share the most words with the build's name. One for CUDA fits only a build for CUDA.
Names likely_sections(const std::string& build, const IniFile& file) {
  const auto own = affirmed_words(build);
  std::vector<std::pair<std::ptrdiff_t, std::string>> ranked;
  for (const auto& section : file.sections()) {
    const auto theirs = affirmed_words(section.name);
    if (!is_configuration(section) || own.contains("cuda") != theirs.contains("cuda")) continue;
    const auto shared =
        std::ranges::count_if(theirs, [&](const auto& word) { return own.contains(word); });
    if (shared > 0) ranked.emplace_back(shared, section.name);
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.first; });
  Names names;
  for (const auto& [shared, name] : ranked) {
    if (names.size() < most_sections_listed) names.push_back(name);
  }
  return names;
}

}  // namespace

const IniSection& section_of(const BuildInfo& build, const IniFile& file,
                             const Checkout& checkout) {
  const auto& name = build.rule.match;
  if (!build.rule.ini_section.empty()) {
    if (const auto* section = file.find(build.rule.ini_section)) return *section;
    throw InDoubt("the policy names the section [{}], which {} does not have",
                  build.rule.ini_section, config_specs_file);
  }
  if (const auto* section = file.find(build.stated_ini_section);
      section != nullptr && !section->name.empty())
    return *section;
  if (const auto* section = section_in_name(name, file)) return *section;
  auto likely = sections_in_workflows(name, checkout);
  std::erase_if(likely, [&](const std::string& section) { return file.find(section) == nullptr; });
  if (likely.size() == 1) return *file.find(likely.front());

  if (likely.empty()) likely = likely_sections(name, file);
  const auto list =
      likely.empty() ? "" : fmt::format(" The likeliest are [{}].", join(likely, "], ["));
  throw InDoubt(
      "neither its name, an uploaded genconfig_build_name.txt nor a workflow gives its section of "
      "{}.{} Give it once with --ini-section, or in the policy: [[build]] match = \"{}\", "
      "ini_section = \"...\"",
      config_specs_file, list, name);
}

}  // namespace overrun
