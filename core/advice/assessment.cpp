#include "advice/assessment.hpp"

#include "advice/cover.hpp"
#include "advice/hang.hpp"
#include "frameworks/frameworks.hpp"
#include "timing/parameters.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include "advice/measured_times.hpp"

namespace overrun {
namespace {

/// Empty unless the filter makes the run one case. Without times, its log may name none.
std::string only_case_of(const CaseLog& log, const CaseFilter& filter) {
  const auto selected = filter.selected();
  if (selected.size() != 1 || log.cases.size() > 1 || log.announced.value_or(1) != 1) return "";
  const auto& name = log.cases.empty() ? selected[0] : log.cases[0].name;
  return filter.selects_only(name) && !contains(name, "*") ? name : "";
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
  auto& invocation = advice.invocation;
  invocation.framework = framework_with(log.framework);
  invocation.filter = filter_of(*newest).value_or("");
  invocation.command = newest->details->command;
  invocation.shard = log.shard;
  invocation.only_case = only_case_of(log, *invocation.read_filter());
}

/// A timeout may leave no output, as doctest holds its own back. Other builds then show the
/// framework. Their filter is not this build's, so only a framework that must be asked for times is
/// taken.
void read_output_of_other_builds(const Risk& own, const std::vector<Risk>& builds,
                                 Invocation& invocation) {
  for (const auto& other : builds) {
    if (other.test != own.test) continue;
    for (const auto* run : other.worst().current) {
      const auto* framework =
          run->log() == nullptr ? nullptr : framework_with(run->log()->framework);
      if (framework == nullptr || framework->timing_setting().empty()) continue;
      invocation.framework = framework;
      if (const auto& details = own.worst().series->runs.back().details) {
        invocation.command = details->command;
        invocation.filter = framework->filter_in(details->command).value_or("");
      }
      if (run->log()->announced == 1)
        invocation.only_case = only_case_of({}, *invocation.read_filter());
      return;
    }
  }
}

/// The site's record without the runs that the diagnosis calls untypical.
RunRecord record_of(const SiteRisk& site, const Diagnosis& diagnosis, const Noise& noise) {
  RunRecord record{.noise = noise};
  if (const auto* regression = std::get_if<Regression>(&diagnosis.sign)) {
    record.runs = site.record;
    record.level_since = regression->rise.first;
    return record;
  }
  record.runs = without(site.record, without(site.current, diagnosis.typical_runs));
  if (diagnosis.cause == Cause::hang)
    std::erase_if(record.runs, std::mem_fn(&StoredRun::timed_out));
  if (site.trend.step) record.level_since = site.trend.step->first;
  if (diagnosis.cause == Cause::slow_cases) record.drift = site.trend.drift;
  return record;
}

/// Quick passes after a gap are set aside as they may be misdated. But the test may as well have
/// become that quick, so the interval reaches down to them.
void allow_for_passes_after_gap(ForecastModel& model, const Risk& risk) {
  const double usual = model.total(model.as_it_runs());
  double quickest = usual;
  for (const auto* side : risk.set_aside) {
    if (side->reason == SideReason::after_gap && side->run.timed() && side->run.seconds > 0)
      quickest = std::min(quickest, *side->run.seconds);
  }
  if (quickest < usual / model.night_below) model.night_below *= usual / quickest;
}

void fit_and_forecast(Advice& advice, const FitInput& input) {
  // Without any output of its own, nothing shows that this build has the others' cases.
  auto fit = advice.invocation.framework == nullptr ? fit_totals(input.runs, input.record)
                                                    : fit_model(input);
  advice.timeout_rate = {advice.risk.worst().current, fit ? fit->needed : NeededSeconds()};
  if (fit) {
    advice.model = std::move(fit->model);
    allow_for_passes_after_gap(*advice.model, advice.risk);
    advice.unchanged = advice.model->forecast(advice.model->as_it_runs());
  }
  advice.risk.timeout_chance = advice.timeout_chance_after(advice.change_to({}, advice.unchanged));
}

bool rests_on_lower_bounds(const Advice& advice) {
  if (!advice.model) return false;
  if (advice.model->anchored) return advice.risk.worst().timeouts * 2 > advice.risk.worst().runs;
  const double noticeable =
      parameters::forecasts::noticeable_share * advice.risk.limit.seconds.value_or(0);
  const auto rests_on_this_run = [&](const CaseEstimate& c) {
    return !c.hidden && c.basis == TimeBasis::bound_only && c.time.seconds > noticeable;
  };
  // Such a case may not be built here at all.
  const auto is_from_other_list = [&](const CaseEstimate& c) {
    return !advice.catalog->is_real_name(c.name) && c.time.seconds > noticeable;
  };
  return advice.model->unnamed_cases > 0 ||
         std::ranges::any_of(advice.model->cases, is_from_other_list) ||
         std::ranges::any_of(advice.model->cases, rests_on_this_run);
}

/// Then the pull request itself may be what is slow.
bool rests_on_one_pull_request(const Risk& risk) {
  const auto& runs = risk.worst().current;
  return !runs.empty() && std::ranges::all_of(runs, [&](const StoredRun* run) {
    const auto& name = run->submission->reported_build;
    return !name.empty() && name == runs.front()->submission->reported_build;
  });
}

/// Notes what the forecast would have been without the build folders.
void note_effect_of_measuring(Advice& advice, FitInput input) {
  if (!advice.model) return;
  const auto is_from_folder = [](const CaseEstimate& estimate) {
    return !estimate.hidden && estimate.basis == TimeBasis::build_folder;
  };
  advice.cases_from_folder =
      static_cast<std::size_t>(std::ranges::count_if(advice.model->cases, is_from_folder));
  std::erase_if(input.references, std::mem_fn(&ReferenceTimes::is_build_folder));
  if (const auto fit = fit_model(input))
    advice.before_measuring = fit->model.forecast(fit->model.as_it_runs());
}

void note_cases_cut_in_folders(Advice& advice, const std::vector<MeasuredTest>& measured) {
  advice.cut_in_folder = cases_cut_in_folders(measured, advice.risk);
  if (advice.cut_in_folder.empty() || !advice.model) return;
  for (const auto& estimate : advice.model->cases) {
    if (estimate.hidden || estimate.basis == TimeBasis::measured)
      advice.cut_in_folder.erase(estimate.name);
  }
  if (!advice.cut_in_folder.empty()) advice.doubts_of_evidence.insert(Doubt::forecast);
}

/// Finds the cause, and fits the model of the next run.
void diagnose_and_fit(Assessment& assessment, const std::vector<Risk>& builds,
                      const References& references, const std::vector<ReferenceTimes>& folders,
                      const BuildTable& table, const Policy& policy) {
  auto& advice = assessment.advice;
  const auto& risk = advice.risk;
  const auto& facets = table.facets(risk.build);
  FitInput input{.build = risk.build,
                 .facets = facets,
                 .references = references.most_similar(risk),
                 .filter = advice.invocation.read_filter(),
                 .catalog = advice.catalog.get(),
                 .framework = advice.invocation.framework,
                 .limit = assessment.limit(),
                 .retired_cases = &references.retired_cases()};
  for (const auto& folder : std::views::reverse(folders))
    input.references.insert(input.references.begin(), &folder);
  const auto diagnosis = diagnose(risk, builds, input, policy);
  if (risk.level() != Level::ok) advice.cause = diagnosis.cause;
  advice.sign = diagnosis.sign;
  assessment.unsettled = diagnosis.unsettled || rests_on_one_pull_request(risk) ||
                         risk.worst().absence.dropped_nights > 0;
  input.runs = diagnosis.typical_runs;
  input.record = record_of(risk.worst(), diagnosis, table.noise(risk.build));
  fit_and_forecast(advice, input);
  if (!folders.empty()) note_effect_of_measuring(advice, input);
  // With no complete run anywhere, twins alone are no check on the forecast.
  const bool is_checked_by_folder = advice.cases_from_folder > 0 && folders.front().profile.whole;
  const bool is_unchecked = advice.model && !advice.model->anchored &&
                            !references.has_whole_run() && !is_checked_by_folder;
  if (is_unchecked || rests_on_lower_bounds(advice))
    advice.doubts_of_evidence.insert(Doubt::forecast);
}

void note_doubts_of_runs(Advice& advice) {
  const auto& risk = advice.risk;
  const auto& runs = risk.worst().current;
  const auto is_picked = [](const StoredRun* run) {
    return run->submission->extent == Extent::by_outcome;
  };
  const auto is_after_gap = [](const SideRun* side) {
    return side->reason == SideReason::after_gap;
  };
  auto& doubts = advice.doubts_of_evidence;
  if (!runs.empty() && std::ranges::all_of(runs, is_picked)) doubts.insert(Doubt::picked_rows);
  if (rests_on_one_pull_request(risk)) doubts.insert(Doubt::one_pull_request);
  if (risk.limit.is_doubtful) doubts.insert(Doubt::limit);
  if (std::ranges::any_of(risk.set_aside, is_after_gap)) doubts.insert(Doubt::after_gap);
  if (risk.worst().absence.short_nights > 0) doubts.insert(Doubt::short_nights);
  if (risk.worst().absence.has_other_filter) doubts.insert(Doubt::other_filter);
  const bool leads_to_an_edit = advice.cause == Cause::slow_cases || advice.cause == Cause::erratic;
  if (leads_to_an_edit && advice.model && may_hide_a_hang(runs, *risk.limit.seconds))
    doubts.insert(Doubt::hang);
  if (advice.model && advice.model->may_have_more_rounds) doubts.insert(Doubt::rounds);
}

/// Whether the build has cases from logs that may be sections, and no build a log that is sure.
bool may_mistake_sections(const Advice& advice, const References& references) {
  const auto* framework = advice.invocation.framework;
  if (framework == nullptr || references.has_whole_run()) return false;
  return std::ranges::any_of(advice.risk.worst().current, [&](const StoredRun* run) {
    return run->log() != nullptr && !run->log()->cases.empty() &&
           framework->may_list_sections(*run->log());
  });
}

std::shared_ptr<const CaseCatalog> catalog_of(const std::vector<Risk>& builds,
                                              const Policy& policy) {
  std::vector<const Series*> series;
  for (const auto& risk : builds) {
    for (const auto& site : risk.sites) series.push_back(site.series);
  }
  return std::make_shared<CaseCatalog>(series, policy.types);
}

/// The newest timeouts; without any, the newest runs.
RunList runs_to_cite(const SiteRisk& site) {
  RunList cited;
  for (auto run = site.current.rbegin(); run != site.current.rend(); ++run) {
    if (cited.size() == parameters::evidence::cited_runs) break;
    if ((*run)->timed_out() || site.timeouts == 0) cited.push_back(*run);
  }
  return cited;
}

Instant newest_start(const Risk& risk) {
  Instant newest{};
  for (const auto& site : risk.sites)
    newest = std::max(newest, site.series->runs.back().submission->started);
  return newest;
}

void note_policy_cases(Assessment& assessment) {
  auto& advice = assessment.advice;
  for (const auto& [name, cover] : advice.cover) {
    if (any_glob_matches(assessment.rule.protect, name)) advice.protected_cases.push_back(name);
  }
  if (!assessment.takes_filter()) return;
  for (const auto& estimate : advice.model->cases) {
    if (!estimate.hidden && estimate.can_be_filtered &&
        any_glob_matches(assessment.rule.force, estimate.name))
      advice.forced_cases.push_back(estimate.name);
  }
}

}  // namespace

std::vector<Assessment> assess(const std::vector<Risk>& builds, const BuildTable& table,
                               const Policy& policy, const std::vector<MeasuredTest>& measured) {
  const auto catalog = catalog_of(builds, policy);
  const References references(builds, table, *catalog);
  std::vector<Assessment> assessments;
  for (const auto& risk : builds) {
    auto& assessment = assessments.emplace_back();
    auto& advice = assessment.advice;
    advice.risk = risk;
    advice.catalog = catalog;
    advice.ceiling = policy.ceiling_share * assessment.limit();
    assessment.rule = policy.for_test(risk.build, risk.test, risk.whole_test);
    advice.mode = facet(table.facets(risk.build), "mode");
    advice.keeps_all_cases =
        table.keeps_all_cases(risk.build) && risk.worst().timeouts < policy.keep_until_timeouts;
    read_newest_output(risk, advice);
    if (risk.limit.seconds && !risk.worst().outdated)
      diagnose_and_fit(assessment, builds, references,
                       measured_times(measured, risk, table.facets(risk.build)), table, policy);
    if (advice.invocation.framework == nullptr)
      read_output_of_other_builds(risk, builds, advice.invocation);
    if (advice.invocation.only_case.empty())
      advice.missing_times = find_missing_times(risk, builds, advice.invocation.framework);
    if (may_mistake_sections(advice, references)) advice.doubts_of_evidence.insert(Doubt::sections);
    advice.change = {risk.project,       risk.build, risk.test,
                     newest_start(risk), NoEdit{},   advice.unchanged};
    advice.cover = find_cover(advice, references);
    assessment.seen_failing = cases_seen_failing(risk, references);
    note_policy_cases(assessment);
    note_doubts_of_runs(advice);
    note_cases_cut_in_folders(advice, measured);
    advice.cited = runs_to_cite(risk.worst());
  }
  return assessments;
}

}  // namespace overrun
