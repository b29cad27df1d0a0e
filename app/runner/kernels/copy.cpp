#include "cuda/toolkit.hpp"
#include "kernels/common.hpp"

// The bandwidth ceiling: one array into another.

namespace overrun::runner::kernels::copy {
namespace {

/// Sixteen bytes are the widest load of a GPU thread.
struct alignas(16) Pair {
  double first;
  double second;
};

void copy_pairs(const Array<double>& to, const Array<double>& from) {
  auto* target = reinterpret_cast<Pair*>(to.data());
  const auto* source = reinterpret_cast<const Pair*>(from.data());
  Kokkos::parallel_for(
      "copy", Range(0, static_cast<std::int64_t>(from.size() / 2)),
      KOKKOS_LAMBDA(std::int64_t i) { target[i] = source[i]; });
}

Variants make(Request& request) {
  const auto bytes =
      static_cast<std::size_t>(request.options.count("mebibytes", on_gpu ? 2048 : 256, 1, 1 << 20))
      << 20;
  const auto expected = shared(random_vector(bytes / sizeof(double)));
  const auto from = to_device<double>("from", *expected);
  const auto to = new_array<double>("to", from.size());
  auto variant = expecting({"", "", 2.0 * static_cast<double>(bytes)}, to, expected, 0);
  variant.run = [=] { copy_pairs(to, from); };
  Variants variants{variant};
  if constexpr (cuda::is_used)
    variants.push_back(cuda::copy(variant, to.data(), from.data(), bytes));
  return variants;
}

const Registration registration("copy", make);

}  // namespace
}  // namespace overrun::runner::kernels::copy
