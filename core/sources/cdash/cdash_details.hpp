#pragma once

#include "sources/cdash/cdash_api.hpp"

// What costs a request each. What the server no longer has is noted and skipped.
namespace overrun {

/// Fetches the outputs of stored runs of this server.
void pull_cdash_outputs(CdashApi& api, const std::vector<RunKey>& runs);

/// Fetches the commits behind each revision that has not been asked for yet.
void pull_cdash_commits(CdashApi& api, const std::vector<SubmissionPtr>& submissions);

}  // namespace overrun
