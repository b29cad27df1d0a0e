#pragma once

#include "advice/assessment.hpp"
#include "advice/lookups.hpp"

namespace overrun {

/// Advises one test in all its builds at once, as one build's advice can rest on another's cover.
std::vector<Advice> advise(std::vector<Assessment> assessments, const Policy& policy,
                           const Lookups& lookups);

}  // namespace overrun
