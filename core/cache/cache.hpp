#pragma once

#include "model/files.hpp"

#include <memory>
#include <span>

namespace overrun {

class Database;

/// The SQL that takes the format from each version to the next. Released steps never change.
std::span<const char* const> cache_migrations();

/// One connection to a cache file, for one thread at a time. A missing file reads as empty and is
/// created by the first write. An older format is backed up and migrated; if it is
/// read-only, a temporary copy is. A newer one is refused.
class Cache {
 public:
  explicit Cache(Path path, std::span<const char* const> migrations = cache_migrations());
  ~Cache();
  Cache(const Cache&) = delete;
  Cache& operator=(const Cache&) = delete;

  Database& for_reading() { return *database_; }
  Database& for_writing();

 private:
  void open(const Path& path, bool for_writing);

  Path path_;
  std::span<const char* const> migrations_;
  std::unique_ptr<Database> database_;
};

}  // namespace overrun
