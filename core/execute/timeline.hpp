#pragma once

#include "base/text.hpp"
#include "execute/recording.hpp"

namespace overrun {

/// The calls of one process over time.
struct Timeline {
  struct Label {
    std::string name;
    trace_file::Kind kind{};
  };

  /// A call that never ended lasts to the end of the process.
  Timeline(const Recording& recording, std::string name);

  std::string title;
  std::int64_t started = 0;  // nanoseconds since 1970
  std::int64_t thinned_since = 0;
  std::vector<Label> labels;  // by `Event::entry`
  std::vector<trace_file::Event> events;
};

/// One for each process, with `title` and, among several, its number.
std::vector<Timeline> timelines_of(const std::vector<Recording>& recordings,
                                   const std::string& title);

}  // namespace overrun
