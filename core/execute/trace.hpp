#pragma once

#include "base/files.hpp"
#include "base/process.hpp"
#include "base/progress.hpp"
#include "base/text.hpp"
#include "execute/timeline.hpp"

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
  enum class Kind {
    kernel,
    kokkos,  // a kernel of Kokkos's own
    copy,
    allocation,  // these two are calls to the CUDA driver outside any kernel or copy of Kokkos
    wait,
    region,   // with all that it holds, so it is no part of the sum
    outside,  // the time outside all of those; it has no name
  };

  std::string name;
  std::string label;  // as Kokkos gave it
  Kind kind = Kind::outside;
  std::int64_t calls = 0;
  double seconds = 0;
  double gpu_seconds = 0;  // the GPU's own time, from CUPTI
  double bytes = 0;
  bool finished = true;
};

struct Trace {
  std::vector<TracedKernel> kernels;  // unfinished ones first, then by time
  std::size_t processes = 0;          // that loaded the tracer
  std::vector<Timeline> timelines;
  ProcessEnd end;
  std::optional<std::string> unknown_case;  // set if the program ran no case
};

/// Runs the command with the tracer loaded, which writes into a temporary folder in `data_folder`.
/// A cluster's nodes share that folder, but not /tmp.
/// Cancelling ends the program, and still gives its trace.
Trace trace(const TraceRequest& request, const Path& data_folder, const Observer& observer,
            const std::function<void(std::string_view)>& output);

/// Appends a line of a program's output. Once that is very long, its earlier half is dropped.
void keep_output_line(std::string& output, std::string_view line);

}  // namespace overrun
