#pragma once

#include "report/setup_text.hpp"
#include "workspace/findings.hpp"

namespace overrun {

/// What would make the advice better, and what is in order. Empty if the filter selects nothing.
std::vector<SetupPoint> check_setup(Workspace& workspace, const Filter& filter,
                                    std::optional<double> limit,
                                    const std::optional<Path>& checkout, const Observer& observer);

}  // namespace overrun
