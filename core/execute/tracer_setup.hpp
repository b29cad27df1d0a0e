#pragma once

#include "base/process.hpp"

namespace overrun {

/// The variables that make a command load the tracer.
class TracerSetup {
 public:
  /// `compilers` are paths of nvcc, whose toolkit is searched for CUPTI before the usual places.
  /// Throws if the tracer is not installed.
  TracerSetup(const Names& command, const Path& directory, const Names& compilers = {});

  /// Adds them, for a run that records into `folder`.
  void add_to(Environment& environment, const Path& folder) const;

 private:
  Environment variables_;
};

}  // namespace overrun
