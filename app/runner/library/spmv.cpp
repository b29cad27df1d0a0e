#include "library/types.hpp"

#include <KokkosSparse_spmv.hpp>

namespace overrun::runner::library {

template <typename Offset>
Variant spmv(Variant like, const DeviceMatrix<Offset>& a, const Array<double>& x,
             const Array<double>& y) {
  auto variant = as_library_variant<Offset>(std::move(like));
  if constexpr (is_instantiated<Offset>()) {
    variant.run = [crs = crs_of(a), in = Vector<double>(x), out = Vector<double>(y)] {
      KokkosSparse::spmv("N", 1.0, crs, in, 0.0, out);
    };
  }
  return variant;
}

template Variant spmv(Variant, const DeviceMatrix<int>&, const Array<double>&,
                      const Array<double>&);
template Variant spmv(Variant, const DeviceMatrix<std::size_t>&, const Array<double>&,
                      const Array<double>&);

}  // namespace overrun::runner::library
