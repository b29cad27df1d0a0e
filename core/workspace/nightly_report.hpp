#pragma once

#include "workspace/failures.hpp"
#include "workspace/findings.hpp"

namespace overrun {

/// What a nightly job can fail on: `timeout`, `act`, `new` and `missing`, each with its count.
/// `act` includes timeouts. `new` leaves out pull requests and failures that have an issue.
std::map<std::string, std::size_t> count_findings(const Findings& findings,
                                                  const Failures& failures);

/// Throws UsageError unless the name ends in .html or .md.
void check_report_name(const Path& file);
void write_report(Workspace& workspace, const Findings& findings, const Failures& failures,
                  const Path& file);

}  // namespace overrun
