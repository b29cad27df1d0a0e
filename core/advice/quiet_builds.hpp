#pragma once

#include "model/history.hpp"

#include <map>

namespace overrun {

/// Builds that delivered few of their nights, so that a quiet day is not taken for a healthy one.
struct QuietBuilds {
  std::map<std::string, std::size_t> nights_by_build;  // with results
  std::size_t nights = 0;                              // on which any build had some
};

/// `expected` are builds that should report, with or without a submission.
QuietBuilds find_quiet_builds(const std::vector<SubmissionPtr>& submissions, const Names& expected,
                              std::size_t nights);

}  // namespace overrun
