#pragma once

#include "model/run.hpp"

namespace overrun {

/// Stands before a case's name when the case starts.
inline constexpr std::string_view gtest_start_marker = "[ RUN      ] ";

/// Its framework is `none` if nothing in the output is gtest's.
CaseLog read_gtest_log(std::string_view output, bool truncated);

}  // namespace overrun
