#pragma once

#include "timing/forecast/model_fit.hpp"

namespace overrun {

/// A sentence on what marks the latest timeout with an output as a hang, if anything does. `runs`
/// are all runs of one series, oldest first.
std::optional<std::string> sign_of_hang(RunSpan runs, const FitInput& input);

}  // namespace overrun
