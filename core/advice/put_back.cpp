#include "advice/put_back.hpp"

#include "frameworks/frameworks.hpp"
#include "timing/parameters.hpp"

namespace overrun {
namespace {

/// Whether a disabled case may be off for its time alone, going by the nights in the window.
bool may_be_off_for_time(const CaseEstimate& estimate, const Assessment& own,
                         const std::vector<Assessment>& builds, const Policy& policy) {
  const auto& build = own.advice.risk.build;
  const auto passes_in = [&](const Assessment& other) {
    return other.advice.cover_of(estimate.name, build) == Cover::passes;
  };
  const auto fails_in = [&](const Assessment& other) {
    const auto name = own.advice.catalog->translate(estimate.name, build, other.advice.risk.build);
    return name && other.seen_failing.contains(*name);
  };
  return estimate.time.seconds >= policy.least_saving_share * own.limit() &&
         !any_glob_matches(own.rule.force, estimate.name) &&
         std::ranges::any_of(builds, passes_in) && std::ranges::none_of(builds, fails_in);
}

/// The least is put back first.
struct PutBackRank {
  bool family_runs = false;
  bool is_less_preferred = false;
  double seconds = 0;
  std::string name;

  auto operator<=>(const PutBackRank&) const = default;
};

PutBackRank put_back_rank(const CaseEstimate& estimate, const ForecastModel& model,
                          const Policy& policy) {
  std::vector<CaseName> twins{estimate.parts};
  bool family_runs = false;
  for (const auto& twin : model.cases) {
    if (twin.family != estimate.family) continue;
    twins.push_back(twin.parts);
    family_runs |= !twin.hidden;
  }
  return {family_runs, !preferred_twins(twins, policy.prefer_types)[0], estimate.time.seconds,
          estimate.name};
}

/// The build's runs under other filters, however old. They show why a case was switched off.
class FormerRuns {
 public:
  FormerRuns(const Assessment& own, const Policy& policy, const Lookups& lookups)
      : own_(own),
        policy_(policy),
        older_(lookups.recall_runs(*own.advice.risk.worst().series, own.advice.invocation.filter)) {
    for (const auto& site : own.advice.risk.sites) {
      for (const auto* run : site.earlier) add(*run);
    }
    for (const auto& run : older_.runs) add(run);
    std::ranges::stable_sort(runs_, std::greater(), [](const FormerRun& former) {
      return former.run->submission->started;
    });
    for (const auto& estimate : own.advice.model->cases) present_[estimate.name] = &estimate;
  }

  /// True too if no run with the case is known.
  bool reason_has_gone(const CaseEstimate& estimate) const {
    RunList with_case;
    for (const auto& [run, filter] : runs_) {
      if (with_case.size() < parameters::remedies::recalled_runs && filter->runs(estimate.name))
        with_case.push_back(run);
    }
    if (with_case.empty()) return true;
    if (std::ranges::any_of(with_case, [&](const auto* run) { return broke_in(*run, estimate); }))
      return false;
    const auto slow =
        std::ranges::find_if(with_case, [&](const auto* run) { return was_slow(*run); });
    if (slow == with_case.end()) return false;
    if (has_higher_limit_than(**slow)) return true;
    // To be quicker than the slow nights alone may only mean that none has come since.
    return is_quicker_than(**slow).value_or(false) &&
           std::ranges::all_of(
               with_case, [&](const auto* run) { return is_quicker_than(*run).value_or(true); });
  }

 private:
  struct FormerRun {
    const StoredRun* run = nullptr;
    std::unique_ptr<CaseFilter> filter;
  };

  void add(const StoredRun& run) {
    if (const auto filter = filter_of(run); filter && run.seconds)
      runs_.push_back({&run, read_filter(run.log()->framework, run.details->command, *filter)});
  }

  static bool broke_in(const StoredRun& run, const CaseEstimate& estimate) {
    const auto& cases = run.log()->cases;
    const auto result = std::ranges::find(cases, estimate.name, &CaseResult::name);
    if (result == cases.end() || result->status < CaseStatus::failed) return false;
    if (result->status == CaseStatus::failed || !run.timed_out()) return true;
    return seconds_in_cut_case(run) > parameters::hangs::usual_multiple * estimate.time.high;
  }

  bool was_slow(const StoredRun& run) const {
    return run.timed_out() || *run.seconds >= policy_.watch_share * own_.limit();
  }

  bool has_higher_limit_than(const StoredRun& run) const {
    return run.timed_out() &&
           *run.seconds <= parameters::remedies::relieved_fraction * own_.limit();
  }

  /// Goes by the cases that still run, or are gone, as the times of the others are only estimates.
  /// Empty if the run shows none of them.
  std::optional<bool> is_quicker_than(const StoredRun& run) const {
    double then = 0;
    double now = 0;
    for (const auto& result : run.log()->cases) {
      const auto present = present_.find(result.name);
      if (!result.seconds || (present != present_.end() && present->second->hidden)) continue;
      then += *result.seconds;
      if (present != present_.end()) now += present->second->time.seconds;
    }
    if (then == 0) return std::nullopt;
    return now < parameters::remedies::relieved_fraction * then;
  }

  const Assessment& own_;
  const Policy& policy_;
  OlderRuns older_;
  std::vector<FormerRun> runs_;  // newest first
  std::map<std::string_view, const CaseEstimate*> present_;
};

}  // namespace

Names cases_to_put_back(const Assessment& own, const std::vector<Assessment>& builds,
                        const Policy& policy, const Lookups& lookups) {
  const auto& advice = own.advice;
  // The filter of a split test also hides the cases that its other parts run.
  if (!own.takes_filter() || advice.risk.parts() > 1 || own.unsettled) return {};
  if (advice.doubts_of_evidence.contains(Doubt::forecast)) return {};
  // Older pull requests are not read, so nothing would show why a case is off.
  if (!advice.risk.worst().series->runs.back().submission->reported_build.empty()) return {};
  if (advice.risk.worst().timeouts > 0 || advice.risk.level() >= Level::act) return {};
  const auto& model = *advice.model;
  const auto fits_with = [&](const Names& enable) {
    return model.forecast(model.with({}, enable)).high <= policy.put_back_share * own.limit();
  };
  const auto filter = advice.invocation.read_filter();
  std::optional<FormerRuns> former;  // read only if there is a case to ask about
  std::vector<PutBackRank> candidates;
  for (const auto& estimate : model.cases) {
    if (!estimate.hidden || !may_be_off_for_time(estimate, own, builds, policy) ||
        !filter->can_put_back(estimate.name) || !fits_with({estimate.name}))
      continue;
    if (!former) former.emplace(own, policy, lookups);
    if (former->reason_has_gone(estimate))
      candidates.push_back(put_back_rank(estimate, model, policy));
  }
  std::ranges::sort(candidates);
  Names enable;
  for (const auto& candidate : candidates) {
    enable.push_back(candidate.name);
    if (!fits_with(enable)) enable.pop_back();
  }
  std::ranges::sort(enable);
  return enable;
}

}  // namespace overrun
