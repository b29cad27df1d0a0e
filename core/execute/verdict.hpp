#pragma once

#include "execute/local_run.hpp"
#include "formats/ctest_listing.hpp"
#include "model/run.hpp"

namespace overrun {

/// What CTest would make of the run, going by the test's properties.
Status ctest_verdict(const ListedTest& test, const LocalResult& run);

}  // namespace overrun
