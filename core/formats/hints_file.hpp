#pragma once

#include <string_view>
#include <vector>
#include "model/tracking.hpp"

namespace overrun {

/// Errors name the file and the line.
std::vector<Hint> read_hints(std::string_view text, const std::string& file_name);

}  // namespace overrun
