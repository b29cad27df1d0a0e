#pragma once

#include "sources/cdash/cdash_api.hpp"

namespace overrun {

/// Fetches the outputs of stored runs of this server, with a request for each. What the server no
/// longer has is noted and skipped.
void pull_cdash_outputs(CdashApi& api, const std::vector<RunKey>& runs);

}  // namespace overrun
