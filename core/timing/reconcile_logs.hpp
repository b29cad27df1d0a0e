#pragma once

#include "model/history.hpp"

namespace overrun {

/// Settles what one output leaves open, by the test's other outputs: which entries are sections,
/// which case a timeout cut, and what a case whose position has moved is called now.
void reconcile_logs(TestHistory& test);

}  // namespace overrun
