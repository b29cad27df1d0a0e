#pragma once

#include "report/nightly_report.hpp"
#include "workspace/failures.hpp"
#include "workspace/findings.hpp"

namespace overrun {

/// The file's name must end in .html or .md. Throws if the filter selects nothing, as an empty
/// report would look healthy.
FindingCounts write_report(Workspace& workspace, const Filter& filter, std::optional<double> limit,
                           const Path& file, const Observer& observer = {});

}  // namespace overrun
