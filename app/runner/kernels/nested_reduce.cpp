#include <set>
#include "kernels/common.hpp"

// y·A·x over teams, their threads and their vector lanes, for several team shapes.

namespace overrun::runner::kernels::nested_reduce {
namespace {

constexpr int rows_per_team = 128;

struct Reduction {
  KOKKOS_FUNCTION void operator()(const Team& team, double& total) const {
    const int first = team.league_rank() * rows_per_team;
    double team_sum = 0;
    Kokkos::parallel_reduce(
        Kokkos::TeamThreadRange(team, first,
                                first + rows_per_team < rows ? first + rows_per_team : rows),
        [&](int row, double& part) {
          double row_sum = 0;
          Kokkos::parallel_reduce(
              Kokkos::ThreadVectorRange(team, columns),
              [&](int column, double& lane) {
                lane += a(std::int64_t{row} * columns + column) * x(column);
              },
              row_sum);
          part += y(row) * row_sum;
        },
        team_sum);
    Kokkos::single(Kokkos::PerTeam(team), [&] { total += team_sum; });
  }

  int rows;
  int columns;
  Array<double> a;
  Array<double> x;
  Array<double> y;
};

Variants make(Request& request) {
  const int rows = request.options.count("rows", 8192, 1, 1 << 24);
  const int columns = request.options.count("columns", 2048, 1, 1 << 24);
  const auto a = random_vector(static_cast<std::size_t>(rows) * static_cast<std::size_t>(columns));
  const auto x = random_vector(static_cast<std::size_t>(columns));
  const auto y = random_vector(static_cast<std::size_t>(rows));
  long double expected = 0;
  for (std::size_t i = 0; i < a.size(); ++i) expected += y[i / x.size()] * a[i] * x[i % x.size()];
  const Reduction reduction{rows, columns, to_device<double>("a", a), to_device<double>("x", x),
                            to_device<double>("y", y)};
  const int teams = (rows + rows_per_team - 1) / rows_per_team;
  const auto largest_team = [&](int lanes) {
    return Teams(teams, 1, lanes).team_size_max(reduction, Kokkos::ParallelReduceTag());
  };
  // Lanes and threads: the four shapes of the real test, one that no GPU has room for, and the
  // largest.
  std::set<std::pair<int, int>> shapes{{32, 32}, {16, 32}, {16, 16}, {16, 7}, {32, 64}};
  for (const int lanes : {16, 32}) shapes.emplace(lanes, largest_team(lanes));
  Variants variants;
  for (const auto& shape : shapes) {
    const int largest = largest_team(shape.first);
    auto& variant = variants.emplace_back();
    variant.name = "team " + std::to_string(shape.second) + " x " + std::to_string(shape.first) +
                   " lanes" + (shape.second == largest ? " (largest)" : "");
    variant.bytes = static_cast<double>(a.size() * sizeof(double));
    if (shape.second > largest)
      variant.obstacle = "too large team size: with " + std::to_string(shape.first) +
                         " lanes, the largest that can launch is " + std::to_string(largest);
    const auto total = std::make_shared<double>();
    variant.reset = [total] { *total = -1; };
    variant.run = [=] {
      Kokkos::parallel_reduce("nested_reduce", Teams(teams, shape.second, shape.first), reduction,
                              *total);
    };
    variant.check = [=] { return mismatch(total.get(), {static_cast<double>(expected)}, 1e-10); };
  }
  return variants;
}

const Registration registration("nested_reduce", make);

}  // namespace
}  // namespace overrun::runner::kernels::nested_reduce
