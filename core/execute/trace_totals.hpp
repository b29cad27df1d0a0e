#pragma once

#include <chrono>
#include <map>
#include "execute/trace.hpp"

namespace overrun {

/// Sums the files that the tracer wrote, one for each process.
class TraceTotals {
 public:
  /// Skips a file that is no trace. A kernel that never finished counts until `ended`.
  void add(const Path& path, std::chrono::system_clock::time_point ended);

  std::size_t processes() const { return processes_; }
  /// Unfinished kernels first, then by time.
  std::vector<TracedKernel> ranked() const;

 private:
  std::size_t processes_ = 0;
  std::map<std::string, TracedKernel> by_label_;
  TracedKernel outside_;
};

}  // namespace overrun
