#pragma once

#include <cmath>
#include "formats/ctest_listing.hpp"
#include "timing/limit.hpp"

namespace overrun {

/// The limit under which to run a test here: the dashboard's, unless that is a guess or an estimate
/// of the test's own.
inline std::optional<double> local_limit(const Limit& dashboard, const ListedTest& test) {
  constexpr double estimate_error = 0.05;
  if (!dashboard.seconds) return test.limit;
  if (!test.limit || dashboard.source == LimitSource::flag) return dashboard.seconds;
  const bool is_the_same =
      std::abs(*dashboard.seconds - *test.limit) <= estimate_error * *test.limit;
  return dashboard.source == LimitSource::ctest_default || is_the_same ? test.limit
                                                                       : dashboard.seconds;
}

}  // namespace overrun
