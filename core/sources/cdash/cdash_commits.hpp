#pragma once

#include "sources/cdash/cdash_api.hpp"

namespace overrun {

/// Fetches the commits behind each revision that has not been asked for yet. What the server no
/// longer has is noted and skipped.
void pull_cdash_commits(CdashApi& api, const std::vector<SubmissionPtr>& submissions);

}  // namespace overrun
