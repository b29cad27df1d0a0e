#pragma once

#include "frameworks/framework.hpp"
#include "timing/risk.hpp"

namespace overrun {

/// Why no run gives the time of every case.
enum class MissingTimes {
  not_asked,    // the framework prints none by default
  truncated,    // CTest cut the output of passing runs
  dropped,      // the log has no output of passing runs, as under --output-on-failure
  not_fetched,  // a server may have it
  held_back,    // the framework had not yet printed its log when the timeout came
};

std::string_view name_of(MissingTimes why);

/// Empty if the times are there, or if nothing shows that the test has cases. `builds` are the
/// risks of the same test, whose passes count where `risk` has none.
std::optional<MissingTimes> find_missing_times(const Risk& risk, const std::vector<Risk>& builds,
                                               const TestFramework* framework);

}  // namespace overrun
