#pragma once

#include "sources/cdash/cdash_api.hpp"

namespace overrun {

/// Turns a link to a build, a test or a project's id into a project, a day and filters.
void resolve_link(CdashApi& api, CdashLink& link);

}  // namespace overrun
