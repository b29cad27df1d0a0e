#pragma once

#include <Kokkos_Core.hpp>
#include <limits>
#include <memory>
#include "matrix.hpp"
#include "variant.hpp"

namespace overrun::runner {

using Space = Kokkos::DefaultExecutionSpace;
using Teams = Kokkos::TeamPolicy<Space>;
using Team = Teams::member_type;
using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>;
template <typename T>
using Array = Kokkos::View<T*, Space>;

inline constexpr bool on_gpu =
    !Kokkos::SpaceAccessibility<Kokkos::HostSpace, Space::memory_space>::accessible;

/// A team size or a vector length that suits a GPU; 1 on the host.
constexpr int gpu_width(int width) {
  return on_gpu ? width : 1;
}

template <typename T>
Array<T> new_array(const std::string& name, std::size_t size) {
  return Array<T>(Kokkos::view_alloc(Kokkos::WithoutInitializing, name), size);
}

template <typename T, typename From>
Array<T> to_device(const std::string& name, const std::vector<From>& values) {
  auto array = new_array<T>(name, values.size());
  auto mirror = Kokkos::create_mirror_view(array);
  std::copy(values.begin(), values.end(), mirror.data());
  Kokkos::deep_copy(array, mirror);
  return array;
}

template <typename T>
auto to_host(const Array<T>& array) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), array);
}

/// Sets a variant up to poison `output` before each run and to compare it with `expected` after.
inline Variant expecting(Variant variant, const Array<double>& output,
                         const std::shared_ptr<const std::vector<double>>& expected,
                         double tolerance,
                         double start = std::numeric_limits<double>::quiet_NaN()) {
  variant.reset = [output, start] { Kokkos::deep_copy(output, start); };
  variant.check = [output, expected, tolerance] {
    return mismatch(to_host(output).data(), *expected, tolerance);
  };
  return variant;
}

template <typename T>
std::shared_ptr<const T> shared(T value) {
  return std::make_shared<const T>(std::move(value));
}

template <typename Offset>
struct DeviceMatrix {
  explicit DeviceMatrix(const Matrix& matrix)
      : starts(to_device<Offset>("starts", matrix.starts)),
        columns(to_device<int>("columns", matrix.columns)),
        values(to_device<double>("values", matrix.values)) {}

  int rows() const { return static_cast<int>(starts.size() - 1); }
  double bytes() const {
    return static_cast<double>(starts.size() * sizeof(Offset) + columns.size() * sizeof(int) +
                               values.size() * sizeof(double));
  }

  Array<Offset> starts;
  Array<int> columns;
  Array<double> values;
};

/// Calls `add(Offset{}, variants)` for each offset type that was asked for and can count `entries`.
template <typename Add>
Variants for_each_offset(const Request& request, std::size_t entries, Add add) {
  Variants variants;
  for (const auto& offset : request.offsets) {
    const auto first = variants.size();
    if (offset == "size_t") {
      add(std::size_t{}, variants);
    } else if (entries < std::numeric_limits<int>::max() - (1U << 16)) {  // loops step past the end
      add(int{}, variants);
    } else {
      variants.emplace_back().obstacle = "int cannot count " + std::to_string(entries) + " entries";
    }
    for (auto i = first; i < variants.size(); ++i) variants[i].offset = offset;
  }
  return variants;
}

/// Makes a kernel known by its name. A new kernel needs one of these in its file, and a line in
/// the `stand_ins` of core/execute/stand_ins.cpp.
struct Registration {
  using Make = Variants (*)(Request&);

  Registration(const char* name, Make make) { all()[name] = make; }

  static std::map<std::string, Make>& all() {
    static std::map<std::string, Make> kernels;
    return kernels;
  }
};

}  // namespace overrun::runner
