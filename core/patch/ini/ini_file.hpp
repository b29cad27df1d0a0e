#pragma once

#include <map>
#include "base/text.hpp"

namespace overrun {

inline constexpr std::string_view config_specs_file =
    "packages/framework/ini-files/config-specs.ini";

/// A line `opt-set-cmake-var NAME [TYPE] [FORCE] : value`, or `use SECTION`.
struct IniLine {
  std::string used_section;
  std::string variable;
  std::string value;  // without quotes
  bool forced = false;
  bool cached = false;  // with neither a type nor FORCE the line is dropped from the -D options
  std::size_t value_begin = 0;
  std::size_t value_end = 0;
};

struct IniSection {
  std::string name;
  std::vector<IniLine> lines;
  std::size_t end = 0;  // just past its last line that is no comment
};

/// Trilinos's config-specs.ini.
class IniFile {
 public:
  explicit IniFile(std::string_view text);

  const std::vector<IniSection>& sections() const { return sections_; }
  const IniSection* find(std::string_view name) const;
  /// The section's lines in order, each `use` followed by the lines that it pulls in.
  std::vector<const IniLine*> expand(const IniSection& section) const;
  /// The sections that use this one, also by way of others, by name.
  Names users_of(const IniSection& section) const;

 private:
  std::vector<IniSection> sections_;
  std::map<std::string, std::size_t, std::less<>> positions_;
};

}  // namespace overrun
