#pragma once

#include "base/files.hpp"
#include "base/text.hpp"

#include <functional>

namespace overrun::bench {

struct Cost {
  double seconds = 0;
  double megabytes = 0;
};

double best_seconds(int tries, const std::function<void()>& work);

/// The best of three runs of a program, each without the file `made`. Its output goes to `log`.
Cost cost_of(Names words, const Path& made, const Path& log);

}  // namespace overrun::bench
