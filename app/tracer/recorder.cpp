#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>
#include "execute/trace_file.hpp"

// A Kokkos Tools connector. It keeps its totals in a mapped file, so that they outlive a crash or a
// kill and cost no system call.
namespace {

namespace file = overrun::trace_file;

class Tracer {
 public:
  void start() {
    const char* folder = std::getenv(file::folder_variable);
    if (folder == nullptr) return;
    std::string path = std::string(folder) + "/trace-XXXXXX";
    const int descriptor = mkostemp(path.data(), O_CLOEXEC);
    // With its blocks reserved, a full disk cannot kill the program later.
    void* memory =
        descriptor >= 0 && posix_fallocate(descriptor, 0, sizeof(file::Layout)) == 0
            ? mmap(nullptr, sizeof(file::Layout), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
            : MAP_FAILED;
    if (descriptor >= 0) close(descriptor);
    if (memory == MAP_FAILED) {
      std::fprintf(stderr, "overrun: the tracer cannot write in %s\n", folder);
      return;
    }
    trace_ = static_cast<file::Layout*>(memory);
    trace_->started =
        std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
    trace_->magic = file::magic;
    started_ = Clock::now();
  }

  void finish() {
    const std::scoped_lock lock(mutex_);
    if (trace_ == nullptr) return;
    trace_->finished = now();
    msync(trace_, sizeof(file::Layout), MS_SYNC);  // for a folder on another host
  }

  /// The ticket holds the entry and the start, so calls may nest or come from several threads.
  std::uint64_t begin(file::Kind kind, std::string_view label, std::uint64_t bytes = 0) {
    const std::scoped_lock lock(mutex_);
    if (trace_ == nullptr) return 0;
    const auto index = index_of(kind, label);
    auto& entry = trace_->entries[index];
    entry.calls += 1;
    entry.open += 1;
    entry.bytes += bytes;
    entry.last_begin = now();
    if (depth_++ == 0) trace_->busy_since = entry.last_begin;
    return static_cast<std::uint64_t>(entry.last_begin) << index_bits | index;
  }

  void end(std::uint64_t ticket) {
    const auto ended = now();
    const std::scoped_lock lock(mutex_);
    if (trace_ == nullptr) return;
    auto& entry = trace_->entries[ticket % file::most_entries];
    entry.nanoseconds += ended - static_cast<std::int64_t>(ticket >> index_bits);
    entry.open -= 1;
    if (--depth_ == 0) trace_->busy += ended - trace_->busy_since;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr int index_bits = 13;
  static_assert(file::most_entries == 1 << index_bits);

  std::int64_t now() const { return std::chrono::nanoseconds(Clock::now() - started_).count(); }

  std::uint32_t index_of(file::Kind kind, std::string_view label) {
    auto& known = known_[static_cast<int>(kind)];
    if (const auto found = known.find(label); found != known.end()) return found->second;
    // Some programs number their labels. Room is kept for one entry of each kind that takes the
    // rest.
    constexpr std::string_view rest = "(further labels)";
    if (label != rest && (trace_->entry_count + 4 >= file::most_entries ||
                          text_used_ + label.size() + 4 * rest.size() > trace_->text.size()))
      return index_of(kind, rest);
    char* text = trace_->text.data() + text_used_;
    std::memcpy(text, label.data(), label.size());
    auto& entry = trace_->entries[trace_->entry_count];
    entry.kind = kind;
    entry.label_start = text_used_;
    entry.label_size = static_cast<std::uint32_t>(label.size());
    text_used_ += entry.label_size;
    return known[{text, label.size()}] = trace_->entry_count++;
  }

  std::mutex mutex_;
  file::Layout* trace_ = nullptr;
  std::unordered_map<std::string_view, std::uint32_t> known_[2];
  std::uint32_t text_used_ = 0;
  int depth_ = 0;
  Clock::time_point started_;
};

/// Never destroyed: a program may finalize Kokkos from its own static destructors.
Tracer& tracer = *new Tracer;
thread_local std::vector<std::uint64_t> open_copies;

struct SpaceName {
  char text[64];
};

}  // namespace

extern "C" {

void kokkosp_init_library(int, std::uint64_t, std::uint32_t, void*) {
  tracer.start();
}
void kokkosp_finalize_library() {
  tracer.finish();
}

void kokkosp_begin_parallel_for(const char* label, std::uint32_t, std::uint64_t* id) {
  *id = tracer.begin(file::Kind::kernel, label);
}
void kokkosp_begin_parallel_reduce(const char* label, std::uint32_t, std::uint64_t* id) {
  *id = tracer.begin(file::Kind::kernel, label);
}
void kokkosp_begin_parallel_scan(const char* label, std::uint32_t, std::uint64_t* id) {
  *id = tracer.begin(file::Kind::kernel, label);
}
void kokkosp_end_parallel_for(std::uint64_t id) {
  tracer.end(id);
}
void kokkosp_end_parallel_reduce(std::uint64_t id) {
  tracer.end(id);
}
void kokkosp_end_parallel_scan(std::uint64_t id) {
  tracer.end(id);
}

void kokkosp_begin_deep_copy(SpaceName to, const char* to_label, const void*, SpaceName from,
                             const char* from_label, const void*, std::uint64_t bytes) {
  const auto place = [](const char* label, const SpaceName& space) {
    return std::string(label) + " (" +
           std::string(space.text, strnlen(space.text, sizeof space.text)) + ")";
  };
  open_copies.push_back(tracer.begin(
      file::Kind::copy, "copy " + place(from_label, from) + " to " + place(to_label, to), bytes));
}

void kokkosp_end_deep_copy() {
  if (open_copies.empty()) return;
  tracer.end(open_copies.back());
  open_copies.pop_back();
}

}  // extern "C"
