#pragma once

#include "execute/recording.hpp"
#include "model/measured.hpp"

namespace overrun {

/// Divides the `seconds` of a case among what its busiest process did. Time in which the GPU runs a
/// kernel counts as the kernel's, whatever the host waits in. Empty without a recording.
std::optional<Breakdown> break_down(const std::vector<Recording>& recordings, double seconds);

/// The largest of: host code with allocation, copies, and kernels. Kernels are `launches` if most
/// of their time goes to many short ones.
LimitedBy find_bottleneck(const Breakdown& breakdown);

}  // namespace overrun
