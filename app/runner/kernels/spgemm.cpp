#include <cmath>
#include "cuda/toolkit.hpp"
#include "kernels/common.hpp"
#include "library/routines.hpp"

// C = A A, a team for each row with a hash table: one pass counts the row's entries, and a second
// fills them in and sorts them, as cuSPARSE does.

namespace overrun::runner::kernels::spgemm {
namespace {

constexpr int no_key = -1;
constexpr int lanes = gpu_width(32);
constexpr int light_threads = gpu_width(2);
constexpr int heavy_threads = gpu_width(16);
constexpr std::int64_t most_scratch_slots = 2048;

/// A power of two that leaves the table a fifth empty.
KOKKOS_INLINE_FUNCTION std::int64_t slots_for(std::int64_t keys) {
  std::int64_t slots = 32;
  while (4 * slots < 5 * keys) slots *= 2;
  return slots;
}

/// A row's table lies in scratch memory if it fits, and else in a slice of `spare_keys`.
template <typename Offset, bool fills>
struct Pass {
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int row = takes_heavy_rows ? heavy_rows(team.league_rank()) : team.league_rank();
    if (!takes_heavy_rows && static_cast<std::int64_t>(bounds(row)) > heaviest_light_row) return;
    const auto slots = static_cast<unsigned>(
        slots_for(static_cast<std::int64_t>(fills ? starts(row + 1) - starts(row) : bounds(row))));
    auto* sums = static_cast<double*>(team.team_shmem().get_shmem(scratch_bytes()));
    int* count = reinterpret_cast<int*>(sums + (fills ? scratch_slots : 0));
    // Two calls, so that the compiler knows which kind of memory each one touches.
    if (slots <= scratch_slots) {
      multiply(team, row, slots, count + 1, sums, count);
    } else {
      multiply(team, row, slots, &spare_keys(spare_starts(row)), &spare_sums(spare_starts(row)),
               count);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void multiply(const Team& team, int row, unsigned slots, int* keys,
                                            double* sums, int* count) const {
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, slots), [&](unsigned slot) {
      keys[slot] = no_key;
      if (fills) sums[slot] = 0;
      if (slot == 0) *count = 0;
    });
    team.team_barrier();
    Kokkos::parallel_for(
        Kokkos::TeamThreadRange(team, a.starts(row), a.starts(row + 1)), [&](Offset i) {
          const int middle = a.columns(i);
          const double factor = fills ? a.values(i) : 0;
          Kokkos::parallel_for(
              Kokkos::ThreadVectorRange(team, a.starts(middle), a.starts(middle + 1)),
              [&](Offset k) {
                const int column = a.columns(k);
                unsigned slot = static_cast<unsigned>(column) * 107U & (slots - 1);
                for (;; slot = (slot + 1) & (slots - 1)) {
                  int key = *static_cast<volatile int*>(&keys[slot]);
                  if (key == no_key)
                    key = Kokkos::atomic_compare_exchange(&keys[slot], no_key, column);
                  if (key == no_key || key == column) break;
                }
                if (fills) Kokkos::atomic_add(&sums[slot], factor * a.values(k));
              });
        });
    team.team_barrier();
    if (fills) return write_sorted(team, row, slots, keys, sums);
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, slots), [&](unsigned slot) {
      if (keys[slot] != no_key) Kokkos::atomic_add(count, 1);
    });
    team.team_barrier();
    Kokkos::single(Kokkos::PerTeam(team), [&] { starts(row) = static_cast<Offset>(*count); });
  }

  /// A bitonic sort of the whole table. As unsigned numbers, the empty slots come last.
  KOKKOS_FORCEINLINE_FUNCTION void write_sorted(const Team& team, int row, unsigned slots,
                                                int* keys, double* sums) const {
    for (unsigned run = 2; run <= slots; run *= 2) {
      for (unsigned distance = run / 2; distance > 0; distance /= 2) {
        Kokkos::parallel_for(Kokkos::TeamVectorRange(team, slots / 2), [&](unsigned pair) {
          const unsigned low = 2 * pair - (pair & (distance - 1));
          const unsigned high = low + distance;
          const int low_key = keys[low];
          const int high_key = keys[high];
          const bool must_rise = (low & run) == 0;
          if (low_key == high_key ||
              (static_cast<unsigned>(low_key) < static_cast<unsigned>(high_key)) == must_rise)
            return;
          const double low_sum = sums[low];
          keys[low] = high_key;
          keys[high] = low_key;
          sums[low] = sums[high];
          sums[high] = low_sum;
        });
        team.team_barrier();
      }
    }
    const auto length = static_cast<unsigned>(starts(row + 1) - starts(row));
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, length), [&](unsigned place) {
      columns(starts(row) + place) = keys[place];
      values(starts(row) + place) = sums[place];
    });
  }

  KOKKOS_FUNCTION std::size_t scratch_bytes() const {
    return scratch_slots * (sizeof(int) + (fills ? sizeof(double) : 0)) + sizeof(double);
  }

  void launch(int teams, int threads, std::int64_t most_keys) {
    scratch_slots = static_cast<unsigned>(std::min(slots_for(most_keys), most_scratch_slots));
    Kokkos::parallel_for(
        fills ? "spgemm: fill" : "spgemm: count",
        Teams(teams, threads, lanes)
            .set_scratch_size(0, Kokkos::PerTeam(scratch_bytes() + sizeof(double))),
        *this);
  }

  /// The few heavy rows get large teams, so that they set neither the others' scratch size nor the
  /// end.
  void run(std::int64_t most_keys) {
    takes_heavy_rows = false;
    launch(a.rows(), light_threads, std::min(most_keys, heaviest_light_row));
    takes_heavy_rows = true;
    if (heavy_count > 0) launch(heavy_count, heavy_threads, most_keys);
  }

  DeviceMatrix<Offset> a;
  Array<Offset> bounds;  // on the entries of each row of C
  Array<std::int64_t> spare_starts;
  Array<int> spare_keys;
  Array<double> spare_sums;
  Array<Offset> starts;
  Array<int> heavy_rows;
  int heavy_count = 0;
  std::int64_t heaviest_light_row = 0;
  Array<int> columns;
  Array<double> values;
  unsigned scratch_slots = 0;
  bool takes_heavy_rows = false;
};

template <typename T>
void grow(Array<T>& array, const char* name, std::size_t size) {
  if (array.size() < size) array = new_array<T>(name, size);
}

/// Turns counts into starts, and returns their sum. The last entry is no count.
template <typename T>
std::size_t accumulate(const Array<T>& counts) {
  const auto last = static_cast<std::int64_t>(counts.size() - 1);
  Kokkos::parallel_scan(
      "spgemm: scan", Range(0, last + 1), KOKKOS_LAMBDA(std::int64_t i, T & sum, bool is_final) {
        const T count = i < last ? counts(i) : 0;
        if (is_final) counts(i) = sum;
        sum += count;
      });
  T total = 0;
  Kokkos::deep_copy(total, Kokkos::subview(counts, last));
  return static_cast<std::size_t>(total);
}

/// Those with more than three times the mean of products.
template <typename Offset>
void find_heavy_rows(Pass<Offset, true>& fill) {
  const auto bounds = fill.bounds;
  const auto heavy_rows = fill.heavy_rows;
  const std::int64_t rows = fill.a.rows();
  std::int64_t products = 0;
  Kokkos::parallel_reduce(
      "spgemm: products", Range(0, rows),
      KOKKOS_LAMBDA(std::int64_t row, std::int64_t & sum) {
        sum += static_cast<std::int64_t>(bounds(row));
      },
      products);
  const auto heaviest = fill.heaviest_light_row = 3 * products / rows;
  Kokkos::parallel_scan(
      "spgemm: heavy rows", Range(0, rows),
      KOKKOS_LAMBDA(std::int64_t row, int& count, bool is_final) {
        if (static_cast<std::int64_t>(bounds(row)) <= heaviest) return;
        if (is_final) heavy_rows(count) = static_cast<int>(row);
        ++count;
      },
      fill.heavy_count);
}

/// Arrays are kept from run to run, as cuSPARSE's buffers are.
template <typename Offset>
void square(Pass<Offset, true>& fill) {
  const auto a = fill.a;
  const auto bounds = fill.bounds;
  const auto spare_starts = fill.spare_starts;
  const auto starts = fill.starts;
  std::int64_t most = 0;
  Kokkos::parallel_reduce(
      "spgemm: bound", Range(0, a.rows()),
      KOKKOS_LAMBDA(std::int64_t row, std::int64_t & largest) {
        std::int64_t bound = 0;
        for (auto i = a.starts(row); i < a.starts(row + 1); ++i)
          bound += a.starts(a.columns(i) + 1) - a.starts(a.columns(i));
        if (const auto rows = static_cast<std::int64_t>(bounds.size()); bound > rows) bound = rows;
        bounds(row) = static_cast<Offset>(bound);
        spare_starts(row) = slots_for(bound) > most_scratch_slots ? slots_for(bound) : 0;
        if (bound > largest) largest = bound;
      },
      Kokkos::Max<std::int64_t>(most));
  const auto spare = accumulate(spare_starts);
  grow(fill.spare_keys, "spare_keys", spare);
  grow(fill.spare_sums, "spare_sums", spare);
  find_heavy_rows(fill);
  Pass<Offset, false>{
      a,      bounds,          spare_starts,     fill.spare_keys,        fill.spare_sums,
      starts, fill.heavy_rows, fill.heavy_count, fill.heaviest_light_row}
      .run(most);
  Kokkos::parallel_reduce(
      "spgemm: longest", Range(0, a.rows()),
      KOKKOS_LAMBDA(std::int64_t row, std::int64_t & largest) {
        if (static_cast<std::int64_t>(starts(row)) > largest)
          largest = static_cast<std::int64_t>(starts(row));
      },
      Kokkos::Max<std::int64_t>(most));
  const auto entries = accumulate(starts);
  grow(fill.columns, "c_columns", entries);
  grow(fill.values, "c_values", entries);
  fill.run(most);
}

Matrix square_on_host(const Matrix& a) {
  Matrix c;
  std::vector<std::pair<int, double>> row;
  std::vector<std::size_t> places(static_cast<std::size_t>(a.rows()));
  for (int r = 0; r < a.rows(); ++r) {
    row.clear();
    for (auto i = a.begin(r); i < a.end(r); ++i) {
      for (auto k = a.begin(a.columns[i]); k < a.end(a.columns[i]); ++k) {
        auto& place = places[static_cast<std::size_t>(a.columns[k])];
        if (place >= row.size() || row[place].first != a.columns[k]) {
          place = row.size();
          row.emplace_back(a.columns[k], 0);
        }
        row[place].second += a.values[i] * a.values[k];
      }
    }
    c.add_row(row);
  }
  return c;
}

/// Kokkos Kernels sorts its rows only from version 4 on.
enum class Order { sorted, any };

template <typename Offset>
std::string check(const Matrix& expected, const Offset* starts, const int* columns,
                  const double* values, Order order) {
  std::vector<double> by_column(static_cast<std::size_t>(expected.rows()), NAN);
  std::vector<double> sorted;
  sorted.reserve(expected.entries());
  for (int row = 0; row < expected.rows(); ++row) {
    if (static_cast<std::size_t>(starts[row + 1]) != expected.end(row))
      return "row " + std::to_string(row) + " has the wrong length";
    for (auto k = expected.begin(row); k < expected.end(row); ++k) {
      if (columns[k] < 0 || columns[k] >= expected.rows())
        return "row " + std::to_string(row) + " has a column outside the matrix";
      if (order == Order::sorted && columns[k] != expected.columns[k])
        return "row " + std::to_string(row) + " has other columns, or is not sorted";
      by_column[static_cast<std::size_t>(columns[k])] = values[k];
    }
    for (auto k = expected.begin(row); k < expected.end(row); ++k)
      sorted.push_back(
          std::exchange(by_column[static_cast<std::size_t>(expected.columns[k])], NAN));
  }
  return mismatch(sorted.data(), expected.values, 1e-9);
}

template <typename Offset>
Variant library_variant(Variant like, const DeviceMatrix<Offset>& a,
                        const std::shared_ptr<const Matrix>& expected) {
  const auto c = std::make_shared<DeviceMatrix<Offset>>(Matrix());
  c->starts = new_array<Offset>("c_starts", a.starts.size());
  like.reset = [c] {
    c->columns = {};
    c->values = {};
  };
  like.check = [c, expected]() -> std::string {
    if (c->values.size() != expected->entries()) return "the product has another number of entries";
    return check(*expected, to_host(c->starts).data(), to_host(c->columns).data(),
                 to_host(c->values).data(), Order::any);
  };
  return library::spgemm(like, a, c);
}

Variants make(Request& request) {
  const auto matrix = make_matrix(request.options, {"band", 10'000, 500});
  const auto expected = shared(square_on_host(matrix));
  const auto rows = static_cast<std::size_t>(matrix.rows());
  return for_each_offset(
      request, std::max(expected->entries(), matrix.entries()),
      [&](auto offset, Variants& variants) {
        using Offset = decltype(offset);
        const auto fill = std::make_shared<Pass<Offset, true>>(
            Pass<Offset, true>{DeviceMatrix<Offset>(matrix),
                               new_array<Offset>("bounds", rows),
                               new_array<std::int64_t>("spare_starts", rows + 1),
                               {},
                               {},
                               new_array<Offset>("c_starts", rows + 1),
                               new_array<int>("heavy_rows", rows),
                               0,
                               0,
                               new_array<int>("c_columns", expected->entries()),
                               new_array<double>("c_values", expected->entries())});
        Variant variant{"", "", fill->a.bytes() + 12.0 * static_cast<double>(expected->entries())};
        variant.reset = [fill] { Kokkos::deep_copy(fill->values, NAN); };
        variant.run = [fill] { square(*fill); };
        variant.check = [fill, expected] {
          return check(*expected, to_host(fill->starts).data(), to_host(fill->columns).data(),
                       to_host(fill->values).data(), Order::sorted);
        };
        variants.push_back(variant);
        if constexpr (cuda::is_used && std::is_same_v<Offset, int>)
          cuda::add_spgemm(variants, variant, cuda::view_of(fill->a),
                           {matrix.rows(), fill->columns.size(), fill->starts.data(),
                            fill->columns.data(), fill->values.data()});
        if constexpr (library::is_used)
          variants.push_back(library_variant(variant, fill->a, expected));
      });
}

const Registration registration("spgemm", make);

}  // namespace
}  // namespace overrun::runner::kernels::spgemm
