#pragma once

#include "workspace/workspace.hpp"

// Which submissions the analyses rest on. That is the window, unless it would hide nights that
// still count. An explicit first day is taken as it is.
namespace overrun {

struct EvidenceDays {
  DayRange days{};
  std::optional<Day> gap_ends;  // as in History
};

/// The window. A night or two long after all others may be misdated, so they do not move its start.
EvidenceDays evidence_days(Workspace& workspace, const Project& project, const Filter& filter);

/// The history of those days, as yet without tests. A build that runs seldom gets older nights too.
History load_evidence(Workspace& workspace, const Project& project, const Filter& filter);

/// The nightly submissions that are left out because their day has not come yet.
std::vector<SubmissionPtr> future_submissions(Workspace& workspace, const Project& project);

}  // namespace overrun
