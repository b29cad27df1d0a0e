#pragma once

#include "base/text.hpp"

namespace overrun {

struct CmakeArgument {
  std::string value;  // as written, without quotes or brackets
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct CmakeCommand {
  std::string name;  // in lower case
  std::vector<CmakeArgument> arguments;
  std::size_t comment_begin = 0;  // of the `#` lines directly above it, else of its own line
  std::size_t begin = 0;
  std::size_t end = 0;
  /// Where the outermost `if`, loop, function or macro around it begins.
  std::optional<std::size_t> block_begin;

  std::string_view argument(std::size_t index) const {
    return index < arguments.size() ? std::string_view(arguments[index].value) : std::string_view();
  }
};

/// Throws an Error that names `file_name` and the line if the script is malformed. What comes
/// before `start` is passed over, and must be whole commands.
std::vector<CmakeCommand> parse_cmake(std::string_view text, const std::string& file_name,
                                      std::size_t start = 0);

/// An argument that CMake takes literally, whatever the text holds.
std::string cmake_literal(std::string_view text);

}  // namespace overrun
