#pragma once

#include "advice/choice.hpp"
#include "model/policy.hpp"

namespace overrun {

/// The best choice that leaves each type a case, as far as that costs no family or preferred twin.
/// Within a family, a precision stays too if that costs nothing but a few more cases.
Choice choose_keeping_types(std::vector<ChoiceProblem> problems,
                            const CoverageConstraints& constraints, const Policy& policy);

}  // namespace overrun
