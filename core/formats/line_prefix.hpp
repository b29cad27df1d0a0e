#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "base/time.hpp"

namespace overrun {

/// What stood before a line whose own text is known.
struct PrefixSample {
  enum class Line { opens_or_ends_a_run, result, other };

  std::string_view text;
  Line line = Line::other;
  std::string_view test;  // its number and name, for a start or a result of ctest
};

/// What a CI system or a wrapper puts before each line of a log.
struct LinePrefix {
  std::string expression;  // for RE2; empty for lines without a prefix
  std::string label;       // the part that is no clock and no counter, such as a stage's name
  std::size_t blanks = 0;  // between it and the line
};

/// The prefixes that explain the samples, the longest first.
std::vector<LinePrefix> learn_prefixes(const std::vector<PrefixSample>& samples);

/// The date and time in a prefix, if it has both.
std::optional<Instant> instant_in_prefix(std::string_view prefix);

}  // namespace overrun
