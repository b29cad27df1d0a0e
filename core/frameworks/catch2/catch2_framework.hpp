#pragma once

#include "frameworks/framework.hpp"

namespace overrun {

/// Version 3 and later.
const TestFramework& catch2_framework();
/// Version 2 has no shards, and a filter makes it run hidden cases.
const TestFramework& catch2_v2_framework();

}  // namespace overrun
