#pragma once

#include "model/measured.hpp"
#include "timing/forecast/cross_build.hpp"
#include "timing/risk.hpp"

namespace overrun {

/// The measurements that stand for this test in this build, newest first. One from before the
/// test's last lasting change does not. `facets` are the build's.
std::vector<ReferenceTimes> measured_times(const std::vector<MeasuredTest>& measured,
                                           const Risk& risk, const Facets& facets);

}  // namespace overrun
