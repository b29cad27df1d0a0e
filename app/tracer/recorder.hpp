#pragma once

#include "execute/trace_file.hpp"

#include <atomic>
#include <chrono>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

namespace overrun::tracer {

using trace_file::Kind;

/// A call that has begun. It holds the entry and the start, so that it fits the one number that
/// Kokkos hands back at the end.
using Ticket = std::uint64_t;

inline constexpr Ticket not_recorded = 0;

/// Keeps totals and a timeline in a mapped file, where they outlive a crash or a kill and cost no
/// system call. Any thread may call it.
class Recorder {
 public:
  /// Never destroyed: a program may finalize Kokkos from its own static destructors.
  static Recorder& instance();

  /// Returns whether there is a file to record in. Further calls change nothing.
  bool start();
  /// Leaves what came before, such as the start-up of Kokkos, out of the totals.
  void count_from_now();
  /// Further calls change nothing.
  void finish();
  bool is_finished() const { return trace_->finished != 0; }
  std::int64_t now() const;

  Ticket begin(Kind kind, std::string_view label, std::uint64_t bytes = 0);
  void end(Ticket ticket);
  /// Whether this thread is in a call other than a region.
  static bool is_in_call();
  void push_region(std::string_view label);
  void pop_region();
  /// The label of this thread's innermost region; empty outside any.
  std::string_view region() const;

  /// Kokkos has allocated, and may now copy a header to the GPU. That is part of allocating.
  static void expect_header();
  static bool is_header_expected();
  Ticket begin_header() { return begin(Kind::allocation, "headers of allocations"); }

  void note_gpu_times();
  bool has_gpu_times() const { return trace_ != nullptr && trace_->has_gpu_times != 0; }
  /// This thread's call has queued a kernel, under the number that CUPTI gave the launch.
  void note_launch(std::uint32_t launch);
  void note_queued_copy() { has_queued_copy_.store(true, std::memory_order_relaxed); }
  /// A wait that follows a queued copy counts as that copy's.
  Ticket begin_wait();
  /// The GPU has caught up with the program.
  void note_idle_gpu();
  /// `name` stands in for the call where that is not known, as for the kernels of a graph.
  void add_gpu_time(std::uint32_t launch, std::string_view name, trace_file::Event event);

 private:
  std::uint32_t index_of(Kind kind, std::string_view label);
  std::string_view label_of(std::uint32_t index) const;
  Ticket open(Kind kind, std::string_view label);
  /// Returns how long the call took.
  std::int64_t close(Ticket ticket, std::int64_t ended);
  void add_event(const trace_file::Event& event);

  std::mutex mutex_;
  trace_file::Layout* trace_ = nullptr;
  std::array<std::unordered_map<std::string_view, std::uint32_t>, trace_file::kind_count> indices_;
  std::unordered_map<std::uint32_t, std::uint32_t> entries_by_launch_;
  std::uint32_t text_used_ = 0;
  int open_calls_ = 0;
  std::atomic<bool> has_queued_kernels_ = false;
  std::atomic<bool> has_queued_copy_ = false;
  std::int64_t shortest_event_ = 0;
  std::chrono::steady_clock::time_point started_;
};

}  // namespace overrun::tracer
