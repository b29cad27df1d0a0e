#pragma once

#include "model/measured.hpp"
#include "timing/forecast/cross_build.hpp"
#include "timing/risk.hpp"

namespace overrun {

/// The measurements that stand for this test in this build, newest first. One from before the
/// test's last lasting change does not. `facets` are the build's.
std::vector<ReferenceTimes> measured_times(const std::vector<MeasuredTest>& measured,
                                           const Risk& risk, const Facets& facets);
/// The cases that were stopped, or that crashed, in the newest of those that ran them.
std::map<std::string, LocalStatus> cases_cut_in_folders(const std::vector<MeasuredTest>& measured,
                                                        const Risk& risk);

}  // namespace overrun
