#include <algorithm>
#include <array>
#include <cmath>
#include <istream>
#include <sstream>
#include <stdexcept>
#include <tuple>
#include "matrix.hpp"

namespace overrun::runner {
namespace {

constexpr std::int64_t most_rows = 200'000'000;
constexpr std::int64_t most_entries = 2'000'000'000;
constexpr std::int64_t most_rows_an_entry = 1000;

class Lines {
 public:
  explicit Lines(std::istream& in) : in_(in) {}

  /// In lower case. False at the end.
  bool next(bool skip_comments) {
    for (;;) {
      ++number_;
      in_.getline(buffer_.data(), static_cast<std::streamsize>(buffer_.size()));
      if (in_.fail() && !in_.eof())
        fail(in_.bad() ? "cannot be read" : "is longer than 65,535 bytes");
      if (in_.fail()) return false;
      std::string line(buffer_.data());
      const auto first = line.find_first_not_of(" \t\r");
      if (line.find('\r') < line.find_last_not_of('\r') && first != std::string::npos)
        fail("has CR for its line ends; save it with LF");
      if (first == std::string::npos || (skip_comments && line[first] == '%')) continue;
      for (auto& c : line) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c;
      words.clear();
      words.str(line);
      return true;
    }
  }

  [[noreturn]] void fail(const std::string& problem) const {
    throw std::runtime_error("line " + std::to_string(number_) + " of the matrix file " + problem);
  }

  std::istringstream words;

 private:
  std::istream& in_;
  std::vector<char> buffer_ = std::vector<char>(1 << 16);
  std::int64_t number_ = 0;
};

}  // namespace

Matrix read_matrix_market(std::istream& in) {
  if (in.peek() == 0x1F) throw std::runtime_error("the matrix file is compressed; unpack it first");
  if (in.peek() >= 0xFE) throw std::runtime_error("the matrix file is UTF-16; save it as ASCII");
  Lines lines(in);
  std::string banner;
  std::string object;
  std::string format;
  std::string field;
  std::string symmetry;
  if (lines.next(false)) lines.words >> banner >> object >> format >> field >> symmetry;
  if (banner.find("%%matrixmarket") == std::string::npos)
    lines.fail("must start with %%MatrixMarket");
  if (format != "coordinate" || (field != "real" && field != "integer" && field != "pattern") ||
      (symmetry != "general" && symmetry != "symmetric" && symmetry != "skew-symmetric"))
    lines.fail(
        "must declare a coordinate matrix: real, integer or pattern; general, symmetric or "
        "skew-symmetric");
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t count = 0;
  if (!lines.next(true) || !(lines.words >> rows >> columns >> count) || count < 1)
    lines.fail("must give the rows, columns and entries");
  if (rows != columns || rows < 1 || rows > most_rows)
    lines.fail("must declare a square matrix of at most 200 million rows");
  if (count > most_entries) lines.fail("declares more than the limit of 2,000 million entries");
  // Or three lines would take gigabytes.
  if (rows > count * most_rows_an_entry)
    lines.fail("declares more than the limit of 1,000 rows for each entry");
  std::vector<std::tuple<int, int, double>> entries;
  for (std::int64_t i = 0; i < count; ++i) {
    if (!lines.next(true))
      lines.fail("is missing: the file ends after " + std::to_string(i) + " of " +
                 std::to_string(count) + " entries");
    int row = 0;
    int column = 0;
    double value = 1;
    std::string rest;
    if (!(lines.words >> row >> column) || (field != "pattern" && !(lines.words >> value)) ||
        lines.words >> rest)
      lines.fail("is not an entry");
    if (std::min(row, column) < 1 || std::max(row, column) > rows)
      lines.fail("lies outside the matrix");
    entries.emplace_back(row - 1, column - 1, value);
    if (symmetry != "general" && row != column)
      entries.emplace_back(column - 1, row - 1, symmetry == "symmetric" ? value : -value);
  }
  if (lines.next(true)) lines.fail("is past the declared number of entries");
  std::sort(entries.begin(), entries.end());
  Matrix matrix;
  std::vector<std::pair<int, double>> row;
  for (auto entry = entries.begin(); matrix.rows() < rows; matrix.add_row(row)) {
    for (row.clear(); entry != entries.end() && std::get<0>(*entry) == matrix.rows(); ++entry)
      row.emplace_back(std::get<1>(*entry), std::get<2>(*entry));
  }
  return matrix;
}

}  // namespace overrun::runner
