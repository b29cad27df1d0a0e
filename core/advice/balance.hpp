#pragma once

#include <cstddef>
#include <vector>

namespace overrun {

/// Shares cases out so that the slowest part is quick, and returns each one's part, from 0. Part 0
/// has `first_part_seconds` of other work already, and gets the quickest cases.
std::vector<std::size_t> balance(const std::vector<double>& seconds, double first_part_seconds,
                                 std::size_t parts);

}  // namespace overrun
