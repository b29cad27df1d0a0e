#pragma once

#include "kernels/common.hpp"

// The routines of Kokkos Kernels, for int and size_t offsets. They are linked only if `is_used`.
namespace overrun::runner::library {

#ifdef OVERRUN_WITH_KOKKOS_KERNELS
inline constexpr bool is_used = true;
#else
inline constexpr bool is_used = false;
#endif

/// `like` gives each its bytes, its reset and its check.
template <typename Offset>
Variant spmv(Variant like, const DeviceMatrix<Offset>& a, const Array<double>& x,
             const Array<double>& y);

/// Symmetric sweeps. The colouring is untimed.
template <typename Offset>
Variant gauss_seidel(Variant like, const DeviceMatrix<Offset>& a, const Array<double>& b,
                     const Array<double>& x, int sweeps);

/// Both phases of C = A A. It allocates C itself, and leaves it in `c`.
template <typename Offset>
Variant spgemm(Variant like, const DeviceMatrix<Offset>& a,
               const std::shared_ptr<DeviceMatrix<Offset>>& c);

}  // namespace overrun::runner::library
