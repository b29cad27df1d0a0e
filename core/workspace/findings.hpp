#pragma once

#include "advice/coverage.hpp"
#include "advice/survey.hpp"
#include "patch/plan.hpp"
#include "workspace/workspace.hpp"

#include <algorithm>

namespace overrun {

/// The answer to "what times out, and what should be done?". It never changes once it is made.
struct Findings {
  std::vector<Survey> surveys;        // one for each project
  std::vector<const Risk*> risks;     // those that the filter selects, most urgent first
  std::vector<const Advice*> advice;  // likewise, without the tests that need none
  BuildInfos builds;
  PatchTarget target;  // the advice is the best that it can express

  /// What is missing from the results, or left out of them.
  Names notes;
  Names policy_warnings;  // they are among the notes too

  Findings() = default;
  Findings(Findings&&) = default;
  Findings& operator=(Findings&&) = default;

  const Survey& survey_of(const Risk& risk) const;
  bool left_tests_unread() const {
    return std::ranges::any_of(surveys,
                               [](const Survey& s) { return !s.history.references.empty(); });
  }
  const Advice* advice_for(const Risk& risk) const {
    return survey_of(risk).find_advice(risk.test, risk.build);
  }
  /// Null if the test got no closer look in that build.
  const Advice* advice_for(const std::string& project, const std::string& test,
                           const std::string& build) const;
  /// The test of an advice, in all its builds, before and after the changes.
  CoverageGrid coverage(const Advice& of, const std::vector<Change>& changes) const {
    return coverage_grid(survey_of(of.risk).advice_for_all_parts(of.risk), changes);
  }
};

/// In a large project, `at_risk` leaves tests that are far from their limit unread. The advice is
/// the same either way.
enum class Tests { at_risk, all, all_without_advice };

/// `limit` overrides every test's time limit. A target without a checkout gets the sample's own,
/// in the sample.
Findings assess_timeouts(Workspace& workspace, const Filter& filter, std::optional<double> limit,
                         const Observer& observer = {}, Tests tests = Tests::at_risk,
                         PatchTarget target = {});

/// Whether what `measure` has stored helps the forecasts.
enum class Measurements { used, ignored };

Survey survey_project(Workspace& workspace, const Project& project, const Filter& filter,
                      std::optional<double> limit, const Observer& observer = {},
                      Tests tests = Tests::at_risk, Measurements measurements = Measurements::used);

}  // namespace overrun
