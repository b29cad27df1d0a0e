#include "cuda/toolkit.hpp"
#include "kernels/common.hpp"

// y = A x. Each team streams a fixed number of entries into scratch memory, whatever their rows,
// and then sums the rows from there. So loads are coalesced and uneven rows cost nothing extra.

namespace overrun::runner::kernels::spmv {
namespace {

/// Whole rows, or one piece of a row that is longer than a team's share.
template <typename Offset>
struct Share {
  Offset first_entry;
  int first_row;  // for a piece, where its sum goes
  int entries;
  int rows;  // 0 for a piece
  int has_long_rows;
};

struct LongRow {
  int row;
  int first_piece;
  int pieces;
};

/// For data that is read once, so that it does not push x out of the caches.
template <typename T>
KOKKOS_FORCEINLINE_FUNCTION T read_once(const T* address) {
#ifdef __CUDA_ARCH__
  return __ldcs(address);
#else
  return *address;
#endif
}

template <typename Offset>
struct Product {
  // The best of some twenty shapes on an H100.
  static constexpr int gpu_threads = 256;
  static constexpr int per_thread = 8;
  static constexpr int per_team = 2;     // shares, one after the other
  static constexpr int least_teams = 5;  // on a multiprocessor; this caps the registers

  static constexpr int threads = gpu_width(gpu_threads);
  static constexpr int capacity = gpu_threads * per_thread;
  static constexpr int group_bits = 4;
  static constexpr int group = 1 << group_bits;  // entries summed ahead for long rows
  static constexpr int scratch_values = capacity + 2 * (capacity / group);

  /// A gap after each group keeps threads that read equally long rows off one memory bank.
  KOKKOS_FORCEINLINE_FUNCTION static int place(int entry) { return entry + (entry >> group_bits); }

  /// What a thread has asked memory for.
  struct Loads {
    int column[per_thread];
    double value[per_thread];
  };

  KOKKOS_FORCEINLINE_FUNCTION Loads load(const Share<Offset>& share, int first) const {
    Loads loads{};
    for (int i = 0; i < per_thread; ++i) {
      if (first + i * threads >= share.entries) continue;
      loads.column[i] = read_once(a.columns.data() + share.first_entry + first + i * threads);
      loads.value[i] = read_once(a.values.data() + share.first_entry + first + i * threads);
    }
    return loads;
  }

  KOKKOS_FORCEINLINE_FUNCTION void multiply(Loads loads, int first, double* products) const {
    for (int i = 0; i < per_thread; ++i) loads.value[i] *= x.data()[loads.column[i]];
    for (int i = 0; i < per_thread; ++i) products[place(first + i * threads)] = loads.value[i];
  }

  KOKKOS_FORCEINLINE_FUNCTION static double sum(const double* products, int from, int to) {
    double total = 0;
    for (int entry = from; entry < to; ++entry) total += products[place(entry)];
    return total;
  }

  KOKKOS_FORCEINLINE_FUNCTION static double sum_by_groups(const double* products,
                                                          const double* groups, int from, int to) {
    if (to - from < 2 * group) return sum(products, from, to);
    const int first = (from + group - 1) / group;
    double total = sum(products, from, first * group) + sum(products, to / group * group, to);
    for (int i = first; i < to / group; ++i) total += groups[i];
    return total;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const int rank = team.team_rank();
    auto* products =
        static_cast<double*>(team.team_shmem().get_shmem(scratch_values * sizeof(double)));
    const Share<Offset>* own = shares.data() + team.league_rank() * per_team;
    auto share = own[0];
    auto loads = load(share, rank);
    for (int step = 1; step <= per_team; ++step) {
      const auto next = step < per_team ? own[step] : Share<Offset>{};
      const Offset* starts = a.starts.data() + share.first_row;
      // Only differences matter, and with whole offsets size_t would run out of registers.
      const auto from = rank < share.rows ? static_cast<unsigned>(starts[rank]) : 0;
      const auto to = rank < share.rows ? static_cast<unsigned>(starts[rank + 1]) : 0;
      multiply(loads, rank, products);
      // A host thread is a whole team.
      for (int first = per_thread; !on_gpu && first < share.entries; first += per_thread)
        multiply(load(share, first), first, products);
      // The next share travels while this one is summed.
      loads = load(next, rank);
      team.team_barrier();
      sum_rows(team, share, products, from, to);
      if (step < per_team) team.team_barrier();
      share = next;
    }
  }

  /// `from` and `to` are those of the thread's first row.
  KOKKOS_FORCEINLINE_FUNCTION void sum_rows(const Team& team, const Share<Offset>& share,
                                            double* products, unsigned from, unsigned to) const {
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

  /// Untimed, as is cuSPARSE's preprocessing.
  void plan(const Matrix& matrix) {
    std::vector<Share<Offset>> all;
    std::vector<LongRow> split;
    int piece_count = 0;
    for (int row = 0; row < matrix.rows(); ++row) {
      const auto length = static_cast<int>(matrix.end(row) - matrix.begin(row));
      const auto first = static_cast<Offset>(matrix.begin(row));
      if (length > capacity) {
        split.push_back({row, piece_count, (length + capacity - 1) / capacity});
        for (int done = 0; done < length; done += capacity)
          all.push_back({first + static_cast<Offset>(done), piece_count++,
                         std::min(capacity, length - done), 0, 1});
        continue;
      }
      if (all.empty() || all.back().rows == 0 || all.back().rows == capacity ||
          all.back().entries + length > capacity)
        all.push_back({first, row, 0, 0, 0});
      all.back().entries += length;
      all.back().rows += 1;
      all.back().has_long_rows |= length > 3 * group;
    }
    all.resize((all.size() + per_team - 1) / per_team * per_team);
    shares = to_device<Share<Offset>>("shares", all);
    long_rows = to_device<LongRow>("long_rows", split);
    pieces = new_array<double>("pieces", static_cast<std::size_t>(piece_count));
  }

  void run() const {
    using Bounded = Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<gpu_threads, least_teams>>;
    Kokkos::parallel_for(
        "spmv",
        Bounded(static_cast<int>(shares.size()) / per_team, threads)
            .set_scratch_size(0, Kokkos::PerTeam((scratch_values + 1) * sizeof(double))),
        *this);
    if (long_rows.size() > 0)
      Kokkos::parallel_for("spmv: long rows", Range(0, static_cast<std::int64_t>(long_rows.size())),
                           *this);
  }

  DeviceMatrix<Offset> a;
  Array<double> x;
  Array<double> y;
  Array<Share<Offset>> shares;
  Array<LongRow> long_rows;
  Array<double> pieces;
};

Variants make(Request& request) {
  const auto matrix = make_matrix(request.options, {"band", 50'000, 200});
  const auto host_x = random_vector(static_cast<std::size_t>(matrix.rows()));
  const auto expected = shared(matrix.times(host_x));
  const auto x = to_device<double>("x", host_x);
  const auto y = new_array<double>("y", x.size());
  return for_each_offset(request, matrix.entries(), [&](auto offset, Variants& variants) {
    using Offset = decltype(offset);
    const DeviceMatrix<Offset> a(matrix);
    auto variant =
        expecting({"", "", a.bytes() + 2.0 * sizeof(double) * matrix.rows()}, y, expected, 1e-9);
    Product<Offset> product{a, x, y};
    product.plan(matrix);
    variant.run = [product] { product.run(); };
    variants.push_back(variant);
    if constexpr (cuda::is_used && std::is_same_v<Offset, int>)
      cuda::add_spmv(variants, variant, cuda::view_of(a), x.data(), y.data());
  });
}

const Registration registration("spmv", make);

}  // namespace
}  // namespace overrun::runner::kernels::spmv
