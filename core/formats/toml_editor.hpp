#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>
#include <vector>

// For the files of this folder only.
namespace overrun {

/// Changes a TOML text at the places where toml++ found its parts. Printing the parsed tables would
/// be simpler, but would lose the user's comments and layout.
class TomlEditor {
 public:
  /// The text must be valid TOML in UTF-8, with `\n` for line ends.
  explicit TomlEditor(std::string text);

  const std::string& text() const { return text_; }
  /// The tables of a top-level array of tables. Every change makes them invalid.
  std::vector<const toml::table*> tables(std::string_view key) const;

  /// Adds a table to that array. Each entry is a `key = value`.
  void append_table(std::string_view key, const std::vector<std::string>& entries);
  /// Removes a `[[table]]`, but not the comments around its entries. It stays if it is inline, or
  /// has a comment inside a value.
  void remove_table(const toml::table& table);
  void remove_array_item(const toml::node& item);
  void replace_value(const toml::node& value, std::string_view new_value);

 private:
  struct Span {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  std::size_t offset_of(const toml::source_position& position) const;
  Span span_of(const toml::node& node) const;
  /// Also removes the line, if that leaves it blank.
  void erase(Span span);
  void reparse();

  std::string text_;
  toml::table root_;
};

/// The text in double quotes, with TOML's escapes.
std::string toml_string(std::string_view text);

}  // namespace overrun
