#pragma once

#include "patch/style.hpp"

namespace overrun {

/// Style `cmake`: a rule in test-overrides/rules.cmake, which works in any CMake project.
void write_cmake(const PatchItem& item, StyleContext& context);

}  // namespace overrun
