#pragma once

#include "advice/signs.hpp"
#include "timing/forecast/model_fit.hpp"
#include "timing/risk.hpp"

namespace overrun {

/// What marks the latest timeout with an output as a hang, if anything does. `runs`
/// are all runs of one series, oldest first.
std::optional<Hang> sign_of_hang(RunSpan runs, const FitInput& input);

/// Set if several builds time out in one case, and no build has ever got through it.
std::optional<NeverFinishes> sign_of_endless_case(const Risk& risk,
                                                  const std::vector<Risk>& all_builds,
                                                  const FitInput& input);

/// Whether there are timeouts that neither the passes nor their own outputs explain.
bool may_hide_a_hang(RunSpan runs, double limit);

}  // namespace overrun
