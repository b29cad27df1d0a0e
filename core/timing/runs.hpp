#pragma once

#include <algorithm>
#include <span>
#include "model/history.hpp"

namespace overrun {

using RunList = std::vector<const StoredRun*>;
using RunSpan = std::span<const StoredRun* const>;

template <typename Keep>
RunList filter_runs(RunSpan runs, Keep keep) {
  RunList kept;
  std::ranges::copy_if(runs, std::back_inserter(kept),
                       [&](const StoredRun* run) { return keep(*run); });
  return kept;
}

inline RunList timed(RunSpan runs) {
  return filter_runs(runs, [](const StoredRun& run) { return run.timed(); });
}

RunList without(RunSpan runs, RunSpan excluded);

inline bool is_bad(const StoredRun& run) {
  return run.status >= Status::failed;
}

/// The filter that a run had: empty text for none, nothing if its output does not tell.
std::optional<std::string> filter_of(const StoredRun& run);

int count_nights(RunSpan runs);
double log_seconds(const StoredRun& run);
double median_seconds(RunSpan runs);
double median_machine(RunSpan runs);
/// Timed runs without the passes that were so quick that they cannot have done the test's work.
/// Those at the end stay unless the test timed out before, as it may have changed.
RunList without_odd_passes(RunSpan runs);

/// The run with this key, or null.
const StoredRun* find_run(const TestHistory& test, const RunKey& key);

}  // namespace overrun
