#include "workspace/trying.hpp"

#include "patch/patch.hpp"
#include "patch/trial_rules.hpp"
#include "timing/parts.hpp"
#include "workspace/local_limit.hpp"

#include <algorithm>

namespace overrun {
namespace {

constexpr std::size_t names_in_a_trial_note = 4;

/// The changes to one test and its parts, for one build.
using TrialItems = std::vector<PatchItem>;

const std::string& whole_test_of(const PatchItem& item) {
  return item.advice->risk.whole_test;
}

std::vector<TrialItems> choose_items(const PatchPlan& plan, const BuildFolder& folder,
                                     Names& notes) {
  auto items = plan.items;
  std::erase_if(items, [](const PatchItem& item) { return !item.change.is_edit(); });
  std::ranges::stable_partition(items, [&](const PatchItem& item) {
    return item.change.build == folder.setting("BUILDNAME");
  });
  std::vector<TrialItems> chosen;
  Names passed_over;
  for (const auto& item : items) {
    const auto same_test =
        std::ranges::find(chosen, whole_test_of(item),
                          [](const TrialItems& of_test) { return whole_test_of(of_test[0]); });
    if (same_test == chosen.end()) {
      chosen.push_back({item});
    } else if (same_test->front().change.build == item.change.build) {
      same_test->push_back(item);
    } else {
      passed_over.push_back(fmt::format("{} in {}", item.change.test, item.change.build));
    }
  }
  if (!passed_over.empty()) {
    notes.push_back(fmt::format("Each test is tried for one build. Select another to try {}.",
                                some_of(passed_over, names_in_a_trial_note)));
  }
  return chosen;
}

std::set<std::string> cases_off_on_dashboard(const Advice& advice) {
  std::set<std::string> off;
  // What a part leaves out, another part runs.
  if (advice.model && advice.risk.parts() == 1) {
    for (const auto& estimate : advice.model->cases) {
      if (estimate.hidden) off.insert(estimate.name);
    }
  }
  for (const auto* run : advice.risk.worst().current) {
    if (run->log() == nullptr) continue;
    for (const auto& result : run->log()->cases) {
      if (result.status == CaseStatus::skipped) off.insert(result.name);
    }
  }
  return off;
}

TrialTarget target_of(const TrialItems& items, const BuildFolder& folder) {
  const auto& advice = *items.front().advice;
  const auto& test = *std::ranges::find(folder.tests(), advice.risk.whole_test, &ListedTest::name);
  TrialTarget target{.parts = possible_part_names(test.name),
                     .limit = local_limit(advice.risk.limit, test),
                     .framework = advice.invocation.framework,
                     .cases_off_already = cases_off_on_dashboard(advice)};
  for (const auto& item : items) {
    std::ranges::copy(item.change.lost_cases(), std::back_inserter(target.cases_meant_to_go));
    for (const auto& name : item.change.cases().enable) target.cases_off_already.erase(name);
    if (const auto* raised = item.change.as<RaiseLimit>()) target.limit = raised->new_limit;
  }
  return target;
}

/// The cases that the forecast counts on and the folder lacks, if they make up much of its time.
Names absent_cases(const ForecastModel& model, const TrialTarget& target, const Names& in_folder) {
  constexpr double notable_share = 0.1;
  if (in_folder.empty()) return {};
  std::set<std::string> known(in_folder.begin(), in_folder.end());
  known.insert(target.cases_meant_to_go.begin(), target.cases_meant_to_go.end());
  Names absent;
  double seconds = 0;
  for (const auto& estimate : model.cases) {
    const bool is_only_of_other_builds = estimate.basis == TimeBasis::other_build;
    if (estimate.hidden || is_only_of_other_builds || known.contains(estimate.name)) continue;
    absent.push_back(estimate.name);
    seconds += estimate.time.seconds;
  }
  return seconds > notable_share * model.total(model.as_it_runs()) ? absent : Names();
}

TriedChange try_items(const PatchPlan& plan, const TrialItems& items, const BuildFolder& folder,
                      const Names& launcher, const Observer& observer) {
  const auto& change = items.front().change;
  const auto* advice = items.front().advice;
  const auto target = target_of(items, folder);
  for (const auto& test : folder.tests()) {
    if (has(target.parts, test.name) && !folder.is_built(test))
      throw Error("it is not built in {}", folder.path().string());
  }
  const auto rules = trial_rules(plan, items);
  const auto tests_under = [&](const auto& files) {
    return folder.tests_after({rules.code, files, {{TrialRules::build_variable, change.build}}},
                              observer);
  };
  const auto before = rules.files_before.empty() ? folder.tests() : tests_under(rules.files_before);
  TriedChange tried{change,
                    run_trial(before, tests_under(rules.files), target, launcher, observer)};
  if (tried.trial.tests.empty() && change.as<DisableTest>() == nullptr)
    throw Error("it is disabled in {}", folder.path().string());
  if (!advice->model) return tried;
  std::vector<CaseResult> passed;
  for (const auto& test : tried.trial.tests)
    std::ranges::copy(test.passed, std::back_inserter(passed));
  tried.dashboard_ratio = advice->model->ratio_to(passed);
  auto in_folder = tried.trial.cases_before;
  // What an earlier patch in the checkout skips is not absent.
  if (!rules.files_before.empty())
    std::ranges::copy(cases_of_parts(folder.tests(), target, {launcher, observer.cancelled}),
                      std::back_inserter(in_folder));
  tried.absent_cases = absent_cases(*advice->model, target, in_folder);
  return tried;
}

/// A trial plays the build, so it cannot show whether the patch will find it.
void note_doubts_of_patch(const PatchPlan& plan, Names& notes) {
  if (!plan.target.source) return;
  const auto patch = make_patch(plan);
  if (patch.style == "atdm" || patch.style == "ini") {
    notes.push_back(
        fmt::format("Style {} takes effect only when a build is configured, so rules of the same "
                    "effect stood in for it.",
                    patch.style));
  }
  for (const auto& reason : patch.left_out)
    notes.push_back("Warning: the patch itself leaves out " + reason);
  for (const auto& question : patch.questions)
    notes.push_back("Warning: the patch itself is in doubt on " + question);
}

}  // namespace

TrialReport try_patch(const PatchPlan& plan, const BuildFolder& folder, const Names& launcher,
                      const Observer& observer) {
  TrialReport report;
  Names absent;
  const auto chosen = choose_items(plan, folder, report.notes);
  for (const auto& items : chosen) {
    const auto& test = whole_test_of(items.front());
    if (std::ranges::count(folder.tests(), test, &ListedTest::name) == 0) {
      absent.push_back(test);
      continue;
    }
    try {
      report.tried.push_back(try_items(plan, items, folder, launcher, observer));
    } catch (const Cancelled&) {
      report.cancelled = true;
      return report;
    } catch (const Error& error) {
      report.failures.push_back(fmt::format("{} was not tried: {}", test, error.what()));
    }
  }
  if (!absent.empty()) {
    auto& list = absent.size() == chosen.size() ? report.failures : report.notes;
    list.push_back(fmt::format("{} has no test {}, or has not built it", folder.path().string(),
                               some_of(absent, names_in_a_trial_note)));
  }
  if (!report.tried.empty()) note_doubts_of_patch(plan, report.notes);
  return report;
}

}  // namespace overrun
