#pragma once

#include "advice/advice.hpp"
#include "advice/build_table.hpp"
#include "advice/lookups.hpp"

namespace overrun {

/// Advises one test in all its builds at once, as one build's advice can rest on another's cover.
std::vector<Advice> advise(const std::vector<Risk>& builds, const BuildTable& table,
                           const Policy& policy, const Lookups& lookups);

}  // namespace overrun
