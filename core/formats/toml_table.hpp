#pragma once

#include "base/text.hpp"

#include <map>
#include <memory>
#include <set>

namespace overrun {

/// A table of a TOML file. Every error names the file and the line.
class TomlTable {
 public:
  TomlTable(std::string_view text, const std::string& file_name);

  // Each leaves `value` alone if the key is absent.
  void read(std::string_view key, std::string& value);
  void read(std::string_view key, bool& value);
  void read(std::string_view key, Names& value);
  void read(std::string_view key, double& value, double least, double most);
  void read(std::string_view key, int& value, int least, int most);

  bool has(std::string_view key) const;
  Names keys() const;
  std::string required_text(std::string_view key);
  /// An empty table if the key is absent.
  TomlTable table(std::string_view key);
  std::vector<TomlTable> tables(std::string_view key);

  /// Refuses keys that were never asked for: a misspelt setting must not pass silently.
  void refuse_other_keys() const;
  [[noreturn]] void fail(std::string_view key, std::string_view problem) const;

 private:
  struct Node;
  explicit TomlTable(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  std::shared_ptr<const Node> node_;
  std::set<std::string, std::less<>> asked_;
};

}  // namespace overrun
