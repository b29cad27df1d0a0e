#pragma once

#include "advice/signs.hpp"
#include "timing/forecast/model_fit.hpp"
#include "timing/risk.hpp"

namespace overrun {

enum class Cause { slow_cases, hang, slow_machine, regression, erratic, one_off, unknown };
std::string_view name_of(Cause cause);

struct Diagnosis {
  Cause cause = Cause::unknown;
  Sign sign;
  /// The runs that tell what the next night will be like: without the hang, the slow night.
  RunList typical_runs;
  /// The last nights differ from those before, and it is too early to say whether that will last.
  bool unsettled = false;
};

/// Why `risk`'s worst site is near or over its limit. `all_builds` are the risks of the same test,
/// and `input` is filled in but for its runs.
Diagnosis diagnose(const Risk& risk, const std::vector<Risk>& all_builds, const FitInput& input,
                   const Policy& policy);

}  // namespace overrun
