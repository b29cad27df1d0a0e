#pragma once

#include <array>
#include <cstdint>

// The file that the tracer maps, one for each process. Times are nanoseconds since `started`.
namespace overrun::trace_file {

inline constexpr const char* folder_variable = "OVERRUN_TRACE_FOLDER";
/// The path of libcupti, where the loader would not find it.
inline constexpr const char* cupti_variable = "OVERRUN_TRACE_CUPTI";
/// If it is set, Kokkos fences each kernel even where CUPTI makes that needless.
inline constexpr const char* fences_variable = "OVERRUN_TRACE_FENCES";

inline constexpr std::uint64_t magic = 0x3245'4341'5254'564F;  // "OVTRACE2"
inline constexpr std::uint32_t most_entries = 8192;
inline constexpr std::uint32_t most_events = 1 << 17;
inline constexpr std::uint32_t no_entry = most_entries;
/// Tracks below this are the program's threads; this and those above are the GPU's streams.
inline constexpr std::uint32_t first_gpu_track = 1 << 20;

enum class Kind : std::uint32_t { kernel, copy, allocation, wait, region };
inline constexpr std::size_t kind_count = 5;

/// All calls of one label.
struct Entry {
  std::int64_t calls;
  std::int64_t nanoseconds;  // of the calls that ended, with all that they hold
  /// Without what another entry has counted, so that these add up to no more than the run.
  std::int64_t own;
  /// The part of `own` that began while kernels were queued, and so may have waited for them.
  std::int64_t behind_kernels;
  std::int64_t on_gpu;  // the GPU's time for the kernels that the calls launched
  std::int64_t last_begin;
  std::uint64_t bytes;
  std::int32_t open;  // calls that have not ended
  Kind kind;
  std::uint32_t label_start;
  std::uint32_t label_size;
};

/// One call, for the timeline.
struct Event {
  std::int64_t start;
  std::int64_t length;
  std::uint32_t entry;
  std::uint32_t track;
};

struct Layout {
  std::uint64_t magic;
  std::int64_t started;        // since 1970
  std::int64_t counted_since;  // when Kokkos was ready, if the program uses it
  std::int64_t finished;       // 0 until Kokkos is finalized or the program exits
  std::int64_t busy;           // inside any call but a region
  std::int64_t busy_since;
  std::int64_t thinned_since;     // when the timeline began to leave short calls out; 0 if never
  std::int64_t kernels_launched;  // on the GPU
  std::int64_t kernels_timed;
  std::uint32_t has_gpu_times;
  std::uint32_t outermost;    // the entry of the call under way, or `no_entry`
  std::uint32_t last_kernel;  // the entry that launched last, or `no_entry`
  std::uint32_t entry_count;
  std::uint32_t event_count;
  std::array<Entry, most_entries> entries;
  std::array<char, 2 << 20> text;
  std::array<Event, most_events> events;
};

}  // namespace overrun::trace_file
