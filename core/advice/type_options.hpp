#pragma once

#include "advice/advice.hpp"

namespace overrun {

/// Whether an instantiation option could help the test, going by its own cases alone.
bool may_gain_from_an_option(const Advice& advice, const Policy& policy);

/// Offers the options that save time. `at_risk` is the advice of one build for which the above
/// holds, and `tests` are all of that build. The best option for the build comes first for each
/// test.
void offer_type_options(const std::vector<Advice*>& at_risk, const std::vector<TestCases>& tests,
                        const Policy& policy);

}  // namespace overrun
