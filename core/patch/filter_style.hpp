#pragma once

#include "patch/style.hpp"

namespace overrun {

/// Style `filter`: the build, the test and its argument or variables, separated by tabs.
std::string filter_line(const PatchItem& item);

}  // namespace overrun
