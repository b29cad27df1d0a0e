#include "formats/line_prefix.hpp"

#include "base/pattern.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <map>
#include <set>
#include "base/input_limits.hpp"

namespace overrun {
namespace {

// Over a short run a clock may stand still, so these are known by their form.
constexpr const char* clock_expression =
    R"((?:\d{4}[-/.]\d\d[-/.]\d\d[T_]?|\d\d?/\d\d?/\d{4}|)"
    R"(\d+:\d\d(?::\d\d)?(?:[.,]\d+)?(?:Z| ?[AP]M|[+-]\d\d:?\d\d)?|)"
    R"((?:\w{3},? +)?(?:\d\d? +)?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) +\d+\b|)"
    R"((?:\d+h)?(?:\d+m)?\d+(?:\.\d+)?m?s\b|\d{8}T\d{6}Z?|\d{9,}(?:\.\d+)?|\d+\.\d{4,}))";

struct PrefixPiece {
  enum class Kind { clock, word, mark };

  Kind kind = Kind::mark;
  std::string_view text;
  bool follows_blank = false;
};
using PrefixPieces = std::vector<PrefixPiece>;

bool is_in_word(char c) {
  return is_word_char(c) || static_cast<unsigned char>(c) >= 0x80;
}

PrefixPieces pieces_of(std::string_view prefix) {
  static const Pattern clock(clock_expression);
  PrefixPieces pieces;
  while (!trim(prefix).empty()) {
    const auto blanks = prefix.find_first_not_of(" \t");
    prefix.remove_prefix(blanks);
    PrefixPiece piece{PrefixPiece::Kind::mark, prefix.substr(0, 1), blanks > 0};
    const bool is_in_a_name = blanks == 0 && pieces.size() > 1 && pieces.back().text == "-" &&
                              !pieces.back().follows_blank &&
                              pieces[pieces.size() - 2].kind == PrefixPiece::Kind::word &&
                              !contains(prefix, ":");
    if (re2::StringPiece rest(prefix.data(), prefix.size());
        !is_in_a_name && RE2::Consume(&rest, clock)) {
      piece.kind = PrefixPiece::Kind::clock;
      piece.text = prefix.substr(0, prefix.size() - rest.size());
    } else if (is_in_word(prefix.front())) {
      piece.kind = PrefixPiece::Kind::word;
      piece.text = {prefix.begin(), std::ranges::find_if_not(prefix, is_in_word)};
    }
    prefix.remove_prefix(piece.text.size());
    pieces.push_back(piece);
  }
  return pieces;
}

/// The marks, with `0` for each clock and `a` for each word.
std::string shape_of(const PrefixPieces& pieces) {
  std::string shape;
  for (const auto& piece : pieces) {
    if (piece.kind == PrefixPiece::Kind::clock) shape += '0';
    if (piece.kind == PrefixPiece::Kind::word) shape += 'a';
    if (piece.kind == PrefixPiece::Kind::mark) shape += piece.text;
  }
  return shape;
}

struct SplitSample {
  PrefixSample sample;
  PrefixPieces pieces;
};
using SamplesOfShape = std::vector<SplitSample>;

bool is_result(const SplitSample& split) {
  return split.sample.line == PrefixSample::Line::result;
}

/// With -V, ctest puts a test's number before its output, which may be another ctest's.
bool is_output_of_a_test(const std::string& shape,
                         const std::map<std::string, SamplesOfShape>& shapes) {
  const auto& pieces = shapes.at(shape).front().pieces;
  for (auto at = shape.find("a:"); at != std::string::npos; at = shape.find("a:", at + 1)) {
    if (all_digits(pieces[at].text) && shapes.contains(shape.substr(0, at))) return true;
  }
  return false;
}

bool is_mostly_digits(std::string_view word) {
  return 2 * std::ranges::count_if(word, is_digit) > std::ssize(word);
}

/// For each piece, an expression if it changes from line to line, and otherwise nothing. A word
/// that varies is a label if each of its values opens or ends a run, or if they recur and are no
/// numbers.
Names changing_pieces(const SamplesOfShape& samples) {
  const auto& first = samples.front().pieces;
  Names expressions(first.size());
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i].kind == PrefixPiece::Kind::clock) expressions[i] = clock_expression;
    if (first[i].kind != PrefixPiece::Kind::word) continue;
    std::set<std::string_view> values;
    std::set<std::string_view> values_of_runs;
    for (const auto& [sample, pieces] : samples) {
      values.insert(pieces[i].text);
      if (sample.line == PrefixSample::Line::opens_or_ends_a_run)
        values_of_runs.insert(pieces[i].text);
    }
    if (values.size() == 1 || values == values_of_runs) continue;
    if (std::ranges::all_of(values, all_digits)) {
      expressions[i] = R"(\d+)";
    } else if (2 * values.size() > samples.size() + 1 ||
               std::ranges::all_of(values, is_mostly_digits)) {
      expressions[i] = R"([\w\x80-\xff]+)";
    }
  }
  return expressions;
}

std::string label_of(const PrefixPieces& pieces, const Names& changing) {
  std::string label;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (!changing[i].empty()) continue;
    if (pieces[i].follows_blank) label += ' ';
    label += pieces[i].text;
  }
  static const Pattern between_marks(R"(([\w\x80-\xff](?:.*[\w\x80-\xff)+])?))");
  std::string name;
  between_marks.find(label, &name);
  return join(split(name, "[] "), " ");
}

/// Unless they tell this prefix from another, numbers may differ on lines that gave no sample.
std::string expression_of(const PrefixPieces& pieces, const Names& changing, bool any_numbers) {
  std::string expression;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const auto& piece = pieces[i];
    const bool is_word = piece.kind == PrefixPiece::Kind::word;
    const bool parts_words = is_word && i > 0 && pieces[i - 1].kind == PrefixPiece::Kind::word;
    expression += parts_words ? "[ \t]+" : "[ \t]*";
    if (!changing[i].empty()) {
      expression += changing[i];
    } else if (any_numbers && all_digits(piece.text)) {
      expression += R"(\d+)";
    } else {
      expression += RE2::QuoteMeta(std::string(piece.text));
    }
  }
  if (!pieces.empty() && is_word_char(pieces.back().text.back())) expression += R"(\b)";
  return expression;
}

struct PrefixCandidate {
  PrefixPieces pieces;
  Names changing;
  std::string label;
  std::size_t blanks = std::string::npos;
  std::size_t lines = 0;
  bool has_result = false;
  /// For each test, its starts less its results.
  std::map<std::string_view, int> open_tests;
};

void add_candidates(const SamplesOfShape& samples, std::vector<PrefixCandidate>& candidates) {
  const auto changing = changing_pieces(samples);
  std::map<std::string, PrefixCandidate> by_label;
  for (const auto& split : samples) {
    const auto label = label_of(split.pieces, changing);
    auto& candidate = by_label[label];
    if (candidate.lines++ == 0) {
      candidate.pieces = split.pieces;
      candidate.changing = changing;
      candidate.label = label;
    }
    const auto text = split.sample.text;
    candidate.blanks = std::min(candidate.blanks, text.size() - (text.find_last_not_of(" \t") + 1));
    candidate.has_result |= is_result(split);
    if (!split.sample.test.empty())
      candidate.open_tests[split.sample.test] += is_result(split) ? -1 : 1;
  }
  for (auto& [label, candidate] : by_label) candidates.push_back(std::move(candidate));
}

bool ends_a_test_of(const PrefixCandidate& candidate, const PrefixCandidate& other) {
  return std::ranges::any_of(candidate.open_tests, [&](const auto& test) {
    const auto there = other.open_tests.find(test.first);
    return test.second < 0 && there != other.open_tests.end() && there->second > 0;
  });
}

/// Where a test starts under one label and ends under another, the difference only marks the kind
/// of line, as an error. The rarer one then takes the label of the commoner.
void join_labels_of_one_run(std::vector<PrefixCandidate>& candidates) {
  if (candidates.size() > input_limits::log_labels) return;
  std::ranges::stable_sort(candidates, std::greater(), &PrefixCandidate::lines);
  for (auto rarer = candidates.begin(); rarer != candidates.end(); ++rarer) {
    const auto commoner =
        std::find_if(candidates.begin(), rarer, [&](const PrefixCandidate& other) {
          return ends_a_test_of(*rarer, other) || ends_a_test_of(other, *rarer);
        });
    if (commoner == rarer) continue;
    rarer->label = commoner->label;
    rarer->lines = commoner->lines;
    rarer->has_result = true;
    commoner->has_result = true;
  }
}

/// A test's own prints can look like a sample, so weaker candidates count only for want of better.
void keep_the_convincing(std::vector<PrefixCandidate>& candidates) {
  const auto weight = [](const PrefixCandidate& candidate) {
    return std::pair(candidate.has_result, candidate.lines > 1);
  };
  if (candidates.empty()) return;
  const auto best = weight(*std::ranges::max_element(candidates, {}, weight));
  std::erase_if(candidates, [&](const PrefixCandidate& candidate) {
    return weight(candidate) < best && !(candidate.has_result && candidate.label.empty());
  });
}

}  // namespace

std::vector<LinePrefix> learn_prefixes(const std::vector<PrefixSample>& samples) {
  std::map<std::string, SamplesOfShape> shapes;
  for (const auto& sample : samples) {
    auto pieces = pieces_of(sample.text);
    auto& of_shape = shapes[shape_of(pieces)];
    of_shape.push_back({sample, std::move(pieces)});
  }
  std::vector<PrefixCandidate> candidates;
  for (const auto& [shape, of_shape] : shapes) {
    if (!is_output_of_a_test(shape, shapes)) add_candidates(of_shape, candidates);
  }
  join_labels_of_one_run(candidates);
  keep_the_convincing(candidates);
  const bool has_one_label = std::ranges::all_of(candidates, [&](const PrefixCandidate& candidate) {
    return candidate.label == candidates.front().label;
  });
  std::ranges::stable_sort(candidates, std::greater(), [](const PrefixCandidate& candidate) {
    return candidate.pieces.size();
  });
  std::vector<LinePrefix> prefixes;
  for (const auto& candidate : candidates) {
    prefixes.push_back({expression_of(candidate.pieces, candidate.changing, has_one_label),
                        candidate.label, candidate.pieces.empty() ? 0 : candidate.blanks});
  }
  return prefixes;
}

std::optional<Instant> instant_in_prefix(std::string_view prefix) {
  static const Pattern stamp(
      R"((\d{4})[-/](\d\d)[-/](\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,]\d+)?(Z|[+-]\d\d:?\d\d|))");
  std::string year;
  std::string month;
  std::string day;
  std::string time;
  std::string zone;
  if (!stamp.find(prefix, &year, &month, &day, &time, &zone)) return std::nullopt;
  return parse_instant(year + "-" + month + "-" + day + "T" + time + zone);
}

}  // namespace overrun
