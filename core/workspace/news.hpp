#pragma once

#include "report/news.hpp"
#include "workspace/failures.hpp"
#include "workspace/findings.hpp"

namespace overrun {

/// What began in a submission that arrived after `seen`; without that, in the last three nights.
/// Builds that are down are always listed.
std::vector<News> news_since(std::optional<SubmissionId> seen, const Findings& findings,
                             const Failures& failures, const Policy& policy);

}  // namespace overrun
