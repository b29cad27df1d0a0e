#include "workspace/setup_check.hpp"

namespace overrun {

std::vector<SetupPoint> check_setup(Workspace& workspace, const Filter& filter,
                                    std::optional<double> limit,
                                    const std::optional<Path>& checkout, const Observer& observer) {
  const auto findings =
      assess_timeouts(workspace, filter, limit, observer, Tests::all, {"", checkout});
  std::vector<SetupPoint> points;
  for (const auto& survey : findings.surveys) {
    const auto is_of_project = [&](const Risk* risk) {
      return risk->project == survey.history.project;
    };
    if (std::ranges::none_of(findings.risks, is_of_project)) continue;
    const auto gaps = find_setup_gaps(survey, findings.risks, findings.advice, workspace.policy());
    std::ranges::move(setup_points(gaps), std::back_inserter(points));
  }
  if (points.empty()) return points;
  points.push_back(checkout_point(findings.target.source));
  for (const auto& warning : findings.policy_warnings)
    points.push_back({"", "policy", warning, "Correct or remove that rule."});
  return points;
}

}  // namespace overrun
