#pragma once

#include "advice/assessment.hpp"

// Which cases of a test to switch off, with all its builds in view.
namespace overrun {

/// The cases to disable in one build.
struct CaseSet {
  std::optional<Names> dropped;  // empty if no set will do
  bool capped = false;           // the search was cut short
};

/// For each build, the cases that its advice may switch off. They are no cover for another build.
using GivenUp = std::vector<Names>;

using CaseSets = std::map<std::size_t, CaseSet>;  // by position in the list of builds

struct ChoiceRules {
  Cause cause = Cause::slow_cases;  // only the builds that need action from this cause get a set
  std::optional<int> most_cases;    // besides the forced ones
  bool keeps_cover = true;          // each case that passes somewhere is left running there
};

CaseSets choose_cases(const std::vector<Assessment>& builds, const ChoiceRules& rules,
                      const GivenUp& given_up, const Policy& policy);

/// What it costs to drop these cases from `own`, which is one of `builds`.
CaseLosses losses_from(const Names& dropped, const Assessment& own,
                       const std::vector<Assessment>& builds, const GivenUp& given_up,
                       const Policy& policy);

}  // namespace overrun
