#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace overrun {

using Path = std::filesystem::path;

/// Throws an Error with the cause, but without the path, which the caller words.
std::string read_bytes(const Path& path, std::size_t most_bytes);
/// A policy or build file. Errors name the path.
std::string read_settings_file(const Path& path);

/// A regular file, read in pieces by any number of threads.
class RandomAccessFile {
 public:
  explicit RandomAccessFile(const Path& path);
  ~RandomAccessFile();
  RandomAccessFile(const RandomAccessFile&) = delete;
  RandomAccessFile& operator=(const RandomAccessFile&) = delete;

  /// Fewer bytes at the end. Throws as `read_bytes` does.
  std::string read(std::size_t offset, std::size_t size) const;

 private:
  int descriptor_;
};

/// A new folder, which is removed with all in it.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const Path& parent = std::filesystem::temp_directory_path());
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  Path path() const { return path_; }

 private:
  std::string path_;
};

/// Writes `file` through to the disk, with the permissions of `target`, for which it stands in.
void write_stand_in(const Path& file, const Path& target, std::string_view content);

/// Leaves the old content or the new, whatever happens meanwhile.
void write_file(const Path& path, std::string_view content);

}  // namespace overrun
