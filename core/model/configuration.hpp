#pragma once

#include "model/history.hpp"

// Some projects put a pull request's number into the build's name, so that each looks like a new
// build.
namespace overrun {

/// The name without a word such as `PR-123`, `MR123` or `refs/pull/123/merge`.
std::string configuration_of(std::string_view build);

/// The submissions that tell how long tests take, oldest first. Those of numbered pull requests go
/// under the name of their configuration, with only the last of each pull request. Other pull
/// requests are left out.
std::vector<SubmissionPtr> with_pull_requests_pooled(const std::vector<SubmissionPtr>& submissions);

}  // namespace overrun
