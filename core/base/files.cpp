#include "base/files.hpp"

#include "base/error.hpp"
#include "base/input_limits.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>

namespace overrun {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::string last_error() {
  return std::generic_category().message(errno);
}

bool write_all(const File& file, std::string_view content) {
  return file && std::fwrite(content.data(), 1, content.size(), file.get()) == content.size() &&
         std::fflush(file.get()) == 0;
}

}  // namespace

std::string read_bytes(const Path& path, std::size_t most_bytes) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) throw Error("cannot be read: {}", last_error());
  const auto check_size = [&](std::size_t size) {
    if (size > most_bytes) {
      throw PastLimit("is larger than the limit of {} MiB", most_bytes / input_limits::mebibyte);
    }
  };
  std::string bytes;
  std::error_code is_a_pipe;
  if (const auto size = std::filesystem::file_size(path, is_a_pipe); !is_a_pipe) {
    check_size(size);
    bytes.reserve(size);
  }
  std::array<char, 1 << 16> chunk{};
  while (const auto count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    bytes.append(chunk.data(), count);
    check_size(bytes.size());
  }
  if (std::ferror(file.get()) != 0) throw Error("cannot be read: {}", last_error());
  return bytes;
}

std::string read_settings_file(const Path& path) {
  try {
    return read_bytes(path, input_limits::settings_bytes);
  } catch (const Error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

TemporaryFolder::TemporaryFolder(const Path& parent) : path_(parent / "overrun-XXXXXX") {
  std::error_code ignored;
  std::filesystem::create_directories(parent, ignored);
  if (mkdtemp(path_.data()) == nullptr)
    throw Error("cannot make a folder in {}: {}", parent.string(), std::strerror(errno));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void write_stand_in(const Path& file, const Path& target, std::string_view content) {
  std::error_code ignored;  // opening the file reports the cause
  std::filesystem::create_directories(file.parent_path(), ignored);
  const File opened(std::fopen(file.c_str(), "wb"));
  if (!write_all(opened, content) || fsync(fileno(opened.get())) != 0) {
    const auto cause = last_error();
    std::filesystem::remove(file, ignored);
    throw Error("cannot write {}: {}", target.string(), cause);
  }
  if (struct stat old{}; stat(target.c_str(), &old) == 0)
    fchmod(fileno(opened.get()), old.st_mode & 07777);
}

void write_file(const Path& path, std::string_view content) {
  // A pipe or a device, such as /dev/stdout, must not be replaced by a file.
  if (std::error_code absent; std::filesystem::is_other(path, absent)) {
    if (write_all(File(std::fopen(path.c_str(), "wb")), content)) return;
    throw Error("cannot write {}: {}", path.string(), last_error());
  }
  const auto target = std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  const auto staged = fmt::format("{}.{}.tmp", target.string(), getpid());
  write_stand_in(staged, target, content);
  if (std::rename(staged.c_str(), target.c_str()) == 0) return;
  const auto cause = last_error();
  std::remove(staged.c_str());
  throw Error("cannot write {}: {}", path.string(), cause);
}

RandomAccessFile::RandomAccessFile(const Path& path)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) throw Error("cannot be read: {}", last_error());
}

RandomAccessFile::~RandomAccessFile() {
  close(descriptor_);
}

std::string RandomAccessFile::read(std::size_t offset, std::size_t size) const {
  std::string bytes(size, '\0');
  const auto count = pread(descriptor_, bytes.data(), size, static_cast<off_t>(offset));
  if (count < 0) throw Error("cannot be read: {}", last_error());
  bytes.resize(static_cast<std::size_t>(count));
  return bytes;
}

}  // namespace overrun
