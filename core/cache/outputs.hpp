#pragma once

#include "cache/cache.hpp"
#include "model/history.hpp"

namespace overrun {

/// Stores output that was fetched for a stored run. A run without output records that the server
/// has none, so that it is not asked for again.
void store_output(Cache& cache, const RunKey& key, const Run& fetched);
bool output_was_fetched(Cache& cache, const RunKey& key);
/// The raw output.
std::optional<std::string> load_output(Cache& cache, const RunKey& key);

// For the files of this folder, inside their transactions.

/// Keeps the fuller output: whole before truncated, then the longer.
void merge_output(Database& database, const RunKey& key, const Run& run, bool read_cases);
void merge_cases(Database& database, const RunKey& key, const CaseLog& log);
/// Adds the stored command and output to `run`.
void load_output_into(Database& database, const RunKey& key, Run& run);

/// Whether some stored text was read by an older `case_parser_version`.
bool has_outdated_cases(Database& database);
/// Reads those texts again, in transactions of its own. Where the text is pruned or damaged, the
/// cases stay as they are.
void reread_outdated_cases(Database& database);

RunDetails load_case_details(Database& database, const RunKey& key);

}  // namespace overrun
