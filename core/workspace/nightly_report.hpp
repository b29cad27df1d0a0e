#pragma once

#include "workspace/failures.hpp"
#include "workspace/findings.hpp"

namespace overrun {

/// What a nightly job can fail on: `timeout`, `act`, `new` and `missing`, each with its count.
/// `act` includes timeouts. `new` leaves out pull requests and failures that have an issue.
using FindingCounts = std::map<std::string, std::size_t>;

/// The file's name must end in .html or .md. Throws if the filter selects nothing, as an empty
/// report would look healthy.
FindingCounts write_report(Workspace& workspace, const Filter& filter, std::optional<double> limit,
                           const Path& file, const Observer& observer = {});

}  // namespace overrun
