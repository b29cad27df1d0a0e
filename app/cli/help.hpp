#pragma once

#include "cli/options.hpp"

// The man page and the bash completion are made from these, by their indentation.
namespace overrun::cli {

/// The commands, by task.
std::string overview_help();
std::string command_help(const Command& command, const std::vector<Option>& options);

}  // namespace overrun::cli
