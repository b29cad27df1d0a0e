#include "cupti_api.hpp"
#include "recorder.hpp"

#include <dlfcn.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <thread>

// The CUDA driver loads the tracer too, into any program. Through CUPTI it then sees the calls that
// Kokkos does not report, and gets the GPU's own time for each kernel.
namespace overrun::tracer {
namespace {

enum class DriverCall : std::uint8_t { launch, copy, queued_copy, allocation, wait };

constexpr std::uint32_t most_driver_functions = 2048;
constexpr std::size_t buffer_bytes = 4 << 20;
/// A program that is killed loses the GPU times since the last flush.
constexpr auto flush_interval = std::chrono::milliseconds(200);
/// Watching a call costs half a microsecond. A function that Kokkos has called so often, and hardly
/// anything else, is left to Kokkos to report.
constexpr int calls_by_kokkos_to_watch = 4000;
constexpr int outweighed_by_another_call = 100;

cupti::Functions library;
std::array<DriverCall, most_driver_functions> driver_calls;
std::int64_t clock_offset = 0;  // CUPTI's clock less the recorder's
void* subscriber = nullptr;
std::array<std::atomic<std::int64_t>, most_driver_functions> calls_by_kokkos;
std::mutex flushing;
bool is_exiting = false;

std::optional<DriverCall> classify(std::string_view name) {
  const auto holds = [&](std::string_view part) { return name.find(part) != name.npos; };
  if (name.starts_with("cuLaunchKernel") || name.starts_with("cuLaunchCooperativeKernel") ||
      name.starts_with("cuGraphLaunch"))
    return DriverCall::launch;
  if (name.starts_with("cuMemcpy"))
    return holds("Async") ? DriverCall::queued_copy : DriverCall::copy;
  if (name.starts_with("cuMemset") || name.starts_with("cuMemAlloc") ||
      name.starts_with("cuMemFree") || name.starts_with("cuMemHostAlloc") || holds("HostRegister"))
    return DriverCall::allocation;
  if (holds("Synchronize")) return DriverCall::wait;
  return std::nullopt;
}

/// A library's kernels get the name of the region around them, as theirs say little.
Ticket begin_launch(const cupti::Call& call) {
  auto& recorder = Recorder::instance();
  if (const auto region = recorder.region(); !region.empty())
    return recorder.begin(Kind::kernel, region);
  const bool is_graph = std::string_view(call.function).starts_with("cuGraph");
  return recorder.begin(Kind::kernel,
                        is_graph || call.kernel == nullptr ? call.function : call.kernel);
}

Ticket begin_driver_call(DriverCall kind, const cupti::Call& call) {
  auto& recorder = Recorder::instance();
  switch (kind) {
    case DriverCall::launch: return begin_launch(call);
    case DriverCall::copy:
    case DriverCall::queued_copy:
      if (Recorder::is_header_expected()) return recorder.begin_header();
      return recorder.begin(Kind::copy, call.function);
    case DriverCall::allocation: return recorder.begin(Kind::allocation, call.function);
    case DriverCall::wait: break;
  }
  return recorder.begin_wait();
}

void on_driver_call(void*, int, std::uint32_t function, const cupti::Call* call) {
  auto& recorder = Recorder::instance();
  const auto kind = driver_calls[function];
  if (call->site == cupti::call_begins) {
    const bool is_own_call = !Recorder::is_in_call() && !recorder.is_finished();
    calls_by_kokkos[function] +=
        !is_own_call || Recorder::is_header_expected() ? 1 : -outweighed_by_another_call;
    *call->own_data = is_own_call ? begin_driver_call(kind, *call) : not_recorded;
    if (kind == DriverCall::launch) recorder.note_launch(call->number);
    return;
  }
  if (*call->own_data != not_recorded) recorder.end(*call->own_data);
  if (kind == DriverCall::queued_copy) recorder.note_queued_copy();
  if (kind == DriverCall::wait || kind == DriverCall::copy) recorder.note_idle_gpu();
  if (kind != DriverCall::launch && calls_by_kokkos[function] >= calls_by_kokkos_to_watch)
    library.enable_callback(0, subscriber, cupti::driver_domain, function);
}

void give_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *buffer = new std::uint8_t[buffer_bytes];
  *size = buffer_bytes;
  *most_records = 0;  // as many as fit
}

void take_buffer(void*, std::uint32_t, std::uint8_t* buffer, std::size_t, std::size_t used) {
  cupti::KernelRecord* record = nullptr;
  while (library.next_record(buffer, used, &record) == cupti::success) {
    if (record->kind != cupti::kernel_activity || record->end <= record->start) continue;
    Recorder::instance().add_gpu_time(
        record->launch, record->name != nullptr ? record->name : "",
        {.start = static_cast<std::int64_t>(record->start) - clock_offset,
         .length = static_cast<std::int64_t>(record->end - record->start),
         .track = trace_file::first_gpu_track + record->stream});
  }
  delete[] buffer;
}

void flush_until_exit() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);  // signals are for the program's own threads
  for (;;) {
    std::this_thread::sleep_for(flush_interval);
    const std::scoped_lock lock(flushing);
    if (is_exiting) return;
    library.flush(0);
  }
}

void flush_at_exit() {
  const std::scoped_lock lock(flushing);
  is_exiting = true;
  library.flush(cupti::flush_unfinished_too);
  Recorder::instance().finish();
}

bool load_cupti() {
  const char* path = std::getenv(trace_file::cupti_variable);
  void* handle = dlopen(path != nullptr ? path : "libcupti.so", RTLD_NOW);
  if (handle == nullptr) return false;
  const auto load = [&]<typename Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(handle, name));
    return function != nullptr;
  };
  return load(library.subscribe, "cuptiSubscribe") &&
         load(library.unsubscribe, "cuptiUnsubscribe") &&
         load(library.name_of_function, "cuptiGetCallbackName") &&
         load(library.enable_callback, "cuptiEnableCallback") &&
         load(library.register_buffers, "cuptiActivityRegisterCallbacks") &&
         load(library.enable_activity, "cuptiActivityEnable") &&
         load(library.next_record, "cuptiActivityGetNextRecord") &&
         load(library.flush, "cuptiActivityFlushAll") &&
         load(library.timestamp, "cuptiGetTimestamp");
}

void watch_driver_calls() {
  for (std::uint32_t function = 1; function < most_driver_functions; ++function) {
    const char* name = nullptr;
    if (library.name_of_function(cupti::driver_domain, function, &name) != cupti::success) break;
    const auto kind = classify(name);
    if (!kind) continue;
    driver_calls[function] = *kind;
    library.enable_callback(1, subscriber, cupti::driver_domain, function);
  }
}

/// If CUPTI is missing or refuses, as under another profiler, Kokkos's fences time the kernels.
void start_cupti() {
  auto& recorder = Recorder::instance();
  if (!load_cupti() || library.subscribe(&subscriber, on_driver_call, nullptr) != cupti::success)
    return;
  if (library.register_buffers(give_buffer, take_buffer) != cupti::success ||
      library.enable_activity(cupti::kernel_activity) != cupti::success || !recorder.start()) {
    library.unsubscribe(subscriber);
    return;
  }
  std::uint64_t timestamp = 0;
  library.timestamp(&timestamp);
  clock_offset = static_cast<std::int64_t>(timestamp) - recorder.now();
  recorder.note_gpu_times();
  watch_driver_calls();
  std::atexit(flush_at_exit);
  std::thread(flush_until_exit).detach();
}

}  // namespace
}  // namespace overrun::tracer

// NOLINTNEXTLINE(readability-identifier-naming): the driver looks for this name.
extern "C" int InitializeInjection() {
  static std::once_flag once;
  std::call_once(once, overrun::tracer::start_cupti);
  return 1;
}
