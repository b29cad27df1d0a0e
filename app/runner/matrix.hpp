#pragma once

#include <iosfwd>
#include "options.hpp"

namespace overrun::runner {

/// A square matrix in compressed rows, on the host. Each row's columns are distinct and sorted.
struct Matrix {
  std::vector<std::size_t> starts{0};
  std::vector<int> columns;
  std::vector<double> values;

  int rows() const { return static_cast<int>(starts.size() - 1); }
  std::size_t entries() const { return columns.size(); }
  std::size_t begin(int row) const { return starts[static_cast<std::size_t>(row)]; }
  std::size_t end(int row) const { return begin(row + 1); }

  void add(int column, double value) {
    columns.push_back(column);
    values.push_back(value);
  }
  /// Sorts the entries, and sums those of one column.
  void add_row(std::vector<std::pair<int, double>>& row);
  void end_row() { starts.push_back(columns.size()); }
  std::vector<double> times(const std::vector<double>& x) const;
};

struct MatrixSizes {
  const char* kind;  // band, stencil, uneven or triangle
  int rows;
  int bandwidth;
};

/// From `file`, or from `matrix` and its sizes. The seed is fixed.
Matrix make_matrix(Options& options, const MatrixSizes& defaults);
Matrix read_matrix_market(std::istream& in);

/// With a diagonal of ten times each row's other entries. With `lower`, without the upper triangle.
Matrix dominant(const Matrix& matrix, bool lower);
/// The pattern of A + Aᵀ.
Matrix symmetric_pattern(const Matrix& matrix);
/// In 0 to 10.
std::vector<double> random_vector(std::size_t size);

}  // namespace overrun::runner
