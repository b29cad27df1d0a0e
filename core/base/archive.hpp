#pragma once

#include <functional>
#include <vector>
#include "base/files.hpp"
#include "base/time.hpp"

namespace overrun {

struct ArchiveMember {
  Path path;  // only a name: nothing is written there. Empty for a file that is just compressed
  std::optional<Instant> modified;
  std::string bytes;
};

/// Whether the bytes are zip or tar, or are compressed in another way than a lone gzip.
bool is_archive(std::string_view bytes);

/// The wanted regular files, in memory, also those of archives within. Throws if it is damaged or
/// encrypted, and PastLimit before it takes the memory.
std::vector<ArchiveMember> unpack(std::string_view bytes,
                                  const std::function<bool(const Path&)>& is_wanted);

}  // namespace overrun
