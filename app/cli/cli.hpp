#pragma once

#include <functional>
#include <iosfwd>
#include <string>
#include <vector>
#include "report/text_table.hpp"

namespace overrun::cli {

inline constexpr int exit_success = 0;
inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;
inline constexpr int exit_finding = 3;  // under --fail-on

struct Terminal {
  std::ostream& out;  // data
  std::ostream& err;  // progress and errors
  bool shows_progress = false;
  std::function<bool()> interrupted = [] { return false; };
  Screen screen;
  /// For tables, where `out` would take their colours out. Their cells hold no control characters.
  std::ostream* tables = nullptr;
};

/// Runs a command line, without the program's name, and returns the exit code.
int run(const std::vector<std::string>& arguments, const Terminal& terminal);

}  // namespace overrun::cli
