#pragma once

#include "cache/rows.hpp"

namespace overrun {

struct Identity {
  SubmissionRow row;                   // the arriving header, merged with those of all matches
  Names aliases;                       // under which it is to be found again
  std::vector<SubmissionRow> matches;  // stored submissions that are the same execution
};

/// Decides which stored submissions an arriving one is. For the files of this folder only.
Identity identify(Database& database, const Submission& arriving);

}  // namespace overrun
