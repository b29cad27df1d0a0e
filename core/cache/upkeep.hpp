#pragma once

#include "base/text.hpp"
#include "base/time.hpp"
#include "cache/cache.hpp"

namespace overrun {

struct CacheInfo {
  int format = 0;
  std::string journal;
  std::int64_t bytes = 0;
  std::int64_t submissions = 0;
  std::int64_t runs = 0;
  std::int64_t outputs = 0;
  std::int64_t output_bytes = 0;  // compressed
};

CacheInfo describe_cache(Cache& cache);
/// Reads everything, and returns what is wrong.
Names check_cache(Cache& cache);
/// A consistent copy, even during a sync. It appears whole or not at all.
void copy_cache(Database& database, const Path& file);
/// The same, but it never replaces a file.
void write_backup(Cache& cache, const Path& file);
/// Drops the text of the outputs before a day, keeps their cases and times, and shrinks the file.
/// Returns how many it dropped.
std::int64_t prune_outputs(Cache& cache, Day before);

}  // namespace overrun
