#pragma once

#include "cache/cache.hpp"
#include "model/replay.hpp"

namespace overrun {

void store_measurements(Cache& cache, const std::vector<Measurement>& measurements);
/// Oldest first.
std::vector<Measurement> list_measurements(Cache& cache);

}  // namespace overrun
