#pragma once

#include "cache/cache.hpp"
#include "model/history.hpp"

namespace overrun {

struct Stored {
  SubmissionId id{};
  std::size_t new_runs = 0;
};

/// Stores a submission in one transaction. Reports of one execution merge in any order, the fuller
/// data wins, and storing the same again changes nothing.
Stored store(Cache& cache, const Submission& submission);

void store_statements(Cache& cache, const std::vector<DatedStatement>& statements);
void store_missing(Cache& cache, const std::vector<MissingBuild>& builds);
void store_commits(Cache& cache, const std::string& project, const std::string& revision,
                   const std::vector<Commit>& commits);

}  // namespace overrun
