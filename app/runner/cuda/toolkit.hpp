#pragma once

#include <memory>
#include "measure.hpp"

// All that needs the CUDA Toolkit. It knows nothing of Kokkos, and is linked only if `is_used`.
namespace overrun::runner::cuda {

#ifdef OVERRUN_WITH_CUDA
inline constexpr bool is_used = true;
#else
inline constexpr bool is_used = false;
#endif

struct Device {
  std::string name;  // of the one in use
  std::string all;   // every GPU's name, joined by semicolons
  std::string versions;
  std::size_t cache_bytes = 0;
};

Device describe_device();
/// Reads the clock of the device in use through NVML. It tells nothing if NVML is unusable.
std::function<Bench::Clock()> clock_reader();

/// Compressed rows in device memory.
struct MatrixView {
  int rows = 0;
  std::size_t entries = 0;
  int* starts = nullptr;
  int* columns = nullptr;
  double* values = nullptr;
  std::shared_ptr<const void> owner;
};

template <typename DeviceMatrix>
MatrixView view_of(const DeviceMatrix& matrix) {
  return {matrix.rows(),         matrix.columns.size(), matrix.starts.data(),
          matrix.columns.data(), matrix.values.data(),  std::make_shared<DeviceMatrix>(matrix)};
}

// Baselines. Each takes its reset and its check from `ours`.

Variant copy(const Variant& ours, void* to, const void* from, std::size_t bytes);
void add_spmv(Variants& variants, const Variant& ours, const MatrixView& a, double* x, double* y);
void add_spgemm(Variants& variants, const Variant& ours, const MatrixView& a, const MatrixView& c);
void add_trsv(Variants& variants, const Variant& ours, const MatrixView& lower, double* b,
              double* x);

}  // namespace overrun::runner::cuda
