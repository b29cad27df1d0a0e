#include "cuda/toolkit.hpp"
#include "kernels/common.hpp"
#include "kernels/spmv_plan.hpp"
#include "library/routines.hpp"

// y = A x. Each team streams a fixed number of entries into scratch memory, whatever their rows,
// and then sums the rows from there. So loads are coalesced and uneven rows cost nothing extra.

namespace overrun::runner::kernels::spmv {
namespace {

/// On a multiprocessor. It caps the registers; on an H100, 4 and 8 were slower.
constexpr int least_teams = 6;
/// In percent. Fewer teams take less scratch memory, which leaves more of the cache to x.
constexpr int occupancy_if_scattered = 37;
constexpr int threads = gpu_width(gpu_threads);
constexpr int scratch_values = capacity + 2 * (capacity / group);

/// For data that is read once, so that it does not push x out of the caches.
template <typename T>
KOKKOS_FORCEINLINE_FUNCTION T read_once(const T* address) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, Codes>) {
    const auto four = __ldcs(reinterpret_cast<const uint4*>(address));
    return {{four.x, four.y, four.z, four.w}};
  } else {
    return __ldcs(address);
  }
#else
  return *address;
#endif
}

/// A gap after each group keeps threads that read equally long rows off one memory bank.
KOKKOS_FORCEINLINE_FUNCTION int place(int entry) {
  return entry + (entry >> group_bits);
}

KOKKOS_FORCEINLINE_FUNCTION double sum(const double* products, int from, int to) {
  double total = 0;
  for (int entry = from; entry < to; ++entry) total += products[place(entry)];
  return total;
}

KOKKOS_FORCEINLINE_FUNCTION double sum_by_groups(const double* products, const double* groups,
                                                 int from, int to) {
  if (to - from < 2 * group) return sum(products, from, to);
  const int first = (from + group - 1) / group;
  double total = sum(products, from, first * group) + sum(products, to / group * group, to);
  for (int i = first; i < to / group; ++i) total += groups[i];
  return total;
}

template <typename Offset, bool is_coded>
struct Product {
  Product(const DeviceMatrix<Offset>& matrix, const Array<double>& in, const Array<double>& out,
          const Plan& plan)
      : a(matrix),
        x(in),
        y(out),
        shares(to_device<Share>("shares", plan.shares)),
        long_rows(to_device<LongRow>("long_rows", plan.long_rows)),
        pieces(new_array<double>("pieces", plan.pieces)),
        codes(to_device<Codes>("codes", plan.codes)),
        pages(to_device<int>("pages", plan.pages)),
        is_scattered(plan.is_scattered) {}

  KOKKOS_FORCEINLINE_FUNCTION void decode(int number, int lane, int* columns) const {
    const int* own_pages = pages.data() + std::size_t{pages_in_a_share} * number;
    const auto own = read_once(codes.data() + std::size_t{gpu_threads} * number + lane);
    [[maybe_unused]] const int page_of_lane = own_pages[lane % pages_in_a_share];
    for (int i = 0; i < per_thread; ++i) {
      const auto code = static_cast<int>(own.pairs[i / 2] >> (16 * (i % 2)) & 0xFFFF);
#ifdef __CUDA_ARCH__
      const int page = __shfl_sync(~0U, page_of_lane, code >> page_bits);
#else
      const int page = own_pages[code >> page_bits];
#endif
      columns[i] = page + (code & ((1 << page_bits) - 1));
    }
  }

  /// All loads of the matrix are under way before the first is used.
  KOKKOS_FORCEINLINE_FUNCTION void multiply(int number, const Share& share, int lane,
                                            double* products) const {
    double values[per_thread] = {};
    int columns[per_thread] = {};
    for (int i = 0; i < per_thread; ++i) {
      const int entry = lane + i * gpu_threads;
      if (entry >= share.entries) continue;
      if (!is_coded) columns[i] = read_once(a.columns.data() + share.first_entry + entry);
      values[i] = read_once(a.values.data() + share.first_entry + entry);
    }
    if (is_coded) decode(number, lane, columns);
    for (int i = 0; i < per_thread; ++i) values[i] *= x.data()[columns[i]];
    for (int i = 0; i < per_thread; ++i) products[place(lane + i * gpu_threads)] = values[i];
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int rank = team.team_rank();
    auto* products =
        static_cast<double*>(team.team_shmem().get_shmem(scratch_values * sizeof(double)));
    const auto share = shares(team.league_rank());
    const Offset* starts = a.starts.data() + share.first_row;
    // Only differences matter, and with whole offsets size_t would run out of registers.
    const auto from = rank < share.rows ? static_cast<unsigned>(starts[rank]) : 0;
    const auto to = rank < share.rows ? static_cast<unsigned>(starts[rank + 1]) : 0;
    multiply(team.league_rank(), share, rank, products);
    // A host thread is a whole team.
    for (int lane = 1; !on_gpu && lane < gpu_threads; ++lane)
      multiply(team.league_rank(), share, lane, products);
    team.team_barrier();
    sum_rows(team, share, products, from, to);
  }

  /// `from` and `to` are those of the thread's first row.
  KOKKOS_FORCEINLINE_FUNCTION void sum_rows(const Team& team, const Share& share, double* products,
                                            unsigned from, unsigned to) const {
    const int rank = team.team_rank();
    const Offset* starts = a.starts.data() + share.first_row;
    double* groups = products + place(capacity);
    if (share.has_long_rows) {
      for (int i = rank; i < share.entries / group; i += threads)
        groups[i] = sum(products, i * group, (i + 1) * group);
      team.team_barrier();
    }
    if (share.rows == 0 && share.entries > 0 && rank == 0)
      pieces(share.first_row) = sum_by_groups(products, groups, 0, share.entries);
    for (int row = rank; row < share.rows; row += threads) {
      if (row != rank) {
        from = static_cast<unsigned>(starts[row]);
        to = static_cast<unsigned>(starts[row + 1]);
      }
      const auto first = static_cast<int>(from - static_cast<unsigned>(share.first_entry));
      const auto last = static_cast<int>(to - static_cast<unsigned>(share.first_entry));
      y(share.first_row + row) = share.has_long_rows ? sum_by_groups(products, groups, first, last)
                                                     : sum(products, first, last);
    }
  }

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    double total = 0;
    for (int piece = 0; piece < long_rows(i).pieces; ++piece)
      total += pieces(long_rows(i).first_piece + piece);
    y(long_rows(i).row) = total;
  }

  void run() const {
    using Bounded = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<gpu_threads, least_teams>>;
    auto policy = Bounded(static_cast<int>(shares.size()), threads)
                      .set_scratch_size(0, Kokkos::PerTeam((scratch_values + 1) * sizeof(double)));
    if (on_gpu && is_scattered) {
      const Kokkos::Experimental::DesiredOccupancy occupancy(occupancy_if_scattered);
      Kokkos::parallel_for("spmv", Kokkos::Experimental::prefer(policy, occupancy), *this);
    } else {
      Kokkos::parallel_for("spmv", policy, *this);
    }
    if (long_rows.size() > 0)
      Kokkos::parallel_for("spmv: long rows", Range(0, static_cast<std::int64_t>(long_rows.size())),
                           *this);
  }

  DeviceMatrix<Offset> a;
  Array<double> x;
  Array<double> y;
  Array<Share> shares;
  Array<LongRow> long_rows;
  Array<double> pieces;
  Array<Codes> codes;
  Array<int> pages;
  bool is_scattered;
};

Variants make(Request& request) {
  const auto matrix = make_matrix(request.options, {"band", 50'000, 200});
  const auto host_x = random_vector(static_cast<std::size_t>(matrix.rows()));
  const auto expected = shared(matrix.times(host_x));
  const auto x = to_device<double>("x", host_x);
  const auto y = new_array<double>("y", x.size());
  const Plan plan(matrix);
  return for_each_offset(request, matrix.entries(), [&](auto offset, Variants& variants) {
    using Offset = decltype(offset);
    const DeviceMatrix<Offset> a(matrix);
    const auto like =
        expecting({"", "", a.bytes() + 2.0 * sizeof(double) * matrix.rows()}, y, expected, 1e-9);
    auto& ours = variants.emplace_back(like);
    const auto runs = [](const auto& product) { return [product] { product.run(); }; };
    if (plan.codes.empty()) {
      ours.run = runs(Product<Offset, false>(a, x, y, plan));
    } else {
      ours.run = runs(Product<Offset, true>(a, x, y, plan));
      ours.bytes -= static_cast<double>(matrix.entries() * (sizeof(int) - sizeof(std::uint16_t)));
    }
    if constexpr (cuda::is_used && std::is_same_v<Offset, int>)
      cuda::add_spmv(variants, like, cuda::view_of(a), x.data(), y.data());
    if constexpr (library::is_used) variants.push_back(library::spmv(like, a, x, y));
  });
}

const Registration registration("spmv", make);

}  // namespace
}  // namespace overrun::runner::kernels::spmv
