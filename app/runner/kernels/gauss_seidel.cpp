#include <cmath>
#include <numeric>
#include "kernels/common.hpp"
#include "library/routines.hpp"

// Symmetric multicolour Gauss-Seidel sweeps over dense blocks. The point method has blocks of 1.

namespace overrun::runner::kernels::gauss_seidel {
namespace {

/// A matrix regrouped into dense blocks, and padded with rows of the identity.
struct Blocks {
  Blocks(const Matrix& matrix, int block_size) : size(block_size) {
    std::vector<std::pair<int, double>> block_columns;
    for (int first = 0; first < matrix.rows(); first += size) {
      const int last = std::min(first + size, matrix.rows());
      block_columns.clear();
      for (auto k = matrix.begin(first); k < matrix.begin(last); ++k)
        block_columns.emplace_back(matrix.columns[k] / size, 0);
      pattern.add_row(block_columns);
      values.resize(pattern.entries() * static_cast<std::size_t>(size * size));
      for (int row = first; row < first + size; ++row) {
        if (row >= last) at(row, row) = 1;
        for (auto k = matrix.begin(std::min(row, last)); k < matrix.begin(std::min(row + 1, last));
             ++k)
          at(row, matrix.columns[k]) = matrix.values[k];
        diagonal.push_back(at(row, row));
      }
    }
  }

  /// A row's values are contiguous: its part of the first block, then of the second.
  double& at(int row, int column) {
    const auto begin =
        pattern.columns.begin() + static_cast<std::ptrdiff_t>(pattern.begin(row / size));
    const auto end = pattern.columns.begin() + static_cast<std::ptrdiff_t>(pattern.end(row / size));
    const auto block = std::lower_bound(begin, end, column / size) - begin;
    return values[static_cast<std::size_t>(
        ((begin - pattern.columns.begin()) * size + row % size * (end - begin) + block) * size +
        column % size)];
  }

  int size;
  Matrix pattern;
  std::vector<double> values;
  std::vector<double> diagonal;
};

/// The block rows of each colour, of which no two touch.
std::vector<std::vector<int>> colour(const Matrix& pattern) {
  const auto graph = symmetric_pattern(pattern);
  std::vector<std::vector<int>> colours;
  std::vector<std::size_t> colour_of;
  for (int row = 0; row < graph.rows(); ++row) {
    std::vector<bool> taken(colours.size() + 1);
    for (auto k = graph.begin(row); k < graph.end(row) && graph.columns[k] < row; ++k)
      taken[colour_of[static_cast<std::size_t>(graph.columns[k])]] = true;
    colour_of.push_back(
        static_cast<std::size_t>(std::find(taken.begin(), taken.end(), false) - taken.begin()));
    if (colour_of.back() == colours.size()) colours.emplace_back();
    colours[colour_of.back()].push_back(row);
  }
  return colours;
}

/// The same updates in the same order, from the matrix as it was before the blocks.
std::vector<double> sweep_on_host(const Matrix& matrix, const Blocks& blocks,
                                  const std::vector<std::vector<int>>& colours,
                                  const std::vector<double>& b, int sweeps) {
  std::vector<int> order;
  for (const auto& members : colours) {
    for (const int block_row : members) {
      for (int row = block_row * blocks.size;
           row < std::min((block_row + 1) * blocks.size, matrix.rows()); ++row)
        order.push_back(row);
    }
  }
  std::vector<double> x(b.size());
  for (int half = 0; half < 2 * sweeps; ++half) {
    for (const int row : order) {
      const auto i = static_cast<std::size_t>(row);
      double rest = b[i];
      for (auto k = matrix.begin(row); k < matrix.end(row); ++k)
        rest -= matrix.values[k] * x[static_cast<std::size_t>(matrix.columns[k])];
      x[i] += rest / blocks.diagonal[i];
    }
    std::reverse(order.begin(), order.end());
  }
  return x;
}

template <typename Offset>
struct Sweep {
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int block_row = members(team.league_rank());
    const Offset first = starts(block_row);
    const int width = static_cast<int>(starts(block_row + 1) - first) * size;
    for (int step = 0; step < size; ++step) {
      const int inner = forward ? step : size - 1 - step;
      const double* row_values = &values(first * size * size + static_cast<Offset>(inner) * width);
      double sum = 0;
      Kokkos::parallel_reduce(
          Kokkos::ThreadVectorRange(team, width),
          [&](int k, double& part) {
            part += row_values[k] * x(columns(first + k / size) * size + k % size);
          },
          sum);
      const int row = block_row * size + inner;
      Kokkos::single(Kokkos::PerThread(team), [&] { x(row) += (b(row) - sum) / diagonal(row); });
      team.team_barrier();
    }
  }

  void run(const std::vector<Array<int>>& colours, int sweeps) {
    for (int half = 0; half < 2 * sweeps; ++half) {
      forward = half % 2 == 0;
      for (std::size_t i = 0; i < colours.size(); ++i) {
        members = colours[forward ? i : colours.size() - 1 - i];
        Kokkos::parallel_for("gauss_seidel: colour",
                             Teams(static_cast<int>(members.size()), 1, gpu_width(32)), *this);
      }
    }
  }

  Array<Offset> starts;
  Array<int> columns;
  Array<double> values;
  Array<double> diagonal;
  Array<double> b;
  Array<double> x;
  int size = 1;
  Array<int> members;
  bool forward = true;
};

Variants make(Request& request, int block_size) {
  const auto matrix = dominant(make_matrix(request.options, {"band", 10'000, 200}), false);
  const int sweeps = request.options.count("sweeps", 100, 1, 1'000'000);
  const Blocks blocks(matrix, block_size);
  const auto colours = colour(blocks.pattern);
  const auto solution = shared(random_vector(static_cast<std::size_t>(matrix.rows())));
  auto b = matrix.times(*solution);
  b.resize(blocks.diagonal.size());
  const auto expected = shared(sweep_on_host(matrix, blocks, colours, b, sweeps));
  std::vector<Array<int>> members;
  for (const auto& rows : colours) members.push_back(to_device<int>("colour", rows));
  return for_each_offset(request, blocks.values.size(), [&](auto offset, Variants& variants) {
    using Offset = decltype(offset);
    Sweep<Offset> sweep{to_device<Offset>("starts", blocks.pattern.starts),
                        to_device<int>("columns", blocks.pattern.columns),
                        to_device<double>("values", blocks.values),
                        to_device<double>("diagonal", blocks.diagonal),
                        to_device<double>("b", b),
                        new_array<double>("x", b.size()),
                        block_size};
    const auto bytes = 8 * (blocks.values.size() + 4 * b.size()) + 4 * blocks.pattern.entries() +
                       sizeof(Offset) * blocks.pattern.starts.size();
    variants.push_back(expecting({"", "", 2.0 * sweeps * static_cast<double>(bytes)}, sweep.x,
                                 expected, 1e-10, 0));
    variants.back().run = [sweep, members, sweeps]() mutable { sweep.run(members, sweeps); };
    if constexpr (library::is_used) {
      if (block_size > 1) return;
      // Its colours are its own, so it is held against the solution. With this diagonal, each half
      // sweep leaves at most a tenth of the error.
      const double tolerance = std::max(10 * std::pow(0.1, 2 * sweeps), 1e-9);
      const auto like = expecting(variants.back(), sweep.x, solution, tolerance, 0);
      variants.push_back(
          library::gauss_seidel(like, DeviceMatrix<Offset>(matrix), sweep.b, sweep.x, sweeps));
    }
  });
}

const Registration points("gauss_seidel", [](Request& request) { return make(request, 1); });
const Registration blocks("block_gauss_seidel", [](Request& request) {
  return make(request, request.options.count("block", 7, 1, 64));
});

}  // namespace
}  // namespace overrun::runner::kernels::gauss_seidel
