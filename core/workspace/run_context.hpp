// What helps to read one run.
#pragma once

#include "patch/checkout.hpp"
#include "workspace/workspace.hpp"

namespace overrun {

/// Those that came with the run's revision. None if `before` ran the same.
std::vector<Commit> commits_between(Workspace& workspace, const StoredSubmission& before,
                                    const StoredSubmission& run);

/// Why a run did not pass.
struct RunTrouble {
  std::string signature;
  std::string cut_case;  // that a timeout cut, if the output names one
};
RunTrouble trouble_of(Workspace& workspace, const StoredRun& run);

/// The two outputs, without the times that differ on every run. Throws if one is not stored, or if
/// they are too long to compare.
FileEdit outputs_to_compare(Workspace& workspace, const RunKey& pass, const RunKey& run);

}  // namespace overrun
