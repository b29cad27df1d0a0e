#pragma once

#include "matrix.hpp"

#include <cstdint>

// How the entries of a matrix are dealt to teams. Planning is untimed, as is cuSPARSE's
// preprocessing.
namespace overrun::runner::kernels::spmv {

inline constexpr int gpu_threads = 256;
inline constexpr int per_thread = 8;
inline constexpr int capacity = gpu_threads * per_thread;
/// Entries that are summed ahead where rows are long.
inline constexpr int group_bits = 4;
inline constexpr int group = 1 << group_bits;

/// A column can be coded in 16 bits: which of a share's pages of x it lies in, and where there.
inline constexpr int page_bits = 11;
inline constexpr int pages_in_a_share = 1 << (16 - page_bits);

/// Whole rows, or one piece of a row that is longer than a team's share.
struct Share {
  std::size_t first_entry;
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

/// The columns of one thread's entries.
struct alignas(16) Codes {
  std::uint32_t pairs[per_thread / 2];
};

struct Plan {
  explicit Plan(const Matrix& matrix);

  std::vector<Share> shares;
  std::vector<LongRow> long_rows;
  std::size_t pieces = 0;
  /// For each share, `gpu_threads` codes and the first columns of its pages. Both are empty unless
  /// every share has few enough pages.
  std::vector<Codes> codes;
  std::vector<int> pages;
  /// Most shares have too many pages, as in a graph, so that reading x takes most of the time.
  bool is_scattered = false;

 private:
  void deal_rows(const Matrix& matrix);
  bool code_columns(const Matrix& matrix, const Share& share);
};

}  // namespace overrun::runner::kernels::spmv
