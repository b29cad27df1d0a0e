#include "kernels/common.hpp"

// Copies a column-major host array into one slice of a larger device array. It goes through a
// staging array, since a device kernel must not read the host's memory.

namespace overrun::runner::kernels::strided_copy {
namespace {

constexpr double untouched = -1;

void spread(const Array<double>& whole, const Array<double>& staged, std::int64_t stride) {
  Kokkos::parallel_for(
      "strided_copy", Range(0, static_cast<std::int64_t>(staged.size())),
      KOKKOS_LAMBDA(std::int64_t i) { whole(i * stride + stride - 1) = staged(i); });
}

Variants make(Request& request) {
  const auto size = static_cast<std::size_t>(request.options.count("rows", 3, 1, 1 << 20)) *
                    static_cast<std::size_t>(request.options.count("columns", 3, 1, 1 << 20));
  const auto stride = static_cast<std::size_t>(request.options.count("stride", 8, 1, 4096));
  const auto source = shared(random_vector(size));
  std::vector<double> expected(size * stride, untouched);
  for (std::size_t i = 0; i < size; ++i) expected[(i + 1) * stride - 1] = (*source)[i];
  const auto staged = new_array<double>("staged", size);
  const auto whole = new_array<double>("whole", size * stride);
  auto variant = expecting({"", "", 2.0 * sizeof(double) * static_cast<double>(size)}, whole,
                           shared(std::move(expected)), 0, untouched);
  variant.run = [=] {
    Kokkos::deep_copy(staged,
                      Kokkos::View<const double*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>(
                          source->data(), size));
    spread(whole, staged, static_cast<std::int64_t>(stride));
  };
  return {variant};
}

const Registration registration("strided_copy", make);

}  // namespace
}  // namespace overrun::runner::kernels::strided_copy
