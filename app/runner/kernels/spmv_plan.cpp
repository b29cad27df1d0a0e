#include "kernels/spmv_plan.hpp"

#include <algorithm>
#include <numeric>

namespace overrun::runner::kernels::spmv {

Plan::Plan(const Matrix& matrix) {
  deal_rows(matrix);

  // Codes fill whole shares, so they would be no shorter than the columns of half-empty ones.
  bool is_coded = 2 * matrix.entries() > shares.size() * capacity;
  for (const auto& share : shares) is_coded = is_coded && code_columns(matrix, share);
  if (is_coded) return;
  codes.clear();
  pages.clear();
  mark_hot_columns(matrix);
}

void Plan::mark_hot_columns(const Matrix& matrix) {
  constexpr double least_hot_share = 0.25;  // of all entries
  const auto count = static_cast<std::size_t>(matrix.rows());
  if (static_cast<double>(count) * least_hot_share < 2.0 * most_hot_columns) return;  // x is small
  std::vector<std::size_t> uses(count);
  for (const int column : matrix.columns) ++uses[static_cast<std::size_t>(column)];
  const auto uses_of = [&](int column) { return uses[static_cast<std::size_t>(column)]; };
  std::vector<int> marks(count);
  std::iota(marks.begin(), marks.end(), 0);
  auto hottest = marks;
  std::partial_sort(hottest.begin(), hottest.begin() + most_hot_columns, hottest.end(),
                    [&](int a, int b) { return uses_of(a) > uses_of(b); });
  hottest.resize(most_hot_columns);
  std::size_t hot_uses = 0;
  for (const int column : hottest) hot_uses += uses_of(column);
  if (static_cast<double>(hot_uses) < least_hot_share * static_cast<double>(matrix.entries()))
    return;

  hot_columns = hottest;
  for (std::size_t i = 0; i < hottest.size(); ++i)
    marks[static_cast<std::size_t>(hottest[i])] = ~static_cast<int>(i);
  for (const int column : matrix.columns)
    marked_columns.push_back(marks[static_cast<std::size_t>(column)]);
}

void Plan::deal_rows(const Matrix& matrix) {
  for (int row = 0; row < matrix.rows(); ++row) {
    const auto length = static_cast<int>(matrix.end(row) - matrix.begin(row));
    if (length > capacity) {
      long_rows.push_back({row, static_cast<int>(pieces), (length + capacity - 1) / capacity});
      for (int done = 0; done < length; done += capacity)
        shares.push_back({matrix.begin(row) + static_cast<std::size_t>(done),
                          static_cast<int>(pieces++), std::min(capacity, length - done), 0, 1});
      continue;
    }
    if (shares.empty() || shares.back().rows == 0 || shares.back().rows == capacity ||
        shares.back().entries + length > capacity)
      shares.push_back({matrix.begin(row), row, 0, 0, 0});
    shares.back().entries += length;
    shares.back().rows += 1;
    shares.back().has_long_rows |= length > 3 * group;
  }
}

bool Plan::code_columns(const Matrix& matrix, const Share& share) {
  std::vector<int> own_pages;
  const auto first_codes = codes.size();
  codes.resize(first_codes + gpu_threads);
  for (int entry = 0; entry < share.entries; ++entry) {
    const int column = matrix.columns[share.first_entry + static_cast<std::size_t>(entry)];
    const int page_start = column >> page_bits << page_bits;
    const auto page = std::find(own_pages.begin(), own_pages.end(), page_start) - own_pages.begin();
    if (page == pages_in_a_share) return false;
    if (static_cast<std::size_t>(page) == own_pages.size()) own_pages.push_back(page_start);
    const auto code = static_cast<std::uint32_t>(page << page_bits | (column - page_start));
    const int step = entry / gpu_threads;
    codes[first_codes + static_cast<std::size_t>(entry % gpu_threads)].pairs[step / 2] |=
        code << (16 * (step % 2));
  }
  own_pages.resize(pages_in_a_share);
  pages.insert(pages.end(), own_pages.begin(), own_pages.end());
  return true;
}

}  // namespace overrun::runner::kernels::spmv
