#pragma once

#include <map>
#include "failures/signature.hpp"
#include "model/history.hpp"
#include "model/policy.hpp"

namespace overrun {

/// What has been read from a run's output.
struct RunFacts {
  Signature signature;  // of a run that did not pass
  std::string gpu;
  bool beside_full_disk = false;  // another test of its submission hit one
};
using FactsByRun = std::map<RunKey, RunFacts>;

/// Empty facts for a run whose output was not read.
const RunFacts& facts_of(const StoredRun& run, const FactsByRun& facts);

/// Whether it failed, timed out, or could not be started.
bool went_wrong(const Run& run);
/// For a run that `went_wrong`. `output` is as it was stored.
RunFacts read_run_facts(const SubmissionHeader& submission, const Run& run, std::string output,
                        const Policy& policy);
/// The GPU that the output names, or else the one that the policy gives.
std::string gpu_of(const SubmissionHeader& submission, std::string_view output,
                   const Policy& policy);
/// Sets `beside_full_disk` for `runs`, which are all of the submission's that went wrong.
void mark_full_disk(const SubmissionHeader& submission, const std::vector<RunKey>& runs,
                    FactsByRun& facts);

/// A test that CTest can no longer start has failed, as when it does not compile, so its last
/// skipped runs become failures. One night of that in the past is only a gap.
void fail_if_it_cannot_start(Series& series, FactsByRun& facts);

}  // namespace overrun
