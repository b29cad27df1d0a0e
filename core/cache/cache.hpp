#pragma once

#include "base/files.hpp"

#include <memory>
#include <optional>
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

  /// Whether the file is the cache or a journal of it. Opening and closing one of those would drop
  /// this process's locks on it.
  bool consists_of(const Path& file) const;

  /// Throws if the file is read without locks and has changed, so that what was read may be torn.
  void refuse_if_changed() const;

  /// Whether what is read is a temporary copy, which a second connection would have to make again.
  bool is_copy() const;

  Database& for_reading();
  Database& for_writing();

 private:
  void open(const Path& path, bool for_writing);

  Path path_;
  std::span<const char* const> migrations_;
  std::unique_ptr<Database> database_;
  /// Set while the file is read without locks, to notice if its owner changes it.
  std::optional<std::filesystem::file_time_type> unlocked_mtime_;
};

}  // namespace overrun
