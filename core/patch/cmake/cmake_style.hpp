#pragma once

#include "patch/style.hpp"

namespace overrun {

/// Style `cmake`: a rule in test-overrides/rules.cmake, which works in any CMake project.
void write_cmake(const PatchItem& item, StyleContext& context);

/// Checks the builds that the checkout's rules name against those that are known now.
void review_cmake_builds(StyleContext& context);

}  // namespace overrun
