#pragma once

#include "compare/comparison.hpp"

namespace overrun {

/// Compares where a test passes and fails, and measures its `times`. The verdict is `inconclusive`
/// if only those can decide it. Empty if neither side has a result.
std::optional<ComparedTest> compare_outcomes(const TestHistory& test, const Pairing& pairing);

}  // namespace overrun
