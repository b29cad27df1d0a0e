#pragma once

#include <optional>
#include <string>
#include <vector>
#include "base/time.hpp"

namespace overrun {

/// The lines of a log that share a label, as the program printed them.
struct LogStream {
  std::string label;
  std::string text;
  std::optional<Instant> started;
};

/// Takes off whatever stands before the lines of a log, and parts them by their labels. The prefix
/// is learnt from the lines that ctest or a test framework is known to print.
std::vector<LogStream> split_log(std::string text);

}  // namespace overrun
