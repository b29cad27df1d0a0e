#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <array>
#include <stdexcept>
#include "cuda/toolkit.hpp"

namespace overrun::runner::cuda {
namespace {

void must(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string(cudaGetErrorName(status)) + ": " +
                             cudaGetErrorString(status));
}

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

int current_device() {
  int device = 0;
  must(cudaGetDevice(&device));
  return device;
}

/// NVML comes with the driver, and some toolkits lack its header, so it is looked up by name.
class Nvml {
 public:
  /// Whether the function exists and succeeds.
  template <typename... Arguments>
  bool call(const char* name, Arguments... arguments) const {
    void* function = library_ != nullptr ? dlsym(library_, name) : nullptr;
    return function != nullptr &&
           reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
  }

 private:
  void* library_ = dlopen("libnvidia-ml.so.1", RTLD_NOW);
};

std::string throttling_of(const Nvml& nvml, void* device) {
  constexpr unsigned long long heat = 0x20 | 0x40;
  constexpr unsigned long long power = 0x4 | 0x80;
  constexpr unsigned long long slowdown = 0x8;
  unsigned long long reasons = 0;
  if (!nvml.call("nvmlDeviceGetCurrentClocksEventReasons", device, &reasons))
    nvml.call("nvmlDeviceGetCurrentClocksThrottleReasons", device, &reasons);
  if ((reasons & heat) != 0) return "heat";
  if ((reasons & power) != 0) return "power cap";
  if ((reasons & slowdown) != 0) return "hardware slowdown";
  return "";
}

}  // namespace

Device describe_device() {
  Device device;
  int count = 0;
  must(cudaGetDeviceCount(&count));
  for (int i = 0; i < count; ++i) {
    cudaDeviceProp properties{};
    must(cudaGetDeviceProperties(&properties, i));
    device.all += (i > 0 ? "; " : "") + std::string(properties.name);
    if (i != current_device()) continue;
    device.name = properties.name;
    device.cache_bytes = static_cast<std::size_t>(properties.l2CacheSize);
  }
  int driver = 0;
  must(cudaDriverGetVersion(&driver));
  device.versions = "CUDA " + version_text(CUDART_VERSION) + ", driver for " + version_text(driver);
  return device;
}

std::function<Bench::Clock()> clock_reader() {
  // NVML numbers devices in its own way; the bus id is common to both.
  std::array<char, 32> bus{};
  must(cudaDeviceGetPCIBusId(bus.data(), bus.size(), current_device()));
  const Nvml nvml;
  void* device = nullptr;
  const bool found = nvml.call("nvmlInit_v2") &&
                     nvml.call("nvmlDeviceGetHandleByPciBusId_v2", bus.data(), &device);
  return [nvml, found, device] {
    constexpr int multiprocessor_clock = 1;
    unsigned megahertz = 0;
    if (!found || !nvml.call("nvmlDeviceGetClockInfo", device, multiprocessor_clock, &megahertz))
      return Bench::Clock{};
    return Bench::Clock{static_cast<double>(megahertz), throttling_of(nvml, device)};
  };
}

Variant copy(const Variant& ours, void* to, const void* from, std::size_t bytes) {
  auto variant = ours;
  variant.name = "cudaMemcpy";
  variant.is_baseline = true;
  variant.run = [=] { must(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice)); };
  return variant;
}

}  // namespace overrun::runner::cuda
