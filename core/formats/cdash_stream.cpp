#include <algorithm>
#include <future>
#include <thread>
#include "base/error.hpp"
#include "base/input_limits.hpp"
#include "base/pattern.hpp"
#include "formats/cdash_rows.hpp"

// The list of rows is cut at guessed places between two objects. A piece that starts at a true
// place and parses as a list also ends at one, so a wrong guess is always noticed.
namespace overrun::cdash {
namespace {

constexpr std::size_t piece_bytes = 256 << 10;  // with its parsed form, it fits a core's cache
constexpr std::size_t usual_row = 4 << 10;
constexpr std::size_t longest_row = 64 << 10;
constexpr unsigned most_threads = 4;
constexpr std::size_t longest_head = 1 << 20;

/// Where the first match ends.
std::optional<std::size_t> end_of(const Pattern& pattern, std::string_view text) {
  re2::StringPiece match;
  if (!pattern.Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, &match, 1))
    return std::nullopt;
  return static_cast<std::size_t>(match.data() - text.data()) + match.size();
}

/// The start of a row, soon after `offset`.
std::optional<std::size_t> guess_row_start(const ReadAt& read, std::size_t offset) {
  static const Pattern between(R"(\}\s*,\s*\{)");
  for (const std::size_t reach : {usual_row, longest_row}) {
    if (const auto end = end_of(between, read(offset, reach))) return offset + *end - 1;
  }
  return std::nullopt;
}

/// The stretch of the file that one thread reads.
struct Part {
  std::size_t begin = 0;
  std::size_t end = 0;  // becomes the start of the first row that was not read
  TestRows rows;

  void read_rows(const ReadAt& read) {
    JsonDocument document("[]");
    for (auto at = begin; at < end;) {
      const auto next = std::min(guess_row_start(read, at + piece_bytes).value_or(at), end);
      // The byte before the piece and the comma after it become the brackets of a list.
      auto piece = read(at - 1, next - at + 1);
      const auto comma = piece.rfind(',');
      if (comma != std::string::npos) {
        piece.front() = '[';
        piece.replace(comma, std::string::npos, "]");
      }
      if (next == at || !document.reparse(piece)) {
        end = at;
        return;
      }
      rows.add(document.root());
      at = next;
    }
  }
};

std::deque<Part> cut_into_parts(const ReadAt& read, std::size_t begin, std::size_t end) {
  const std::size_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, most_threads);
  std::deque<Part> parts(1);
  parts.back().begin = begin;
  for (std::size_t i = 1; i < threads; ++i) {
    const auto cut = guess_row_start(read, begin + (end - begin) / threads * i);
    if (!cut || *cut <= parts.back().begin) continue;
    parts.back().end = *cut;
    parts.emplace_back().begin = *cut;
  }
  parts.back().end = end;
  return parts;
}

}  // namespace

bool stream_test_rows(const ReadAt& read, std::size_t size,
                      const std::function<void(Submission)>& take) {
  static const Pattern list(R"("builds"\s*:\s*\[\s*\{)");
  auto head = read(0, longest_head);
  const auto first = end_of(list, head);
  if (!first || !contains(std::string_view(head).substr(*first, longest_row), "\"testname\""))
    return false;
  head.resize(*first - 1);
  auto parts = cut_into_parts(read, head.size(), size);
  std::optional<JsonDocument> reply;
  TestRows last;
  std::vector<const TestRows*> read_so_far;
  try {
    std::vector<std::future<void>> work;
    for (auto& part : parts)
      work.push_back(std::async(std::launch::async, &Part::read_rows, &part, std::cref(read)));
    auto rest = head.size();
    for (std::size_t i = 0; i < parts.size(); ++i) {
      work[i].get();
      if (parts[i].begin != rest) continue;  // its start was a wrong guess
      rest = parts[i].end;
      read_so_far.push_back(&parts[i].rows);
    }
    // The last rows go with the head and the tail, which makes a short reply of them.
    if (size - rest > input_limits::file_bytes) return false;
    reply.emplace(head + read(rest, size - rest));
    last.add(reply->root()["builds"]);
    read_so_far.push_back(&last);
  } catch (const Error&) {
    return false;
  }
  if (last.empty() || error_in(reply->root()) ||
      reply->root()["projectname"].text().size() > input_limits::name_bytes)
    return false;
  TestRows::take_builds(read_so_far, reply->root(), "",
                        [&](BuildRows rows) { take(std::move(rows.submission)); });
  return true;
}

}  // namespace overrun::cdash
