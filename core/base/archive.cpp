#include "base/archive.hpp"

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/inflate.hpp"
#include "base/text.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <clocale>
#include <memory>

namespace overrun {
namespace {

/// libarchive gives names in the thread's locale, and none if they do not fit it.
class Utf8Locale {
 public:
  Utf8Locale() {
    static auto* const utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    before_ = uselocale(utf8);
  }
  ~Utf8Locale() { uselocale(before_); }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;

 private:
  locale_t before_;
};

class ArchiveReader {
 public:
  explicit ArchiveReader(std::string_view bytes) {
    // Not "all": some filters would start another program.
    for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                               archive_read_support_filter_xz, archive_read_support_filter_zstd,
                               archive_read_support_format_zip, archive_read_support_format_tar,
                               archive_read_support_format_raw})
      support(handle_.get());
    check(archive_read_open_memory(handle_.get(), bytes.data(), bytes.size()));
  }

  bool next() {
    const int state = archive_read_next_header(handle_.get(), &entry_);
    check(state);
    return state != ARCHIVE_EOF;
  }

  bool is_one_file() const { return format() == ARCHIVE_FORMAT_RAW; }
  bool can_skip_members() const { return format() == ARCHIVE_FORMAT_ZIP; }
  bool is_regular_file() const { return archive_entry_filetype(entry_) == AE_IFREG; }

  ArchiveMember member() const {
    if (is_one_file()) return {};
    const char* name = archive_entry_pathname(entry_);
    return {Path(one_line(repair_utf8(name == nullptr ? "unnamed" : name)))
                .relative_path()
                .lexically_normal(),
            instant_from_epoch(static_cast<double>(archive_entry_mtime(entry_)))};
  }

  void read_member(const std::function<void(std::string_view)>& take) {
    std::array<char, 1 << 16> piece;
    while (const auto size = archive_read_data(handle_.get(), piece.data(), piece.size())) {
      if (size < 0) refuse();
      take({piece.data(), static_cast<std::size_t>(size)});
    }
  }

 private:
  int format() const { return archive_format(handle_.get()) & ARCHIVE_FORMAT_BASE_MASK; }
  void check(int state) const {
    if (state < ARCHIVE_WARN || state == ARCHIVE_RETRY) refuse();
  }
  [[noreturn]] void refuse() const {
    const char* why = archive_error_string(handle_.get());
    throw Error("is an archive that is cut off, damaged or encrypted ({})",
                one_line(why == nullptr ? "no cause given" : why));
  }

  Utf8Locale locale_;
  std::unique_ptr<archive, int (*)(archive*)> handle_{archive_read_new(), archive_read_free};
  archive_entry* entry_ = nullptr;
};

class Unpacker {
 public:
  explicit Unpacker(const std::function<bool(const Path&)>& is_wanted) : is_wanted_(is_wanted) {}

  void unpack(const ArchiveMember& outer, std::string_view bytes, int depth) {
    if (depth == input_limits::archive_nesting)
      throw PastLimit("nests archives deeper than the limit of {} levels",
                      input_limits::archive_nesting);
    measure(bytes);
    for (ArchiveReader reader(bytes); reader.next();) {
      if (!wants(reader)) continue;
      auto member = reader.member();
      member.path = reader.is_one_file() ? outer.path : outer.path / member.path;
      if (!member.modified) member.modified = outer.modified;
      reader.read_member([&](std::string_view piece) { member.bytes += piece; });
      if (is_gzip(member.bytes) || is_archive(member.bytes)) {
        unpack(member, member.bytes, depth + 1);
      } else {
        members_.push_back(std::move(member));
      }
    }
  }

  std::vector<ArchiveMember> take_members() { return std::move(members_); }

 private:
  bool wants(const ArchiveReader& reader) const {
    return reader.is_one_file() || (reader.is_regular_file() && is_wanted_(reader.member().path));
  }

  /// The sizes that an archive states may be false, so all is inflated once and not kept.
  void measure(std::string_view bytes) {
    for (ArchiveReader reader(bytes); reader.next();) {
      if (++entries_ > input_limits::archive_members)
        throw PastLimit("holds more than the limit of {} files", input_limits::archive_members);
      if (reader.can_skip_members() && !wants(reader)) continue;
      reader.read_member([&](std::string_view piece) {
        bytes_ += piece.size();
        if (bytes_ > input_limits::file_bytes)
          throw PastLimit("unpacks past the limit of {} MiB",
                          input_limits::file_bytes / input_limits::mebibyte);
      });
    }
  }

  const std::function<bool(const Path&)>& is_wanted_;
  std::vector<ArchiveMember> members_;
  std::size_t entries_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

bool is_archive(std::string_view bytes) {
  // So that one that is damaged is reported as that.
  for (const std::string_view magic :
       {"PK\3\4", "PK\5\6", "BZh9", "\3757zXZ", "\x28\xB5\x2F\xFD"}) {
    if (bytes.starts_with(magic)) return true;
  }
  try {
    ArchiveReader reader(bytes);
    return reader.next() && (!reader.is_one_file() || bytes.starts_with("BZh"));
  } catch (const Error&) {
    return false;
  }
}

std::vector<ArchiveMember> unpack(std::string_view bytes,
                                  const std::function<bool(const Path&)>& is_wanted) {
  Unpacker unpacker(is_wanted);
  unpacker.unpack({}, bytes, 0);
  return unpacker.take_members();
}

}  // namespace overrun
