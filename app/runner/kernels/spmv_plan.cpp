#include "kernels/spmv_plan.hpp"

#include <algorithm>

namespace overrun::runner::kernels::spmv {

Plan::Plan(const Matrix& matrix) {
  deal_rows(matrix);

  std::size_t coded = 0;
  for (const auto& share : shares) coded += static_cast<std::size_t>(code_columns(matrix, share));
  is_scattered = 2 * coded < shares.size();
  // Codes fill whole shares, so they would be no shorter than the columns of half-empty ones.
  if (coded == shares.size() && 2 * matrix.entries() > shares.size() * capacity) return;
  codes.clear();
  pages.clear();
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
