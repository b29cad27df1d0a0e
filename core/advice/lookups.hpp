#pragma once

#include "advice/advice.hpp"

namespace overrun {

/// The last runs of a series' test and build before its history, under each filter but this one.
using RunRecaller = std::function<OlderRuns(const Series&, const std::string& filter)>;

/// What advice for one test may need to know beyond that test's history.
struct Lookups {
  /// For a test that is one case: another test of the build that is its twin and passes in time.
  std::function<std::optional<std::string>(const Advice&)> find_twin;
  RunRecaller recall_runs;
};

}  // namespace overrun
