#pragma once

#include <variant>
#include "base/process.hpp"
#include "model/replay.hpp"

// What can go wrong in a runner. report/replay_text.cpp puts it into words.
namespace overrun::runner_fault {

/// In the words of the system that could not start it, or in its own.
struct ErrorMessage {
  std::string text;
};
/// The launcher started several tasks.
struct StartedTwice {};
struct LostRecords {};
struct Hung {
  int silent_seconds = 0;
  std::string variant;  // empty if it was in none
};
/// It succeeded, but not as a runner does.
struct NoRecords {
  bool had_launcher = false;
  std::string last_lines;
};
struct Died {
  ProcessEnd end;
  std::string variant;  // empty if it was in none
};
struct FailedCheck {
  Measurement measurement;
};

using Any =
    std::variant<ErrorMessage, StartedTwice, LostRecords, Hung, NoRecords, Died, FailedCheck>;

}  // namespace overrun::runner_fault
