#pragma once

#include "cache/cache.hpp"
#include "model/policy.hpp"
#include "model/submission.hpp"

// What the cache knows by name, of all projects and days.
namespace overrun {

Names list_build_names(Cache& cache);
Names list_site_names(Cache& cache);
Names list_case_names(Cache& cache);

/// Keeps the newest statement of each kind.
void save_statement(Database& database, const DatedStatement& statement);
KnownBuilds load_known_builds(Cache& cache);

}  // namespace overrun
