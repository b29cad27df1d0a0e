#include "formats/hints_file.hpp"
#include <re2/re2.h>
#include "formats/toml_table.hpp"

namespace overrun {

std::vector<Hint> read_hints(std::string_view text, const std::string& file_name) {
  TomlTable file(text, file_name);
  std::vector<Hint> hints;
  for (auto& table : file.tables("hint")) {
    Hint hint{table.required_text("match"), table.required_text("means")};
    table.read("next", hint.next);
    table.refuse_other_keys();
    if (const RE2 pattern(hint.match, RE2::Quiet); !pattern.ok())
      table.fail("match", "is not a regular expression: " + pattern.error());
    hints.push_back(std::move(hint));
  }
  file.refuse_other_keys();
  return hints;
}

}  // namespace overrun
