#include "workspace/trying.hpp"

#include "patch/patch.hpp"
#include "patch/trial_rules.hpp"
#include "timing/parts.hpp"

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

TrialTarget target_of(const TrialItems& items) {
  const auto& advice = *items.front().advice;
  TrialTarget target{possible_part_names(advice.risk.whole_test), advice.risk.limit.seconds,
                     advice.invocation.framework};
  for (const auto& item : items) {
    std::ranges::copy(item.change.lost_cases(), std::back_inserter(target.cases_meant_to_go));
    if (const auto* raised = item.change.as<RaiseLimit>()) target.limit = raised->new_limit;
  }
  // What the build leaves out already is no loss of this patch.
  if (advice.model && advice.risk.parts() == 1) {
    for (const auto& estimate : advice.model->cases) {
      if (estimate.hidden) target.cases_meant_to_go.push_back(estimate.name);
    }
  }
  return target;
}

TriedChange try_items(const PatchPlan& plan, const TrialItems& items, const BuildFolder& folder,
                      const Names& launcher, const Observer& observer) {
  const auto& [change, advice] = items.front();
  const auto target = target_of(items);
  for (const auto& test : folder.tests()) {
    if (has(target.parts, test.name) && !folder.is_built(test))
      throw Error("it is not built in {}", folder.path().string());
  }
  const auto rules = trial_rules(plan, items);
  const auto patched = folder.tests_after(
      {rules.code, rules.files, {{TrialRules::build_variable, change.build}}}, observer);
  TriedChange tried{change, run_trial(folder, patched, target, launcher, observer)};
  if (tried.trial.tests.empty() && change.as<DisableTest>() == nullptr)
    throw Error("it is disabled in {}", folder.path().string());
  std::vector<CaseResult> finished;
  for (const auto& test : tried.trial.tests)
    std::ranges::copy(test.finished, std::back_inserter(finished));
  if (advice->model) tried.dashboard_ratio = advice->model->ratio_to(finished);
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
