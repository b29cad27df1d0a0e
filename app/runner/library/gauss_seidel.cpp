#include "library/types.hpp"

#include <KokkosSparse_gauss_seidel.hpp>

namespace overrun::runner::library {

template <typename Offset>
Variant gauss_seidel(Variant like, const DeviceMatrix<Offset>& a, const Array<double>& b,
                     const Array<double>& x, int sweeps) {
#if defined(KOKKOSKERNELS_VERSION) && KOKKOSKERNELS_VERSION >= 40700
  namespace sparse = KokkosSparse;
#else
  namespace sparse = KokkosSparse::Experimental;
#endif
  auto variant = as_library_variant<Offset>(std::move(like));
  if constexpr (is_instantiated<Offset>()) {
    constexpr bool is_symmetric = false;
    const auto crs = crs_of(a);
    const int rows = a.rows();
    const auto handle = std::make_shared<Handle<Offset>>();
    handle->create_gs_handle(KokkosSparse::GS_DEFAULT);
    sparse::gauss_seidel_symbolic(handle.get(), rows, rows, crs.graph.row_map, crs.graph.entries,
                                  is_symmetric);
    sparse::gauss_seidel_numeric(handle.get(), rows, rows, crs.graph.row_map, crs.graph.entries,
                                 crs.values, is_symmetric);
    variant.run = [handle, crs, rows, sweeps, in = Vector<double>(b), out = Vector<double>(x)] {
      constexpr bool starts_from_zero = true;
      constexpr bool reads_right_side = true;
      sparse::symmetric_gauss_seidel_apply(handle.get(), rows, rows, crs.graph.row_map,
                                           crs.graph.entries, crs.values, out, in, starts_from_zero,
                                           reads_right_side, 1.0, sweeps);
    };
  }
  return variant;
}

template Variant gauss_seidel(Variant, const DeviceMatrix<int>&, const Array<double>&,
                              const Array<double>&, int);
template Variant gauss_seidel(Variant, const DeviceMatrix<std::size_t>&, const Array<double>&,
                              const Array<double>&, int);

}  // namespace overrun::runner::library
