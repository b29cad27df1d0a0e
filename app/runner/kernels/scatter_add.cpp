#include "kernels/common.hpp"

// Each index adds to three columns of the next ten rows, atomically, in two passes.

namespace overrun::runner::kernels::scatter_add {
namespace {

constexpr int reach = 10;
constexpr int passes = 2;

void scatter(const Array<double>& sums, std::int64_t rows) {
  Kokkos::parallel_for(
      "scatter_add", Range(0, rows), KOKKOS_LAMBDA(std::int64_t i) {
        for (int step = 0; step < reach; ++step) {
          const auto row = (i + step) % rows;
          Kokkos::atomic_add(&sums(row), 4.2);
          Kokkos::atomic_add(&sums(rows + row), 2.0);
          Kokkos::atomic_add(&sums(2 * rows + row), 1.0);
        }
      });
}

Variants make(Request& request) {
  const int rows = request.options.count("rows", 10'000'000);
  std::vector<double> expected;
  for (const double term : {4.2, 2.0, 1.0})
    expected.insert(expected.end(), static_cast<std::size_t>(rows), passes * reach * term);
  const auto sums = new_array<double>("sums", expected.size());
  auto variant = expecting({"", "", 2.0 * passes * 3 * sizeof(double) * rows}, sums,
                           shared(std::move(expected)), 1e-13, 0);
  variant.run = [sums, rows] {
    for (int pass = 0; pass < passes; ++pass) scatter(sums, rows);
  };
  return {variant};
}

const Registration registration("scatter_add", make);

}  // namespace
}  // namespace overrun::runner::kernels::scatter_add
