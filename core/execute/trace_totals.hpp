#pragma once

#include "execute/trace.hpp"

namespace overrun {

/// Summed over the processes: unfinished kernels first, then by time.
std::vector<TracedKernel> traced_kernels(const std::vector<Recording>& recordings);

}  // namespace overrun
