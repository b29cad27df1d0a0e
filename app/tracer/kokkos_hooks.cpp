#include "recorder.hpp"

#include <cstdlib>
#include <cstring>

// The functions that Kokkos looks up in a Kokkos Tools connector.
namespace {

using overrun::tracer::Kind;
using overrun::tracer::Recorder;

struct SpaceName {
  std::array<char, 64> text;

  std::string_view view() const { return {text.data(), strnlen(text.data(), text.size())}; }
};

/// Kokkos ends a copy without saying which.
struct OpenCopies {
  std::array<overrun::tracer::Ticket, 16> tickets;  // a ring, as a copy that throws never ends
  std::size_t count = 0;
};
thread_local OpenCopies open_copies;

/// The top byte of a device's number is its backend.
bool is_cuda(std::uint32_t device) {
  constexpr std::uint32_t cuda_backend = 2;
  return device >> 24 == cuda_backend;
}

/// In place of a ticket, for a fence of the GPU that is part of another call.
constexpr std::uint64_t inner_fence = 1;

}  // namespace

extern "C" {

void kokkosp_init_library(int, std::uint64_t, std::uint32_t, void*) {
  if (Recorder::instance().start()) Recorder::instance().count_from_now();
}
void kokkosp_finalize_library() {
  Recorder::instance().finish();
}

/// The settings begin with whether Kokkos is to fence each kernel. By now it has started CUDA.
void kokkosp_request_tool_settings(std::uint32_t, bool* fences) {
  *fences = !Recorder::instance().has_gpu_times() ||
            std::getenv(overrun::trace_file::fences_variable) != nullptr;
}

void kokkosp_begin_parallel_for(const char* label, std::uint32_t, std::uint64_t* id) {
  *id = Recorder::instance().begin(Kind::kernel, label);
}
void kokkosp_begin_parallel_reduce(const char* label, std::uint32_t, std::uint64_t* id) {
  *id = Recorder::instance().begin(Kind::kernel, label);
}
void kokkosp_begin_parallel_scan(const char* label, std::uint32_t, std::uint64_t* id) {
  *id = Recorder::instance().begin(Kind::kernel, label);
}
void kokkosp_end_parallel_for(std::uint64_t id) {
  Recorder::instance().end(id);
}
void kokkosp_end_parallel_reduce(std::uint64_t id) {
  Recorder::instance().end(id);
}
void kokkosp_end_parallel_scan(std::uint64_t id) {
  Recorder::instance().end(id);
}

void kokkosp_allocate_data(SpaceName space, const char*, const void*, std::uint64_t) {
  if (space.view() == "Cuda") Recorder::expect_header();
}

void kokkosp_begin_fence(const char* label, std::uint32_t device, std::uint64_t* id) {
  auto& recorder = Recorder::instance();
  if (!is_cuda(device) || !recorder.has_gpu_times()) {
    *id = overrun::tracer::not_recorded;
  } else if (Recorder::is_in_call()) {
    *id = inner_fence;
  } else if (std::string_view(label).starts_with("SharedAllocationRecord")) {
    *id = recorder.begin_header();
  } else {
    *id = recorder.begin_wait();
  }
}
void kokkosp_end_fence(std::uint64_t id) {
  if (id == overrun::tracer::not_recorded) return;
  if (id != inner_fence) Recorder::instance().end(id);
  Recorder::instance().note_idle_gpu();
}

void kokkosp_push_profile_region(const char* label) {
  Recorder::instance().push_region(label);
}
void kokkosp_pop_profile_region() {
  Recorder::instance().pop_region();
}

void kokkosp_begin_deep_copy(SpaceName to, const char* to_label, const void*, SpaceName from,
                             const char* from_label, const void*, std::uint64_t bytes) {
  constexpr std::size_t usual_label = 128;
  std::string label;
  label.reserve(usual_label);
  label.append("copy ").append(from_label).append(" (").append(from.view());
  label.append(") to ").append(to_label).append(" (").append(to.view()).append(")");
  open_copies.tickets[open_copies.count++ % open_copies.tickets.size()] =
      Recorder::instance().begin(Kind::copy, label, bytes);
  Recorder::instance().note_queued_copy();
}

void kokkosp_end_deep_copy() {
  if (open_copies.count == 0) return;
  Recorder::instance().end(open_copies.tickets[--open_copies.count % open_copies.tickets.size()]);
}

}  // extern "C"
