#pragma once

#include "advice/signs.hpp"
#include "timing/forecast/model_fit.hpp"

namespace overrun {

/// What marks the latest timeout with an output as a hang, if anything does. `runs`
/// are all runs of one series, oldest first.
std::optional<Hang> sign_of_hang(RunSpan runs, const FitInput& input);

}  // namespace overrun
