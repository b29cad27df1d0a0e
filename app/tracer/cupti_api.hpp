#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#ifdef OVERRUN_CHECK_CUPTI
#include <cupti.h>
#endif

// The little of CUPTI's binary interface that the tracer uses. Declaring it here lets a package
// that was built without the CUDA Toolkit use the one on the user's machine.
namespace overrun::tracer::cupti {

inline constexpr int success = 0;
inline constexpr int driver_domain = 1;
inline constexpr int call_begins = 0;
inline constexpr int kernel_activity = 10;
inline constexpr std::uint32_t flush_unfinished_too = 1;

struct Call {
  int site;
  const char* function;
  const void* parameters;
  void* result;
  const char* kernel;  // only for a launch
  void* context;
  std::uint32_t context_id;
  std::uint64_t* own_data;  // lasts from the call's beginning to its end
  std::uint32_t number;
};

/// How each version of the record begins. Later ones only add fields.
struct KernelRecord {
  int kind;
  std::array<std::byte, 12> cache_settings;
  std::uint64_t start;
  std::uint64_t end;
  std::array<std::byte, 16> device;
  std::uint32_t stream;
  std::array<std::byte, 40> shape;
  std::uint32_t launch;  // the `number` of its call
  std::int64_t grid;
  const char* name;
};

using OnCall = void (*)(void*, int domain, std::uint32_t function, const Call*);
using GiveBuffer = void (*)(std::uint8_t**, std::size_t* size, std::size_t* most_records);
using TakeBuffer = void (*)(void*, std::uint32_t, std::uint8_t*, std::size_t, std::size_t used);

struct Functions {
  int (*subscribe)(void** subscriber, OnCall, void*);
  int (*unsubscribe)(void* subscriber);
  int (*name_of_function)(int domain, std::uint32_t function, const char** name);
  int (*enable_callback)(std::uint32_t enable, void* subscriber, int domain, std::uint32_t);
  int (*register_buffers)(GiveBuffer, TakeBuffer);
  int (*enable_activity)(int kind);
  int (*next_record)(std::uint8_t* buffer, std::size_t used, KernelRecord**);
  int (*flush)(std::uint32_t flags);
  int (*timestamp)(std::uint64_t*);
};

#ifdef OVERRUN_CHECK_CUPTI
static_assert(success == CUPTI_SUCCESS && driver_domain == CUPTI_CB_DOMAIN_DRIVER_API);
static_assert(call_begins == CUPTI_API_ENTER);
static_assert(kernel_activity == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
static_assert(flush_unfinished_too == CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
static_assert(offsetof(Call, function) == offsetof(CUpti_CallbackData, functionName));
static_assert(offsetof(Call, kernel) == offsetof(CUpti_CallbackData, symbolName));
static_assert(offsetof(Call, own_data) == offsetof(CUpti_CallbackData, correlationData));
static_assert(offsetof(Call, number) == offsetof(CUpti_CallbackData, correlationId));

template <typename Record>
constexpr bool begins_as_declared =
    offsetof(KernelRecord, start) == offsetof(Record, start) &&
    offsetof(KernelRecord, end) == offsetof(Record, end) &&
    offsetof(KernelRecord, stream) == offsetof(Record, streamId) &&
    offsetof(KernelRecord, launch) == offsetof(Record, correlationId) &&
    offsetof(KernelRecord, name) == offsetof(Record, name);
static_assert(begins_as_declared<CUpti_ActivityKernel4>);  // CUDA 9
static_assert(begins_as_declared<CUpti_ActivityKernel9>);  // CUDA 12
#if CUDA_VERSION >= 13000
static_assert(begins_as_declared<CUpti_ActivityKernel10>);
#endif
#endif

}  // namespace overrun::tracer::cupti
