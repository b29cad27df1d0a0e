#pragma once

#include "base/process.hpp"

namespace overrun {

/// What a test program is told.
struct ProgramCall {
  Names arguments;
  Environment environment;

  /// Removes these options, whether their value follows an `=` or is the next argument.
  void drop_options(const Names& options);
  /// Removes the arguments that begin in one of these ways.
  void drop_starting_with(const Names& starts);
  void unset(const Names& variables);
  void append(const Names& more) { arguments.insert(arguments.end(), more.begin(), more.end()); }

  /// Empty if the call does not set it.
  std::string variable(const std::string& name) const;
  /// The arguments as CTest prints them.
  std::string command() const;
};

}  // namespace overrun
