#pragma once

#include "cli/command.hpp"

namespace overrun::cli {

/// How an option's value is read.
struct ValueReader {
  std::function<void(const std::string&)> store;
  /// What is wrong with a value, as it continues "--flag ...". Empty for a good one.
  std::function<std::string(const std::string&)> problem = [](const std::string&) { return ""; };
};

struct Option {
  std::string flag;
  std::string value_name;  // empty for a switch
  std::string help;
  ValueReader value;
};

/// Every option of every command. They store their values in `arguments`.
std::vector<Option> options_of(Arguments& arguments);

/// The options that a command takes besides the global ones.
Names own_flags(const Command& command);
Names global_flags();

}  // namespace overrun::cli
