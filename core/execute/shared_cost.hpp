#pragma once

#include "execute/case_timer.hpp"

namespace overrun {

/// A case that runs alone pays for all that only the first case of a process pays for, such as
/// starting a GPU. Where several cases lie just above one floor, this runs them together to see. If
/// the floor is such a cost and matters, all cases that passed get their times from one common run.
/// Returns that cost.
std::optional<double> remove_shared_cost(std::vector<MeasuredCase>& cases, const CaseTimer& timer,
                                         const Observer& observer);

}  // namespace overrun
