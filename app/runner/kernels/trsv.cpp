#include <cstring>
#include "cuda/toolkit.hpp"
#include "kernels/common.hpp"

// Solves L x = b in one launch: each row waits until the entries of x that it needs have been
// written. Teams draw their rows in the order of the levels, so a row only waits for running ones.

namespace overrun::runner::kernels::trsv {
namespace {

constexpr int team_width = gpu_width(128);  // threads times lanes
constexpr int batch = 4;                    // entries that a lane loads at a time
constexpr int no_row = -1;

/// The bits of an entry of x that is not solved yet: a NaN that no arithmetic gives.
constexpr std::int64_t unsolved = -1;

/// The rows in the order of their levels. Untimed, as is cuSPARSE's analysis.
struct Schedule {
  explicit Schedule(const Matrix& lower) {
    std::vector<std::size_t> level_of;
    std::vector<std::vector<int>> levels;
    for (int row = 0; row < lower.rows(); ++row) {
      auto& level = level_of.emplace_back();
      for (auto k = lower.begin(row); k + 1 < lower.end(row); ++k)
        level = std::max(level, level_of[static_cast<std::size_t>(lower.columns[k])] + 1);
      if (level == levels.size()) levels.emplace_back();
      levels[level].push_back(row);
    }
    // Wide levels are bound by bandwidth, and narrow ones by the time that one row takes.
    const int warp = on_gpu ? Teams::vector_length_max() : 1;
    lanes = level_of.size() / levels.size() > 1000 ? gpu_width(8) : warp;
    std::vector<int> place_of(level_of.size());
    for (auto& rows : levels) {
      // Rows in one warp may run in lockstep, so they must not wait for each other.
      while (rows.size() % static_cast<std::size_t>(warp / lanes) != 0) rows.push_back(no_row);
      for (const int row : rows) {
        if (row != no_row) place_of[static_cast<std::size_t>(row)] = ordered.rows();
        order.push_back(row);
        for (auto k = row == no_row ? 0 : lower.begin(row); k < lower.end(row); ++k)
          ordered.add(place_of[static_cast<std::size_t>(lower.columns[k])], lower.values[k]);
        ordered.end_row();
      }
    }
  }

  int lanes = 1;
  std::vector<int> order;
  Matrix ordered;  // its columns are places in `order`; the diagonal is each row's last entry
};

template <typename Offset>
struct Solve {
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t bits_at(int place) const {
    return *reinterpret_cast<const volatile std::int64_t*>(&solved_in_order(place));
  }

  KOKKOS_FORCEINLINE_FUNCTION double sum_of_batch(Offset first, Offset end) const {
    int column[batch];
    double value[batch];
    std::int64_t bits[batch];
    for (int i = 0; i < batch; ++i) {
      const Offset k = first + i * lanes;
      column[i] = k < end ? l.columns(k) : no_row;
      value[i] = k < end ? l.values(k) : 0;
      bits[i] = k < end ? unsolved : 0;
    }
    for (bool waiting = true; waiting;) {
      for (int i = 0; i < batch; ++i) {
        if (bits[i] == unsolved) bits[i] = bits_at(column[i]);
      }
      waiting = false;
      for (int i = 0; i < batch; ++i) waiting |= bits[i] == unsolved;
    }
    double sum = 0;
    for (int i = 0; i < batch; ++i) {
      double solved = 0;
      memcpy(&solved, &bits[i], sizeof solved);
      sum += value[i] * solved;
    }
    return sum;
  }

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    int ticket = 0;
    Kokkos::single(
        Kokkos::PerTeam(team),
        [&](int& drawn) { drawn = Kokkos::atomic_fetch_add(&tickets(0), 1); }, ticket);
    const int place = ticket * team.team_size() + team.team_rank();
    const int row = place < static_cast<int>(order.size()) ? order(place) : no_row;
    if (row == no_row) return;
    const Offset first = l.starts(place);
    const Offset diagonal = l.starts(place + 1) - 1;
    const double right_side = b(row);
    const double inverse = 1 / l.values(diagonal);
    double sum = 0;
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(team, lanes),
        [&](int lane, double& part) {
          for (Offset k = first + lane; k < diagonal; k += batch * lanes)
            part += sum_of_batch(k, diagonal);
        },
        sum);
    Kokkos::single(Kokkos::PerThread(team), [&] {
      *static_cast<volatile double*>(&solved_in_order(place)) = (right_side - sum) * inverse;
      x(row) = (right_side - sum) * inverse;
    });
  }

  void run() const {
    const auto target = solved_in_order;
    const auto counter = tickets;
    Kokkos::parallel_for(
        "trsv: mark unsolved", Range(0, static_cast<std::int64_t>(target.size())),
        KOKKOS_LAMBDA(std::int64_t i) {
          const std::int64_t bits = unsolved;
          memcpy(&target(i), &bits, sizeof bits);
          if (i == 0) counter(0) = 0;
        });
    const int threads = team_width / lanes;
    Kokkos::parallel_for(
        "trsv", Teams((static_cast<int>(order.size()) + threads - 1) / threads, threads, lanes),
        *this);
  }

  DeviceMatrix<Offset> l;
  Array<int> order;
  Array<int> tickets;
  Array<double> solved_in_order;  // so that neighbouring threads wait on neighbouring entries
  Array<double> b;
  Array<double> x;
  int lanes = 1;
};

Variants make(Request& request) {
  const auto lower = dominant(make_matrix(request.options, {"triangle", 50'000, 200}), true);
  const Schedule schedule(lower);
  const auto expected = shared(random_vector(static_cast<std::size_t>(lower.rows())));
  const auto b = to_device<double>("b", lower.times(*expected));
  const auto x = new_array<double>("x", b.size());
  return for_each_offset(request, lower.entries(), [&](auto offset, Variants& variants) {
    using Offset = decltype(offset);
    const Solve<Offset> solve{DeviceMatrix<Offset>(schedule.ordered),
                              to_device<int>("order", schedule.order),
                              new_array<int>("tickets", 1),
                              new_array<double>("solved", schedule.order.size()),
                              b,
                              x,
                              schedule.lanes};
    auto variant = expecting({"", "", solve.l.bytes() + 2.0 * sizeof(double) * lower.rows()}, x,
                             expected, 1e-9);
    variant.run = [solve] { solve.run(); };
    variants.push_back(variant);
    if constexpr (cuda::is_used && std::is_same_v<Offset, int>)
      cuda::add_trsv(variants, variant, cuda::view_of(DeviceMatrix<int>(lower)), b.data(),
                     x.data());
  });
}

const Registration registration("trsv", make);

}  // namespace
}  // namespace overrun::runner::kernels::trsv
