#pragma once

#include "failures/failure_groups.hpp"
#include "failures/nights.hpp"

// Failures and nights in words.
namespace overrun {

/// Why the failure has its state, in whole sentences.
std::string evidence_text(const Failure& failure);
/// Such as "cuda=8.0 and mode=debug". Empty for none.
std::string separation_text(const std::vector<Separation>& separations);

/// "8 tests in 2 builds", or the names where there is one of each.
std::string group_extent(const FailureGroup& group);

struct LabelledFact {
  std::string label;
  std::string text;
};
/// What is known about a group, apart from which tests and builds it has.
std::vector<LabelledFact> group_findings(const FailureGroup& group);
/// Its tests and builds, and then `group_findings`.
std::vector<LabelledFact> group_facts(const FailureGroup& group);
std::string group_text(const FailureGroup& group);

/// Where the night's build ran or was expected, and why it broke. Empty if it was silent.
std::string night_note(const BuildNights::Night& night);
/// One character for each night. `nights_legend` explains them.
std::string nights_strip(const BuildNights& row);
inline constexpr std::string_view nights_legend =
    "# results, + some results, o no tests, X broken, . no submission, ? expected but missing";

}  // namespace overrun
