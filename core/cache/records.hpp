#pragma once

#include "cache/cache.hpp"
#include "model/change.hpp"
#include "model/source.hpp"

// What the cache keeps besides results.
namespace overrun {

std::optional<std::string> load_setting(Cache& cache, std::string_view key);
void store_setting(Cache& cache, std::string_view key, std::string_view value);

/// One thing asked of a server, such as a testing day.
struct Fetch {
  std::string source;
  std::string item;
  std::string query;  // the filters that narrowed it
};
void record_fetch(Cache& cache, const Fetch& fetch, bool settled);
/// Whether this fetch, or the same one without filters, need not be repeated.
bool is_settled(Cache& cache, const Fetch& fetch);

std::vector<Source> list_sources(Cache& cache);
void store_source(Cache& cache, const Source& source);
/// The results stay. False if there is no such source.
bool remove_source(Cache& cache, const std::string& name);

void store_changes(Cache& cache, const std::vector<SavedChange>& changes);
/// Oldest first.
std::vector<SavedChange> list_changes(Cache& cache);

}  // namespace overrun
