#include "cache/cache.hpp"

#include "base/error.hpp"
#include "cache/database.hpp"
#include "cache/outputs.hpp"
#include "cache/upkeep.hpp"

#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <thread>

namespace overrun {
namespace {

constexpr int application_id = 0x4F56524E;  // "OVRN"

/// WAL needs memory shared between all users of the file, which these cannot give across hosts.
bool is_on_network_file_system(const Path& path) {
  constexpr auto kinds = std::to_array<std::uint32_t>(
      {0x6969 /* NFS */, 0x0BD00BD0 /* Lustre */, 0x47504653 /* GPFS */, 0x19830326 /* BeeGFS */,
       0xAAD7AAEA /* PanFS */, 0x00C36400 /* Ceph */, 0x517B /* SMB */, 0xFF534D42 /* CIFS */,
       0xFE534D42 /* SMB2 */, 0x5346414F /* AFS */, 0x6B414653 /* kAFS */, 0x01161970 /* GFS2 */,
       0x7461636F /* OCFS2 */, 0x01021997 /* 9p */, 0x65735546 /* FUSE, as for sshfs */});
  struct statfs info {};
  return statfs(path.c_str(), &info) == 0 &&
         std::ranges::find(kinds, static_cast<std::uint32_t>(info.f_type)) != kinds.end();
}

/// The file's format, 0 if it is empty. Throws if it is no cache, or a newer one.
std::size_t checked_version(Database& database, std::size_t newest) {
  // One statement, so that another program's first migration cannot land between the values.
  auto rows = database.query(
      "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version, "
      "pragma_application_id");
  rows.next();
  std::size_t version = 0;
  int owner = 0;
  int table_count = 0;
  rows.into(version, owner, table_count);
  const bool is_blank = version == 0 && table_count == 0;
  if (owner != application_id && !is_blank) {
    throw Error("{} is another program's database, not an Overrun cache; it was left as it is",
                database.path().string());
  }
  if (version > newest) {
    throw Error("the cache {} has format {}, from a newer Overrun; this one reads up to format {}",
                database.path().string(), version, newest);
  }
  return version;
}

/// Backs the file up first, if it holds anything and is not itself a copy.
void migrate(Database& database, std::span<const char* const> steps, bool back_up) {
  Transaction transaction(database);
  // Read again under the lock: another program may have migrated meanwhile.
  const auto version = checked_version(database, steps.size());
  if (version == steps.size()) return;
  if (version > 0 && back_up) {
    Database reader(database.path());
    copy_cache(reader, fmt::format("{}.format{}.bak", database.path().string(), version));
  }
  for (const auto* step : steps.subspan(version)) database.script(step);
  database.script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                              application_id, steps.size()));
  transaction.commit();
}

void choose_journal(Database& database) {
  const char* pragmas = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL";
  if (is_on_network_file_system(database.path())) pragmas = "PRAGMA journal_mode = DELETE";
  // Changing the mode does not wait for other connections as writes do.
  constexpr int most_attempts = 20;
  constexpr std::chrono::milliseconds pause{20};
  for (int attempt = 1;; ++attempt) {
    try {
      database.script(pragmas);
      return;
    } catch (const Error&) {
      if (attempt == most_attempts) throw;
      std::this_thread::sleep_for(pause);
    }
  }
}

bool has_journal(const Path& file) {
  std::error_code absent;
  return std::filesystem::exists(file.string() + "-wal", absent) ||
         std::filesystem::exists(file.string() + "-journal", absent);
}

}  // namespace

Cache::Cache(Path path, std::span<const char* const> migrations)
    : path_(std::move(path)), migrations_(migrations) {
  std::error_code absent;
  if (std::filesystem::is_directory(path_, absent))
    throw Error("the cache {} is a folder, not a file", path_.string());
  if (std::filesystem::exists(path_, absent)) {
    open(path_, false);
  } else {
    open(Path(), false);  // in memory, until the first write
  }
}

Cache::~Cache() = default;

void Cache::refuse_if_changed() const {
  if (std::error_code gone;
      unlocked_mtime_ && std::filesystem::last_write_time(path_, gone) != unlocked_mtime_)
    throw Error("the read-only cache {} changed while it was read; try again", path_.string());
}

bool Cache::consists_of(const Path& file) const {
  std::error_code absent;
  const auto real = std::filesystem::canonical(path_, absent).string();
  return !absent &&
         std::ranges::any_of(std::array{"", "-wal", "-shm", "-journal"}, [&](const char* suffix) {
           return std::filesystem::equivalent(file, real + suffix, absent);
         });
}

bool Cache::is_copy() const {
  return database_->path() != path_;
}

Database& Cache::for_reading() {
  refuse_if_changed();
  return *database_;
}

Database& Cache::for_writing() {
  if (database_->path() != path_ || unlocked_mtime_) {
    std::error_code error;
    std::filesystem::create_directories(std::filesystem::absolute(path_).parent_path(), error);
    if (error)
      throw Error("cannot make the folder of the cache {}: {}", path_.string(), error.message());
    open(path_, true);
  }
  return *database_;
}

void Cache::open(const Path& path, bool for_writing) {
  std::error_code absent;
  const auto real = std::filesystem::canonical(path, absent);  // empty if there is no such file
  const bool is_read_only = !real.empty() && (access(real.c_str(), W_OK) != 0 ||
                                              access(real.parent_path().c_str(), W_OK) != 0);
  if (is_read_only && for_writing)
    throw Error("cannot write the cache {}: it or its folder is read-only", path.string());
  // A reader would have to make WAL's two files. Where it may, they would lock the owner out.
  unlocked_mtime_.reset();
  auto locking = Locking::normal;
  if (is_read_only && !has_journal(real)) {
    locking = Locking::none;
    unlocked_mtime_ = std::filesystem::last_write_time(path);
  }
  auto database = std::make_unique<Database>(path, locking);
  if (is_read_only && !database->is_readable())
    throw Error(
        "the read-only cache {} is being opened or closed, or was left open; try again, or have "
        "its owner open it once",
        path.string());
  const auto version = checked_version(*database, migrations_.size());
  if (!path.empty() && !is_read_only) choose_journal(*database);
  if (version < migrations_.size() || has_outdated_cases(*database)) {
    if (is_read_only) {
      database = database->temporary_copy();
      refuse_if_changed();
      unlocked_mtime_.reset();
    }
    migrate(*database, migrations_, !is_read_only);
    reread_outdated_cases(*database);
  }
  database_ = std::move(database);
}

}  // namespace overrun
