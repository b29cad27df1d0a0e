#include "advice/assessment.hpp"

#include <algorithm>
#include <cmath>

namespace overrun {
namespace {

std::vector<Donor> donors_of(const std::vector<Risk>& builds, const BuildTable& table) {
  std::vector<Donor> donors;
  for (const auto& risk : builds) {
    for (const auto& site : risk.sites) {
      for (const auto* runs : {&site.current, &site.earlier}) {
        Donor donor{risk.build, table.facets(risk.build), Profile(*runs), site.series,
                    runs == &site.earlier};
        if (!donor.profile.cases.empty()) donors.push_back(std::move(donor));
      }
    }
  }
  return donors;
}

std::vector<const Donor*> most_similar_first(const std::vector<Donor>& donors, const Risk& risk,
                                             const Facets& facets) {
  std::vector<std::pair<std::tuple<bool, bool, int>, const Donor*>> ranked;
  for (const auto& donor : donors) {
    const bool is_own = donor.series == risk.worst().series;
    if (is_own && !donor.before_step) continue;
    // Another build's old times add nothing to its present ones, unless it now hides cases.
    const bool superseded = donor.before_step && !is_own && (&donor != donors.data()) &&
                            (&donor - 1)->series == donor.series && (&donor - 1)->profile.whole &&
                            (&donor - 1)->profile.cases.size() >= donor.profile.cases.size();
    if (!superseded)
      ranked.push_back(
          {{donor.build != risk.build, donor.before_step, facet_distance(donor.facets, facets)},
           &donor});
  }
  std::ranges::sort(ranked);
  std::vector<const Donor*> sorted;
  for (const auto& [rank, donor] : ranked) sorted.push_back(donor);
  return sorted;
}

/// Fills in what the build's newest output says about how the test is run.
void read_newest_output(const Risk& risk, Advice& advice) {
  const StoredRun* newest = nullptr;
  // Sites can differ, and the advice is for the worst, so the others only stand in for it.
  for (const auto& site : risk.sites) {
    if (newest != nullptr) break;
    for (const auto* run : site.current) {
      const auto* log = run->log();
      if (log == nullptr) continue;
      advice.truncated |=
          log->truncated && log->framework != Framework::none && &site == &risk.worst();
      const bool tells = filter_of(*run) || log->framework != Framework::none;
      if (tells && (newest == nullptr || newest->submission->started <= run->submission->started))
        newest = run;
    }
  }
  if (newest == nullptr) return;
  const auto& log = *newest->log();
  advice.framework = log.framework;
  advice.filter = filter_of(*newest).value_or("");
  advice.command = newest->details->command;

  if (log.cases.size() == 1 && log.announced == 1 &&
      GtestFilter(advice.filter).selects_only(log.cases[0].name)) {
    advice.only_case = log.cases[0].name;
  }
}

void note_cover(const Risk& risk, const std::vector<Donor>& donors, Assessment& assessment) {
  auto& advice = assessment.advice;
  const GtestFilter filter(advice.filter);
  const auto raise = [&](const std::string& name, Cover cover) {
    if (filter.runs(name)) advice.cover[name] = std::max(advice.cover[name], cover);
  };
  bool passed_unseen = false;
  for (const auto& site : risk.sites) {
    for (const auto& sample : site.series->runs) {
      const auto* log = sample.log();
      if (log == nullptr) continue;
      const bool is_current =
          !site.outdated && !site.current.empty() && &sample >= site.current.front();
      passed_unseen |= is_current && log->truncated && sample.status == Status::passed;
      for (const auto& result : log->cases) {
        if (result.status == CaseStatus::failed && !has(assessment.seen_failing, result.name))
          assessment.seen_failing.push_back(result.name);
        if (!is_current || result.status == CaseStatus::skipped) continue;
        raise(result.name, result.status == CaseStatus::passed && !sample.timed_out()
                               ? Cover::passes
                               : Cover::runs);
      }
    }
  }
  for (const auto& donor : donors) {
    for (const auto& known : donor.profile.cases) {
      if (passed_unseen) raise(known.name, Cover::inferred);
      // What was cut here after far longer than it ever took is no case to put back.
      if (donor.build == risk.build && known.seconds && known.bound > 5 * known.longest &&
          known.bound > 0.2 * assessment.limit()) {
        assessment.seen_failing.push_back(known.name);
      }
    }
  }
  if (!advice.model) return;
  for (const auto& estimate : advice.model->cases) raise(estimate.name, Cover::runs);
}

std::optional<ForecastModel> model_of(const Advice& advice, const Diagnosis& diagnosis,
                                      FitInput input) {
  input.runs = diagnosis.typical_runs;
  const auto& drift = advice.risk.worst().trend.drift;
  constexpr std::size_t recent = 5;
  const bool drifts = drift && diagnosis.cause == Cause::slow_cases && input.runs.size() > recent;
  if (drifts) input.runs.erase(input.runs.begin(), input.runs.end() - recent);
  // Without any output of its own, nothing shows that this build has the others' cases.
  auto model = advice.framework == Framework::none ? fit_totals(input.runs) : fit_model(input);
  // A model that has no room for the timeouts that it was made from has missed their cause.
  const auto runs = timed(input.runs);
  if (model && std::ranges::count_if(runs, &StoredRun::timed_out) * 2 > std::ssize(runs) &&
      model->forecast(model->as_it_runs()).high < input.limit)
    return std::nullopt;
  if (model && drifts) {
    double then = 0;
    for (const auto* run : input.runs) then += drift->seconds_on(run->day()) / recent;
    if (then > 0) rescale(*model, drift->seconds_on(drift->last_day + Days(1)) / then);
  }
  return model;
}

bool is_unverified(const Advice& advice) {
  const auto& runs = advice.risk.worst().current;
  if (!runs.empty() && std::ranges::all_of(runs, [](const StoredRun* run) {
        return run->submission->extent == Extent::by_outcome;
      }))
    return true;
  if (!advice.model) return false;
  if (advice.model->anchored) return advice.risk.worst().timeouts * 2 > advice.risk.worst().runs;
  const double noticeable = 0.01 * advice.risk.limit.seconds.value_or(0);
  const auto rests_on_this_run = [&](const CaseEstimate& c) {
    return !c.hidden && c.evidence == Evidence::bound_only && c.time.seconds > noticeable;
  };
  return advice.model->unnamed_cases > 0 ||
         std::ranges::any_of(advice.model->cases, rests_on_this_run);
}

}  // namespace

std::vector<Assessment> assess(const std::vector<Risk>& builds, const BuildTable& table,
                               const Policy& policy) {
  const auto donors = donors_of(builds, table);
  std::vector<Assessment> assessments;
  for (const auto& risk : builds) {
    auto& assessment = assessments.emplace_back();
    auto& advice = assessment.advice;
    advice.risk = risk;
    advice.change = {risk.project, risk.build, risk.test};
    for (const auto& site : risk.sites) {
      advice.change.newest_run =
          std::max(advice.change.newest_run, site.series->runs.back().submission->started);
    }
    assessment.rule = policy.for_test(risk.build, risk.test);
    assessment.keeps_all_cases =
        table.keeps_all_cases(risk.build) && risk.worst().timeouts < policy.keep_until_timeouts;
    read_newest_output(risk, advice);
    if (risk.limit.seconds && !risk.worst().outdated) {
      const auto& facets = table.facets(risk.build);
      const FitInput input{{},
                           risk.build,
                           facets,
                           most_similar_first(donors, risk, facets),
                           GtestFilter(advice.filter),
                           *risk.limit.seconds};
      assessment.diagnosis = diagnose(risk, builds, input, policy);
      advice.model = model_of(advice, assessment.diagnosis, input);
      if (advice.model) advice.unchanged = advice.model->forecast(advice.model->as_it_runs());
      advice.unverified = is_unverified(advice);
      // With no complete run anywhere, twins alone are no check on the forecast.
      advice.unverified |=
          advice.model && !advice.model->anchored &&
          std::ranges::none_of(donors, [](const Donor& d) { return d.profile.whole; });
    }
    advice.cause = risk.level() == Level::ok ? Cause::unknown : assessment.diagnosis.cause;
    note_cover(risk, donors, assessment);
    for (const auto& [name, cover] : advice.cover) {
      if (any_glob_matches(assessment.rule.protect, name)) advice.protected_cases.push_back(name);
    }
    for (auto run = risk.worst().current.rbegin();
         run != risk.worst().current.rend() && advice.cited.size() < 3; ++run) {
      if ((*run)->timed_out() || risk.worst().timeouts == 0) advice.cited.push_back(*run);
    }
  }
  return assessments;
}

}  // namespace overrun
