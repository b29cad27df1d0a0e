#include "library/types.hpp"

#include <KokkosSparse_spgemm.hpp>

namespace overrun::runner::library {

template <typename Offset>
Variant spgemm(Variant like, const DeviceMatrix<Offset>& a,
               const std::shared_ptr<DeviceMatrix<Offset>>& c) {
  auto variant = as_library_variant<Offset>(std::move(like));
  if constexpr (is_instantiated<Offset>()) {
    variant.run = [crs = crs_of(a), c] {
      constexpr bool is_transposed = false;
      Handle<Offset> handle;
      handle.create_spgemm_handle();
      Crs<Offset> product;
      KokkosSparse::spgemm_symbolic(handle, crs, is_transposed, crs, is_transposed, product);
      KokkosSparse::spgemm_numeric(handle, crs, is_transposed, crs, is_transposed, product);
      Kokkos::deep_copy(c->starts, product.graph.row_map);
      c->columns = product.graph.entries;
      c->values = product.values;
    };
  }
  return variant;
}

template Variant spgemm(Variant, const DeviceMatrix<int>&,
                        const std::shared_ptr<DeviceMatrix<int>>&);
template Variant spgemm(Variant, const DeviceMatrix<std::size_t>&,
                        const std::shared_ptr<DeviceMatrix<std::size_t>>&);

}  // namespace overrun::runner::library
