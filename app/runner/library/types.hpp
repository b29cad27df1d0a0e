#pragma once

#include "library/routines.hpp"

#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_CrsMatrix.hpp>

namespace overrun::runner::library {

// With these types, a call reaches what the library has compiled already.
using Device = Kokkos::Device<Space, Space::memory_space>;
template <typename T>
using Vector = Kokkos::View<T*, Kokkos::LayoutLeft, Device>;
template <typename Offset>
using Crs = KokkosSparse::CrsMatrix<double, int, Device, void, Offset>;
template <typename Offset>
using Handle =
    KokkosKernels::Experimental::KokkosKernelsHandle<Offset, int, double, Space,
                                                     Space::memory_space, Space::memory_space>;

/// Whether the library can be called with this offset type.
template <typename Offset>
constexpr bool is_instantiated() {
#if !defined(KOKKOSKERNELS_ETI_ONLY)
  return true;
#elif !defined(KOKKOSKERNELS_INST_DOUBLE) || !defined(KOKKOSKERNELS_INST_ORDINAL_INT)
  return false;
#elif defined(KOKKOSKERNELS_INST_OFFSET_INT) && defined(KOKKOSKERNELS_INST_OFFSET_SIZE_T)
  return true;
#elif defined(KOKKOSKERNELS_INST_OFFSET_INT)
  return std::is_same_v<Offset, int>;
#else
  return std::is_same_v<Offset, std::size_t>;
#endif
}

template <typename Offset>
Variant as_library_variant(Variant like) {
  like.name = "Kokkos Kernels";
  like.is_baseline = true;
  if (!is_instantiated<Offset>()) like.obstacle = "Kokkos Kernels is built without these types";
  return like;
}

template <typename Offset>
Crs<Offset> crs_of(const DeviceMatrix<Offset>& a) {
  return Crs<Offset>("a", a.rows(), a.rows(), static_cast<Offset>(a.columns.size()), a.values,
                     a.starts, a.columns);
}

}  // namespace overrun::runner::library
