#pragma once

#include "base/files.hpp"
#include "base/progress.hpp"
#include "base/text.hpp"

namespace overrun {

struct TraceRequest {
  Names command;
  std::string case_name;
  Names launcher;
  bool blocking = false;
  bool sanitize = false;
  std::optional<double> budget_seconds;
};

/// Summed over the program's processes.
struct TracedKernel {
  std::string name;
  std::string label;      // as Kokkos gave it
  std::string_view kind;  // kernel, kokkos (its own), copy or outside
  std::int64_t calls = 0;
  double seconds = 0;
  double bytes = 0;
  bool finished = true;
};

struct Trace {
  std::vector<TracedKernel> kernels;  // unfinished ones first, then by time
  Names notes;
  Names failures;
};

/// Runs the command with `tracer` loaded, which writes into the empty `folder`. Cancelling ends the
/// program, and still gives its trace.
Trace trace(const TraceRequest& request, const Path& tracer, const Path& folder,
            const Observer& observer, const std::function<void(std::string_view)>& output);

/// A label demangled, and without namespaces and template arguments.
std::string short_label(std::string_view label);

}  // namespace overrun
