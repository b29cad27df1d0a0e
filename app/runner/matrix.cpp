#include "matrix.hpp"
#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <random>
#include <stdexcept>

namespace overrun::runner {
namespace {

using Row = std::vector<std::pair<int, double>>;

/// The standard's distributions differ between libraries, and runners must agree on the matrix.
class Random {
 public:
  double unit() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }
  int below(int limit) { return static_cast<int>(unit() * limit); }
  double value() { return 100 * unit() - 50; }

 private:
  std::mt19937_64 engine_{2827};
};

/// `length` gives each row's. A row that is longer than the band widens it.
template <typename Length>
Matrix banded(int rows, int bandwidth, Length length) {
  Random random;
  Matrix matrix;
  std::vector<int> taken_by(static_cast<std::size_t>(rows), -1);
  Row entries;
  for (int row = 0; row < rows; ++row) {
    const int count = std::clamp(length(random), 0, rows);
    const int width = static_cast<int>(
        std::min<std::int64_t>(std::max<std::int64_t>(bandwidth, std::int64_t{2} * count), rows));
    for (entries.clear(); entries.size() < static_cast<std::size_t>(count);) {
      const auto column = static_cast<std::size_t>(
          (std::int64_t{row} + rows - width / 2 + random.below(width)) % rows);
      if (taken_by[column] != row) entries.emplace_back(static_cast<int>(column), random.value());
      taken_by[column] = row;
    }
    matrix.add_row(entries);
  }
  return matrix;
}

/// With 27 points, or with the 7 that differ in at most one direction.
Matrix stencil(int side, bool has_corners) {
  Random random;
  Matrix matrix;
  const int rows = side * side * side;
  matrix.columns.reserve(27 * static_cast<std::size_t>(rows));
  matrix.values.reserve(matrix.columns.capacity());
  for (int row = 0; row < rows; ++row) {
    for (int point = 0; point < 27; ++point) {
      const int z = row / (side * side) + point / 9 - 1;
      const int y = row / side % side + point / 3 % 3 - 1;
      const int x = row % side + point % 3 - 1;
      const int directions = static_cast<int>(point / 9 != 1) +
                             static_cast<int>(point / 3 % 3 != 1) +
                             static_cast<int>(point % 3 != 1);
      if (!has_corners && directions > 1) continue;
      if (std::min({x, y, z}) >= 0 && std::max({x, y, z}) < side)
        matrix.add((z * side + y) * side + x, random.value());
    }
    matrix.end_row();
  }
  return matrix;
}

/// A recursive random graph with the weights of the Graph 500 benchmark. Both the rows' lengths and
/// the columns' uses follow a power law.
Matrix graph(int rows, int per_row) {
  constexpr std::array<double, 3> quadrant_ends{0.57, 0.76, 0.95};
  Random random;
  std::vector<Row> entries(static_cast<std::size_t>(rows));
  for (std::int64_t edge = 0; edge < std::int64_t{rows} * per_row; ++edge) {
    std::int64_t row = 0;
    std::int64_t column = 0;
    for (std::int64_t size = 1; size < rows; size *= 2) {
      const double draw = random.unit();
      int quadrant = 0;  // a search would take most of its time in wrong guesses of branches
      for (const double end : quadrant_ends) quadrant += static_cast<int>(draw >= end);
      row = 2 * row + quadrant / 2;
      column = 2 * column + quadrant % 2;
    }
    entries[static_cast<std::size_t>(row % rows)].emplace_back(column % rows, random.value());
  }
  Matrix matrix;
  for (auto& row : entries) matrix.add_row(row);
  return matrix;
}

Matrix triangle(int rows) {
  Matrix matrix;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column <= row; ++column) matrix.add(column, 1);
    matrix.end_row();
  }
  return matrix;
}

}  // namespace

void Matrix::add_row(Row& row) {
  std::sort(row.begin(), row.end());
  for (const auto& [column, value] : row) {
    if (columns.size() > starts.back() && columns.back() == column) {
      values.back() += value;
    } else {
      add(column, value);
    }
  }
  end_row();
}

std::vector<double> Matrix::times(const std::vector<double>& x) const {
  std::vector<double> y;
  for (int row = 0; row < rows(); ++row) {
    auto& sum = y.emplace_back();
    for (auto k = begin(row); k < end(row); ++k)
      sum += values[k] * x[static_cast<std::size_t>(columns[k])];
  }
  return y;
}

Matrix make_matrix(Options& options, const MatrixSizes& defaults) {
  if (const auto path = options.text("file", ""); !path.empty()) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot open the matrix file " + path);
    return read_matrix_market(file);
  }
  const auto kind = options.text("matrix", defaults.kind);
  if (kind == "stencil" || kind == "star")
    return stencil(options.count("side", 32, 1, 1000), kind == "stencil");
  if (kind == "graph") {
    const int rows = options.count("rows", defaults.rows);
    return graph(rows, options.count("per_row", 16, 1, 1'000'000));
  }
  if (kind == "triangle") return triangle(options.count("rows", 5000, 1, 100'000));
  if (kind != "band" && kind != "uneven")
    throw std::runtime_error(
        "matrix is one of band, uneven, stencil, star, graph and triangle, not '" + kind + "'");
  const int rows = options.count("rows", defaults.rows);
  const int bandwidth = options.count("bandwidth", defaults.bandwidth);
  const int mean = options.count("per_row", 30, 1, 1'000'000);
  if (kind == "band")
    return banded(rows, bandwidth, [&](Random& random) { return mean + random.below(9) - 4; });
  // Pareto lengths of index 1.25: half the rows have under a third of the mean, a few have
  // thousands.
  const double longest = options.count("longest_row", 100'000);
  return banded(rows, bandwidth, [&](Random& random) {
    return static_cast<int>(std::min(mean / 5.0 * std::pow(1 - random.unit(), -0.8), longest));
  });
}

Matrix dominant(const Matrix& matrix, bool lower) {
  Matrix result;
  Row entries;
  for (int row = 0; row < matrix.rows(); ++row) {
    entries.assign(1, {row, 1});
    for (auto k = matrix.begin(row); k < matrix.end(row); ++k) {
      if (matrix.columns[k] == row || (lower && matrix.columns[k] > row)) continue;
      entries.emplace_back(matrix.columns[k], matrix.values[k]);
      entries.front().second += 10 * std::abs(matrix.values[k]);
    }
    result.add_row(entries);
  }
  return result;
}

Matrix symmetric_pattern(const Matrix& matrix) {
  std::vector<Row> rows(static_cast<std::size_t>(matrix.rows()));
  for (int row = 0; row < matrix.rows(); ++row) {
    for (auto k = matrix.begin(row); k < matrix.end(row); ++k) {
      rows[static_cast<std::size_t>(row)].emplace_back(matrix.columns[k], 1);
      rows[static_cast<std::size_t>(matrix.columns[k])].emplace_back(row, 1);
    }
  }
  Matrix result;
  for (auto& row : rows) result.add_row(row);
  return result;
}

std::vector<double> random_vector(std::size_t size) {
  Random random;
  std::vector<double> values(size);
  for (auto& value : values) value = 10 * random.unit();
  return values;
}

}  // namespace overrun::runner
