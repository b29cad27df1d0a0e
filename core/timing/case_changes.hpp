#pragma once

#include "timing/runs.hpp"

namespace overrun {

/// A test gained or lost cases that matter for its time, or some became far quicker.
struct CaseChange {
  std::size_t index = 0;  // of the first run after it
  /// One night's quick cases, or a run that did next to nothing, may be an odd run.
  bool is_confirmed = true;
};

/// The last such change that the runs' outputs show.
std::optional<CaseChange> last_case_change(RunSpan runs);

}  // namespace overrun
