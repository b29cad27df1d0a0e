#include <unistd.h>
#include <fstream>
#include <sstream>
#include "cuda/toolkit.hpp"
#include "kernels/common.hpp"
#include "library/routines.hpp"
#include "measure.hpp"
#include "record.hpp"

// overrun-runner [KERNEL [offsets=int,size_t] [milliseconds=N] [cache=warm|cold] [SIZE=VALUE]...]
// With no kernel it only says what it is. docs/reference/replay.md describes the records.

namespace overrun::runner {
namespace {

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.rfind("model name", 0) == 0 && line.find(": ") != std::string::npos)
      return line.substr(line.find(": ") + 2);
  }
  return "host processor";
}

cuda::Device describe_device() {
  if constexpr (cuda::is_used) return cuda::describe_device();
  constexpr long usual_cache = 64L << 20;
  return {on_gpu ? std::string(Space::name()) + " device" : processor_name(), "", "",
          static_cast<std::size_t>(std::max(sysconf(_SC_LEVEL3_CACHE_SIZE), usual_cache))};
}

void introduce(const cuda::Device& device) {
  const auto version = std::to_string(KOKKOS_VERSION / 10000) + "." +
                       std::to_string(KOKKOS_VERSION / 100 % 100) + "." +
                       std::to_string(KOKKOS_VERSION % 100);
  std::string kernels;
  for (const auto& entry : Registration::all())
    kernels += (kernels.empty() ? "" : " ") + entry.first;
#if !defined(OVERRUN_DEBUG) && !defined(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK)
  const std::string mode = "opt";
#else
  const std::string mode = "debug";
#endif
  Record("runner")
      .add("backend", Space::name())
      .add("device", device.name)
      .add("gpus", device.all)
      .add("mode", mode)
      .add("kernels", kernels)
      .add("toolchain", "Kokkos " + version + ", " + OVERRUN_COMPILER +
                            (device.versions.empty() ? "" : ", " + device.versions) +
                            (library::is_used ? ", with Kokkos Kernels" : ""));
}

/// Reads more than the last cache holds. Writing would leave dirty lines for the kernel to evict.
void sweep_cache(const Array<double>& junk) {
  double sum = 0;
  Kokkos::parallel_reduce(
      "overrun: flush the cache", Range(0, static_cast<std::int64_t>(junk.size())),
      KOKKOS_LAMBDA(std::int64_t i, double& part) { part += junk(i); }, sum);
}

std::vector<std::string> offsets_in(const std::string& list) {
  std::vector<std::string> offsets;
  std::istringstream words(list);
  for (std::string word; std::getline(words, word, ',');) {
    if (word != "int" && word != "size_t")
      throw std::runtime_error("an offset is int or size_t, not '" + word + "'");
    offsets.push_back(word);
  }
  return offsets;
}

void run(const std::vector<std::string>& words) {
  const auto device = describe_device();
  introduce(device);
  if (words.empty()) return;
  const auto kernel = Registration::all().find(words.front());
  if (kernel == Registration::all().end())
    throw std::runtime_error("there is no kernel '" + words.front() + "'");
  Request request{Options({words.begin() + 1, words.end()}), {}};
  auto& options = request.options;
  request.offsets = offsets_in(options.text("offsets", "int,size_t"));
  Bench bench;
  bench.fence = [] { Kokkos::fence(); };
  bench.budget_seconds = options.count("milliseconds", 5000) / 1000.0;
  if (options.text("cache", "warm") == "cold")
    bench.flush_cache = [junk = Array<double>("junk", 2 * device.cache_bytes / sizeof(double))] {
      sweep_cache(junk);
    };
  if constexpr (cuda::is_used) bench.clock = cuda::clock_reader();
  options.take_used();
  const Kokkos::Timer setting_up;
  const auto variants = kernel->second(request);
  bench.spent_seconds = setting_up.seconds();
  options.refuse_others();
  Record("sizes").add("sizes", options.take_used());
  measure(variants, bench);
}

}  // namespace
}  // namespace overrun::runner

int main(int argc, char** argv) {
  using overrun::runner::Record;
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    overrun::runner::run({argv + 1, argv + argc});
    Record("end").add("version", 1);
    return 0;
  } catch (const std::bad_alloc&) {
    Record("error").add("message", "there is not enough memory for these sizes");
  } catch (const std::exception& error) {
    Record("error").add("message", error.what());
  }
  return 1;
}
