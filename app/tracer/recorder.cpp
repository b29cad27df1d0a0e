#include "recorder.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <span>

namespace overrun::tracer {
namespace {

constexpr int index_bits = 13;
static_assert(trace_file::most_entries == 1 << index_bits);

std::uint32_t index_in(Ticket ticket) {
  return ticket % trace_file::most_entries;
}

std::int64_t start_of(Ticket ticket) {
  return static_cast<std::int64_t>(ticket >> index_bits);
}

/// It has no destructor, as hooks still run while the program exits.
struct ThreadState {
  struct Region {
    Ticket ticket = 0;
    std::int64_t counted_before = 0;
  };
  static constexpr std::size_t deepest_region = 64;

  std::optional<Ticket> outermost;
  bool began_behind_kernels = false;
  bool expects_header = false;
  std::int64_t counted = 0;  // the time that some entry has as its own
  std::array<Region, deepest_region> regions;
  std::size_t region_depth = 0;
};

std::atomic<std::uint32_t> thread_count = 0;
thread_local const std::uint32_t thread_track = thread_count++;
thread_local ThreadState this_thread;

trace_file::Layout* map_new_file(const char* folder) {
  constexpr auto size = sizeof(trace_file::Layout);
  std::string path = std::string(folder) + "/trace-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) return nullptr;
  void* memory = MAP_FAILED;
  // With its blocks reserved, a full disk cannot kill the program later.
  if (posix_fallocate(descriptor, 0, size) == 0)
    memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  ::close(descriptor);
  return memory == MAP_FAILED ? nullptr : static_cast<trace_file::Layout*>(memory);
}

}  // namespace

Recorder& Recorder::instance() {
  static auto* const recorder = new Recorder;
  return *recorder;
}

bool Recorder::start() {
  const std::scoped_lock lock(mutex_);
  const char* folder = std::getenv(trace_file::folder_variable);
  if (trace_ != nullptr || folder == nullptr) return trace_ != nullptr;
  trace_ = map_new_file(folder);
  if (trace_ == nullptr) {
    std::fprintf(stderr, "overrun: the tracer cannot write in %s\n", folder);
    return false;
  }
  trace_->started =
      std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  trace_->outermost = trace_file::no_entry;
  trace_->last_kernel = trace_file::no_entry;
  trace_->magic = trace_file::magic;
  started_ = std::chrono::steady_clock::now();
  return true;
}

void Recorder::count_from_now() {
  const std::scoped_lock lock(mutex_);
  for (auto& entry : std::span(trace_->entries).first(trace_->entry_count))
    entry = {.open = entry.open,
             .kind = entry.kind,
             .label_start = entry.label_start,
             .label_size = entry.label_size};
  trace_->busy = 0;
  trace_->counted_since = now();
}

void Recorder::finish() {
  const std::scoped_lock lock(mutex_);
  if (trace_ == nullptr || is_finished()) return;
  trace_->finished = now();
  msync(trace_, sizeof(trace_file::Layout), MS_SYNC);  // for a folder on another host
}

std::int64_t Recorder::now() const {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now() - started_).count();
}

Ticket Recorder::begin(Kind kind, std::string_view label, std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (trace_ == nullptr) return 0;
  const auto ticket = open(kind, label);
  trace_->entries[index_in(ticket)].bytes += bytes;
  if (open_calls_++ == 0) trace_->busy_since = start_of(ticket);
  this_thread.expects_header = false;

  // Only Kokkos's own kernels run inside a copy. If any other call begins while one is open, that
  // one has thrown, and Kokkos will report no end for it.
  auto& outermost = this_thread.outermost;
  if (outermost && trace_->entries[index_in(*outermost)].kind == Kind::copy &&
      label.starts_with("Kokkos::"))
    return ticket;
  outermost = ticket;
  this_thread.began_behind_kernels = has_queued_kernels_;
  trace_->outermost = index_in(ticket);
  return ticket;
}

void Recorder::end(Ticket ticket) {
  const auto ended = now();
  const std::scoped_lock lock(mutex_);
  if (trace_ == nullptr) return;
  const auto length = close(ticket, ended);
  if (--open_calls_ == 0) trace_->busy += ended - trace_->busy_since;
  if (this_thread.outermost != ticket) return;
  auto& entry = trace_->entries[index_in(ticket)];
  entry.own += length;
  if (this_thread.began_behind_kernels) entry.behind_kernels += length;
  this_thread.counted += length;
  this_thread.outermost.reset();
  trace_->outermost = trace_file::no_entry;
}

bool Recorder::is_in_call() {
  return this_thread.outermost.has_value();
}

void Recorder::push_region(std::string_view label) {
  const std::scoped_lock lock(mutex_);
  if (trace_ == nullptr) return;
  const auto depth = this_thread.region_depth++;
  if (depth < ThreadState::deepest_region)
    this_thread.regions[depth] = {open(Kind::region, label), this_thread.counted};
}

void Recorder::pop_region() {
  const auto ended = now();
  const std::scoped_lock lock(mutex_);
  if (this_thread.region_depth == 0) return;
  const auto depth = --this_thread.region_depth;
  if (depth >= ThreadState::deepest_region) return;
  const auto& region = this_thread.regions[depth];
  const auto length = close(region.ticket, ended);
  if (is_in_call()) return;
  const auto own = length - (this_thread.counted - region.counted_before);
  trace_->entries[index_in(region.ticket)].own += own;
  this_thread.counted += own;
}

std::string_view Recorder::region() const {
  const auto depth = std::min(this_thread.region_depth, ThreadState::deepest_region);
  if (depth == 0) return "";
  return label_of(index_in(this_thread.regions[depth - 1].ticket));
}

void Recorder::expect_header() {
  this_thread.expects_header = true;
}

bool Recorder::is_header_expected() {
  return this_thread.expects_header;
}

void Recorder::note_gpu_times() {
  const std::scoped_lock lock(mutex_);
  trace_->has_gpu_times = 1;
}

void Recorder::note_launch(std::uint32_t launch) {
  const std::scoped_lock lock(mutex_);
  has_queued_kernels_ = true;
  trace_->kernels_launched += 1;
  if (!this_thread.outermost) return;
  trace_->last_kernel = index_in(*this_thread.outermost);
  entries_by_launch_[launch] = trace_->last_kernel;
}

Ticket Recorder::begin_wait() {
  if (has_queued_copy_) return begin(Kind::copy, "waiting for copies");
  return begin(Kind::wait, "waiting for the GPU");
}

void Recorder::note_idle_gpu() {
  has_queued_kernels_.store(false, std::memory_order_relaxed);
  has_queued_copy_.store(false, std::memory_order_relaxed);
}

void Recorder::add_gpu_time(std::uint32_t launch, std::string_view name, trace_file::Event event) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = entries_by_launch_.extract(launch)) {
    event.entry = known.mapped();
    trace_->kernels_timed += 1;
  } else {
    event.entry = index_of(Kind::kernel, name);
    trace_->entries[event.entry].calls += 1;
  }
  trace_->entries[event.entry].on_gpu += event.length;
  add_event(event);
}

std::uint32_t Recorder::index_of(Kind kind, std::string_view label) {
  auto& indices = indices_[static_cast<std::size_t>(kind)];
  if (const auto found = indices.find(label); found != indices.end()) return found->second;
  // Some programs number their labels. Room is kept for one entry of each kind that takes the rest.
  constexpr std::string_view rest = "(further labels)";
  const bool is_full =
      trace_->entry_count + trace_file::kind_count >= trace_file::most_entries ||
      text_used_ + label.size() + trace_file::kind_count * rest.size() > trace_->text.size();
  if (is_full && label != rest) return index_of(kind, rest);

  const auto index = trace_->entry_count;
  auto& entry = trace_->entries[index];
  entry.kind = kind;
  entry.label_start = text_used_;
  entry.label_size = static_cast<std::uint32_t>(label.size());
  std::memcpy(trace_->text.data() + text_used_, label.data(), label.size());
  text_used_ += entry.label_size;
  trace_->entry_count += 1;
  indices[label_of(index)] = index;
  return index;
}

std::string_view Recorder::label_of(std::uint32_t index) const {
  const auto& entry = trace_->entries[index];
  return {trace_->text.data() + entry.label_start, entry.label_size};
}

Ticket Recorder::open(Kind kind, std::string_view label) {
  const auto index = index_of(kind, label);
  auto& entry = trace_->entries[index];
  entry.calls += 1;
  entry.open += 1;
  entry.last_begin = now();
  return static_cast<Ticket>(entry.last_begin) << index_bits | index;
}

std::int64_t Recorder::close(Ticket ticket, std::int64_t ended) {
  const auto length = ended - start_of(ticket);
  auto& entry = trace_->entries[index_in(ticket)];
  entry.nanoseconds += length;
  entry.open -= 1;
  add_event({start_of(ticket), length, index_in(ticket), thread_track});
  return length;
}

/// The first half of the room takes every call. The second takes ever longer ones, so that it lasts
/// to the end of any run.
void Recorder::add_event(const trace_file::Event& event) {
  constexpr std::uint32_t events_between_raises = trace_file::most_events / 32;
  constexpr std::int64_t first_shortest = 16'000;
  if (event.length < shortest_event_ || trace_->event_count >= trace_file::most_events) return;
  trace_->events[trace_->event_count] = event;
  const auto count = ++trace_->event_count;
  if (count < trace_file::most_events / 2 || count % events_between_raises != 0) return;
  shortest_event_ = std::max(2 * shortest_event_, first_shortest);
  if (trace_->thinned_since == 0) trace_->thinned_since = event.start;
}

}  // namespace overrun::tracer
