#pragma once

#include "compare/comparison.hpp"
#include "compare/steps.hpp"

// Comparisons in words.
namespace overrun {

/// "1.31 (1.22 to 1.40)", or "at least 1.22".
std::string ratio_text(const Ratio& ratio);
/// What stands behind the verdict, in whole sentences. It may be empty.
std::string evidence_text(const ComparedTest& test);
/// Each such as "mode: debug against opt".
Names other_difference_texts(const Pairing& pairing);
/// What was compared over these days, what was left out, and the overall ratio.
Names comparison_notes(const Pairing& pairing, DayRange days, const Ratio& overall);

/// A change in a test's time, for a chart.
struct StepMark {
  Day day{};
  std::string title;
  std::string details;  // with the commits of that night
};
StepMark step_mark(const PastStep& found, const std::vector<Commit>& commits);

}  // namespace overrun
