#pragma once

#include "cache/rows.hpp"

namespace overrun {

/// The stored submissions of the same build that may be the same execution as `row`, by their time,
/// stamp, day or `runs`. The likeliest comes first. For the files of this folder only.
std::vector<SubmissionRow> find_neighbours(Database& database, const SubmissionRow& row,
                                           const std::vector<Run>& runs);

/// The first second from `row`'s start on at which no submission of its build and site starts.
Instant first_free_start(Database& database, const SubmissionRow& row);

}  // namespace overrun
