#pragma once

#include "cache/rows.hpp"

namespace overrun {

struct RunMergeOptions {
  /// Both sides hold only some rows from one server, so runs with different ids are different runs.
  bool ids_tell_runs_apart = false;
  bool read_cases = true;
};

/// Merges runs into a submission, in a way that does not depend on the order of arrival. Returns
/// how many were new. For the files of this folder only.
std::size_t merge_runs(Database& database, SubmissionId submission, const std::vector<Run>& runs,
                       RunMergeOptions options);

}  // namespace overrun
