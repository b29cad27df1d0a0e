// A comparison's tests, sorted into the answers that a maintainer asks for.
#pragma once

#include "compare/comparison.hpp"
#include "widgets/cell.hpp"

namespace overrun::ui {

/// In the order of their cards.
enum class Outcome {
  fails_on_a,
  fails_on_a_unknown_on_b,
  fails_on_b,
  fails_on_b_unknown_on_a,
  fails_on_both,
  faster,
  slower,
  others
};
inline constexpr int outcome_count = static_cast<int>(Outcome::others) + 1;

struct SideNames {
  QString a;
  QString b;
};

Outcome outcome_of(const ComparedTest& test);
QString caption_of(Outcome outcome, const SideNames& sides);
Tone tone_of(Outcome outcome);

/// What breaks comes before any time.
QString comparison_headline(const Comparison& comparison, const SideNames& sides);
/// "CUDA 9.0 is 6% faster overall (5 to 7%)".
QString overall_text(const Ratio& ratio, const SideNames& sides);

Cell side_cell(const ComparedTest& test, Side side);
/// A case may have run where no stored output names it.
Cell case_side_cell(const ComparedTest& one_case, Side side);
/// "−19% ± 3", or "same".
Cell change_cell(const ComparedTest& test);

}  // namespace overrun::ui
