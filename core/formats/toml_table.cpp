#include "formats/toml_table.hpp"

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/input_limits.hpp"

#include <toml++/toml.h>

namespace overrun {

struct TomlTable::Node {
  toml::table table;
  std::string file_name;
  toml::source_index line = 1;
  std::shared_ptr<const Node> parent;
  const toml::table* view = &table;  // a copy would lose the line numbers

  static TomlTable below(const std::shared_ptr<const Node>& parent, const toml::table* child) {
    auto node = std::make_shared<Node>();
    node->file_name = parent->file_name;
    node->parent = parent;
    if (child != nullptr) {
      node->view = child;
      node->line = child->source().begin.line;
    }
    return TomlTable(std::move(node));
  }
};

TomlTable::TomlTable(std::string_view text, const std::string& file_name) {
  const auto decoded = decode_file(std::string(text));
  std::string_view rest = decoded;
  // toml++ overflows the stack on a key of very many parts.
  for (int line = 1; !rest.empty(); ++line) {
    if (take_line(rest).size() > input_limits::policy_line_bytes) {
      throw PastLimit("{}:{}: the line is longer than the limit of {} bytes", file_name, line,
                      input_limits::policy_line_bytes);
    }
  }
  auto node = std::make_shared<Node>();
  node->file_name = file_name;
  try {
    node->table = toml::parse(decoded);
  } catch (const toml::parse_error& error) {
    throw Error("{}:{}: {}", file_name, error.source().begin.line, one_line(error.description()));
  }
  node_ = std::move(node);
}

void TomlTable::fail(std::string_view key, std::string_view problem) const {
  auto line = node_->line;
  if (const auto* value = node_->view->get(key)) line = value->source().begin.line;
  throw Error("{}:{}: '{}' {}", node_->file_name, line, one_line(key), problem);
}

bool TomlTable::has(std::string_view key) const {
  return node_->view->contains(key);
}

Names TomlTable::keys() const {
  Names keys;
  for (const auto& [key, value] : *node_->view) keys.emplace_back(key.str());
  return keys;
}

void TomlTable::read(std::string_view key, std::string& value) {
  asked_.emplace(key);
  if (!has(key)) return;
  const auto text = (*node_->view)[key].value_exact<std::string>();
  if (!text) fail(key, "must be text in quotes");
  value = *text;
}

void TomlTable::read(std::string_view key, bool& value) {
  asked_.emplace(key);
  if (!has(key)) return;
  const auto flag = (*node_->view)[key].value_exact<bool>();
  if (!flag) fail(key, "must be true or false");
  value = *flag;
}

void TomlTable::read(std::string_view key, Names& value) {
  asked_.emplace(key);
  if (!has(key)) return;
  const auto* array = (*node_->view)[key].as_array();
  if (array == nullptr || !(array->empty() || array->is_homogeneous(toml::node_type::string))) {
    fail(key, "must be a list of texts in quotes");
  }
  value.clear();
  for (const auto& item : *array) value.push_back(item.as_string()->get());
}

void TomlTable::read(std::string_view key, double& value, double least, double most) {
  asked_.emplace(key);
  if (!has(key)) return;
  const auto number = (*node_->view)[key].value<double>();
  if (!(number >= least && number <= most))
    fail(key, fmt::format("must be a number from {} to {}", least, most));
  value = *number;
}

void TomlTable::read(std::string_view key, int& value, int least, int most) {
  asked_.emplace(key);
  if (!has(key)) return;
  const auto number = (*node_->view)[key].value_exact<std::int64_t>();
  if (!(number >= least && number <= most))
    fail(key, fmt::format("must be a whole number from {} to {}", least, most));
  value = static_cast<int>(*number);
}

std::string TomlTable::required_text(std::string_view key) {
  if (!has(key)) fail(key, "is missing");
  std::string value;
  read(key, value);
  return value;
}

TomlTable TomlTable::table(std::string_view key) {
  asked_.emplace(key);
  const auto* child = (*node_->view)[key].as_table();
  if (has(key) && child == nullptr) fail(key, "must be a table");
  return Node::below(node_, child);
}

std::vector<TomlTable> TomlTable::tables(std::string_view key) {
  asked_.emplace(key);
  std::vector<TomlTable> tables;
  if (!has(key)) return tables;
  const auto* array = (*node_->view)[key].as_array();
  if (array == nullptr || !array->is_array_of_tables())
    fail(key, fmt::format("must be written as [[{}]]", key));
  for (const auto& item : *array) tables.push_back(Node::below(node_, item.as_table()));
  return tables;
}

void TomlTable::refuse_other_keys() const {
  for (const auto& key : keys()) {
    if (!asked_.contains(key))
      fail(key, "is not a known key; here they are " + join({asked_.begin(), asked_.end()}, ", "));
  }
}

}  // namespace overrun
