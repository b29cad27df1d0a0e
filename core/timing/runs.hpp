#pragma once

#include <algorithm>
#include <span>
#include "model/history.hpp"

namespace overrun {

using Samples = std::vector<const Sample*>;
using SampleSpan = std::span<const Sample* const>;

template <typename Keep>
Samples those(SampleSpan runs, Keep keep) {
  Samples kept;
  std::ranges::copy_if(runs, std::back_inserter(kept),
                       [&](const Sample* run) { return keep(*run); });
  return kept;
}

inline Samples timed(SampleSpan runs) {
  return those(runs, [](const Sample& run) { return run.timed(); });
}

inline bool is_bad(const Sample& run) {
  return run.status >= Status::failed;
}

/// The gtest filter that a run had: empty text for none, nothing if its output does not tell.
std::optional<std::string> filter_of(const Sample& run);

int count_nights(SampleSpan runs);
double log_seconds(const Sample& run);
double median_machine(SampleSpan runs);

/// The run with this key, or null.
const Sample* find_run(const TestHistory& test, const RunKey& key);

}  // namespace overrun
