#pragma once

#include "advice/advice.hpp"
#include "advice/build_table.hpp"

namespace overrun {

/// For a test that is one case: another test of the build that is its twin and passes in time.
using TwinFinder = std::function<std::optional<std::string>(const Advice&)>;

/// Advises one test in all its builds at once, as one build's advice can rest on another's cover.
std::vector<Advice> advise(const std::vector<Risk>& builds, const BuildTable& table,
                           const Policy& policy, const TwinFinder& find_twin);

}  // namespace overrun
