#pragma once

#include "analysis/survey.hpp"
#include "patch/patch.hpp"
#include "workspace/workspace.hpp"

#include <algorithm>

namespace overrun {

/// The answer to "what times out, and what should be done?". It never changes once it is made.
struct Findings {
  std::vector<Survey> surveys;        // one for each project
  std::vector<const Risk*> risks;     // those that the filter selects, most urgent first
  std::vector<const Advice*> advice;  // likewise, without the tests that need none
  BuildInfos builds;
  std::vector<MissingBuild> missing;
  /// Builds that delivered few of their nights, so that a quiet day is not taken for a healthy one.
  Names notes;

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
};

/// In a large project, `at_risk` leaves tests that are far from their limit unread. The advice is
/// the same either way.
enum class Tests { at_risk, all };

/// `limit` overrides every test's time limit.
Findings find(Workspace& workspace, const Filter& filter, std::optional<double> limit,
              const Observer& observer = {}, Tests tests = Tests::at_risk);

/// One project's survey over some days.
Survey survey_days(Workspace& workspace, const std::string& project, DayRange days,
                   const Filter& filter, std::optional<double> limit, const Observer& observer = {},
                   Tests tests = Tests::at_risk);

/// A request for the advised changes. With `remedy`, for that one wherever it is on offer.
PatchRequest patch_request(const Findings& findings, std::string style, std::optional<Path> source,
                           std::optional<Action> remedy = std::nullopt);
/// The user's own choice: the cases that match the globs, in each selected test that has any.
std::vector<PatchItem> items_for_cases(const Findings& findings, const Names& disable,
                                       const Names& enable);
/// The advice without the other remedies that the checkout cannot express.
Advice supported_by(const PatchRequest& request, const Advice& advice);

/// Writes the patch into the checkout, or into a file, and remembers it for the follow-up.
void apply_patch(Workspace& workspace, const Patch& patch, const Path& source);
void save_patch(Workspace& workspace, const Patch& patch, const Path& file);
void remember_patch(Workspace& workspace, const Patch& patch);

}  // namespace overrun
