#pragma once

#include <chrono>
#include "base/descendants.hpp"

namespace overrun {

struct LocalCommand {
  Names words;
  Environment environment;
  Path directory;
};

struct LocalResult {
  ProcessEnd end;
  std::string output;
  double seconds = 0;                           // without any wait in a launcher's queue
  std::chrono::system_clock::time_point ended;  // or when it was told to
  bool is_out_of_time = false;
};

/// Runs the commands of a build folder, here or behind a launcher.
struct LocalRunner {
  /// What a run leaves behind is ended with it, unless `survivors` is to do that later. Throws
  /// Cancelled, or an Error if the command cannot start.
  LocalResult run(const LocalCommand& command, double budget_seconds,
                  const Descendants* survivors = nullptr) const;

  Names launcher;
  std::function<bool()> cancelled = [] { return false; };
  /// Called a few times a second while a command runs.
  std::function<void()> tick = [] {};
};

}  // namespace overrun
