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

/// The set-up of the suites that the build never got into, which its times therefore lack.
std::map<std::string, double> unseen_setups(const MeasuredTest& measured, const Risk& risk) {
  auto setups = measured.suite_setups();
  for (const auto* run : risk.worst().current) {
    if (setups.empty() || run->log() == nullptr) continue;
    for (const auto& result : run->log()->cases) setups.erase(suite_of(result.name));
  }
  return setups;
}

/// A case that failed may have stopped early, and one that skips itself here may run there.
Profile profile_of(const MeasuredTest& measured, std::map<std::string, double> setups) {
  std::vector<Profile::Case> cases;
  bool has_every_case = true;
  for (const auto& one : measured.cases) {
    if (one.name.empty()) continue;
    auto& known = cases.emplace_back(Profile::Case{one.name});
    if (one.status == LocalStatus::passed && one.seconds) {
      // The first case of a suite bears its set-up.
      const double seconds = *one.seconds + std::exchange(setups[suite_of(one.name)], 0);
      known = {one.name, seconds, 1, seconds};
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
    ReferenceTimes times{risk.build, facets, profile_of(one, unseen_setups(one, risk))};
    times.is_build_folder = true;
    // A folder's build type tells only debug from optimised.
    const bool is_debug = facet(facets, "mode") == "debug";
    if (!one.mode.empty() && facets.contains("mode") && is_debug != (one.mode == "debug"))
      times.facets["mode"] = one.mode;
    if (!times.profile.cases.empty()) all.push_back(std::move(times));
  }
  return all;
}

std::map<std::string, LocalStatus> cases_cut_in_folders(const std::vector<MeasuredTest>& measured,
                                                        const Risk& risk) {
  std::map<std::string, LocalStatus> newest;
  for (const auto& test : measured) {
    if (!stands_for(test, risk)) continue;
    for (const auto& one : test.cases) {
      if (one.status != LocalStatus::not_run && !one.name.empty())
        newest.try_emplace(one.name, one.status);
    }
  }
  std::erase_if(newest, [](const auto& entry) {
    return entry.second != LocalStatus::timeout && entry.second != LocalStatus::crashed;
  });
  return newest;
}

}  // namespace overrun
