#pragma once

#include "advice/assessment.hpp"
#include "advice/lookups.hpp"

namespace overrun {

/// The disabled cases that fit again: those of families with nothing running first, then the
/// quickest. Where runs show why a case was switched off, that reason must have gone.
Names cases_to_put_back(const Assessment& own, const std::vector<Assessment>& builds,
                        const Policy& policy, const Lookups& lookups);

}  // namespace overrun
