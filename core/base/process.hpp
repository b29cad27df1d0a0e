#pragma once

#include <map>
#include "base/files.hpp"
#include "base/progress.hpp"
#include "base/text.hpp"

namespace overrun {

/// Changes to the variables that a program inherits. An empty optional removes one.
using Environment = std::map<std::string, std::optional<std::string>>;

struct ProcessRequest {
  Names words;  // the program, looked up in PATH, and its arguments; no shell reads them
  Environment environment;
  /// Gets each line of stdout and stderr.
  std::function<void(std::string_view)> line = [](std::string_view) {};
  /// Asked ten times a second. Once it says yes, the process and its children are ended.
  std::function<bool()> must_stop = [] { return false; };
  Path directory;  // empty for ours
  /// If it is set, it gets stdout as it comes, and `line` gets only stderr.
  std::function<void(std::string_view)> data;
  /// What the program leaves running, such as a server, outlives it.
  bool leaves_children = false;
};

struct ProcessEnd {
  int code = 0;
  int signal = 0;
  bool stopped = false;           // by `must_stop`
  bool left_output_open = false;  // in a process that it left running
  std::string last_lines;         // of its output

  bool succeeded() const { return code == 0 && signal == 0 && !stopped; }
  /// Continues "The program ...".
  std::string text() const;
};

/// Throws if the program cannot be started.
ProcessEnd run_process(const ProcessRequest& request);

/// Splits at spaces outside quotes. Nothing is expanded. Throws UsageError on an open quote.
Names split_command(std::string_view line);
/// Quoted if a shell would not take it as it is.
std::string shell_word(const std::string& text);
/// `words` behind a launcher. ssh hands its arguments to a shell, so for it they are quoted.
Names launched(const Names& launcher, const Names& words);
/// `words` behind an `env` that makes these changes, as a launcher need not pass variables on.
Names with_environment(const Environment& environment, const Names& words);
std::optional<std::string> find_program(const std::string& name);

}  // namespace overrun
