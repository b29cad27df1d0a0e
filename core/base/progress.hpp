#pragma once

#include "base/error.hpp"

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

namespace overrun {

struct Progress {
  std::string phase;
  std::size_t done = 0;
  std::size_t total = 0;
  std::optional<double> seconds_left;
};

/// How long work reports to its caller. The hooks run on a working thread, one at a time.
struct Observer {
  std::function<void(const Progress&)> progress = [](const Progress&) {};
  /// New results are in the cache.
  std::function<void()> stored = [] {};
  std::function<bool()> cancelled = [] { return false; };

  void throw_if_cancelled() const {
    if (cancelled()) throw Cancelled();
  }
};

}  // namespace overrun
