#include "advice/measured_times.hpp"

#include "timing/parts.hpp"

namespace overrun {
namespace {

bool stands_for(const MeasuredTest& measured, const Risk& risk) {
  if (measured.build != risk.build ||
      (!measured.project.empty() && measured.project != risk.project))
    return false;
  if (measured.test != risk.test && whole_test_name(measured.test) != risk.whole_test) return false;
  // A filter, a split or a limit leaves each case as it was.
  const auto& step = risk.worst().trend.step;
  const bool cases_changed =
      step && (step->kind == StepKind::time || step->kind == StepKind::cases);
  return !cases_changed || step->first->submission->started <= measured.started;
}

/// A case that failed may have stopped early, and one that skips itself here may run there.
Profile profile_of(const MeasuredTest& measured) {
  std::vector<Profile::Case> cases;
  bool has_every_case = true;
  for (const auto& one : measured.cases) {
    if (one.name.empty()) continue;
    auto& known = cases.emplace_back(Profile::Case{one.name});
    if (one.status == LocalStatus::passed && one.seconds) {
      known = {one.name, one.seconds, 1, *one.seconds};
    } else if (one.status == LocalStatus::timeout) {
      known.bound = one.seconds.value_or(0);
    }
    has_every_case &= one.status != LocalStatus::not_run;
  }
  auto profile = Profile::of_cases_alone(std::move(cases));
  profile.whole = has_every_case && !profile.cases.empty();
  return profile;
}

}  // namespace

std::vector<ReferenceTimes> measured_times(const std::vector<MeasuredTest>& measured,
                                           const Risk& risk, const Facets& facets) {
  std::vector<ReferenceTimes> all;
  for (const auto& one : measured) {
    if (!stands_for(one, risk)) continue;
    ReferenceTimes times{risk.build, facets, profile_of(one)};
    times.is_build_folder = true;
    // A folder's build type tells only debug from optimised.
    const bool is_debug = facet(facets, "mode") == "debug";
    if (!one.mode.empty() && facets.contains("mode") && is_debug != (one.mode == "debug"))
      times.facets["mode"] = one.mode;
    if (!times.profile.cases.empty()) all.push_back(std::move(times));
  }
  return all;
}

}  // namespace overrun
