#pragma once

#include "cache/rows.hpp"

namespace overrun {

/// A stored log of the same execution as this report. Stored first, the log could not borrow the
/// report's names and date. For the files of this folder only.
std::optional<SubmissionId> find_earlier_log(Database& database, const Submission& report);

}  // namespace overrun
