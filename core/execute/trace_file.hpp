#pragma once

#include <array>
#include <cstdint>

// The file that the tracer maps, one for each process. Times are nanoseconds since `started`.
namespace overrun::trace_file {

inline constexpr const char* folder_variable = "OVERRUN_TRACE_FOLDER";
inline constexpr std::uint64_t magic = 0x3145'4341'5254'564F;  // "OVTRACE1"
inline constexpr std::uint32_t most_entries = 8192;

enum class Kind : std::uint32_t { kernel, copy };

struct Entry {
  std::int64_t calls;
  std::int64_t nanoseconds;  // of the calls that ended
  std::int64_t last_begin;
  std::uint64_t bytes;
  std::int32_t open;  // calls that have not ended
  Kind kind;
  std::uint32_t label_start;
  std::uint32_t label_size;
};

struct Layout {
  std::uint64_t magic;
  std::int64_t started;   // since 1970
  std::int64_t finished;  // 0 until Kokkos is finalized
  std::int64_t busy;      // inside any kernel or copy
  std::int64_t busy_since;
  std::uint32_t entry_count;
  std::array<Entry, most_entries> entries;
  std::array<char, 2 << 20> text;
};

}  // namespace overrun::trace_file
