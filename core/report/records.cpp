#include "report/records.hpp"

#include "report/advice_text.hpp"
#include "report/follow_up_text.hpp"

#include <cmath>

namespace overrun {
namespace {

/// Estimates carry no more digits than this.
double rounded(double number) {
  return std::round(number * 1000) / 1000;
}
Value rounded(std::optional<double> number) {
  return number ? Value(rounded(*number)) : Value();
}
Value share(int part, int whole) {
  return whole > 0 ? Value(rounded(static_cast<double>(part) / whole)) : Value();
}

Value step_value(const std::optional<Step>& step) {
  if (!step) return {};
  return Record{{"day", step->first->day()},
                {"ratio", rounded(step->ratio)},
                {"machine_ratio", rounded(step->machine_ratio)},
                {"new_filter", step->has_new_filter()}};
}

Value part_of_value(const Risk& risk) {
  return risk.whole_test == risk.test ? Value() : Value(risk.whole_test);
}

/// The cases that a split moves to each new part.
Value parts_value(const Change& change) {
  std::vector<Record> parts;
  if (const auto* split = change.as<Split>()) {
    for (const auto& cases : split->moved) parts.push_back({{"cases", cases}});
  }
  return parts;
}

Names types_lost(const Advice& advice, const Change& change) {
  Names names;
  if (!advice.model) return names;
  for (const auto& type : lost_types(*advice.model, change.lost_cases()))
    names.push_back(type_text(type));
  return names;
}

/// What an option does to each test that it touches.
Value effects_value(const OptionEffect* effect) {
  std::vector<Record> tests;
  if (effect == nullptr) return tests;
  for (const auto& on : effect->tests) {
    tests.push_back({{"test", on.test},
                     {"cases", on.cases},
                     {"families_lost", on.families},
                     {"forecast_unchanged", forecast_value(on.before)},
                     {"forecast", forecast_value(on.after)}});
  }
  return tests;
}

Value option_value(const Change& change) {
  const auto* type = change.as<DisableType>();
  return type != nullptr ? Value(type->option) : Value();
}

Value shrink_value(const std::optional<Shrink>& shrink) {
  if (!shrink) return {};
  return Record{{"case", shrink->case_name},
                {"seconds", rounded(shrink->seconds)},
                {"to_seconds", rounded(shrink->to_seconds)}};
}

}  // namespace

Value forecast_value(const std::optional<Forecast>& forecast) {
  if (!forecast) return {};
  return Record{{"seconds", rounded(forecast->seconds)},
                {"low", rounded(forecast->low)},
                {"high", rounded(forecast->high)}};
}

Record run_record(const SubmissionHeader& submission, const Run& run, const std::string& url) {
  return {{"site", submission.site},
          {"build", submission.build},
          {"test", run.test},
          {"started", submission.started},
          {"seconds", run.seconds},
          {"status", name_of(run.status)},
          {"url", known(url)},
          {"project", submission.project},
          {"day", submission.day},
          {"retried", run.retried},
          {"detail", known(run.detail)},
          {"labels", split(replace_all(run.labels, ", ", "\n"), "\n")},
          {"processors", run.processors},
          {"pull_request", known(submission.pull_request)}};
}

Record case_record(const SubmissionHeader& submission, const std::string& test,
                   const CaseResult& result, const CaseName& parts, bool truncated) {
  return {{"site", submission.site},
          {"build", submission.build},
          {"test", test},
          {"started", submission.started},
          {"case", result.name},
          {"seconds", result.seconds},
          {"status", name_of(result.status)},
          {"family", parts.family},
          {"scalar", known(parts.scalar)},
          {"ordinal", known(parts.ordinal)},
          {"offset", known(parts.offset)},
          {"layout", known(parts.layout)},
          {"space", known(parts.space)},
          {"project", submission.project},
          {"day", submission.day},
          {"truncated", truncated},
          {"type_param", known(result.type)}};
}

Record build_record(const SubmissionHeader& submission, const Facets& facets,
                    const std::vector<Commit>& commits) {
  std::vector<Record> listed;
  for (const auto& commit : commits)
    listed.push_back({{"id", commit.id}, {"author", commit.author}, {"message", commit.message}});
  Record named_facets(facets.begin(), facets.end());
  const bool arrived = submission.started != Instant{};
  return {{"project", submission.project},
          {"site", submission.site},
          {"build", submission.build},
          {"day", submission.day},
          {"started", arrived ? Value(submission.started) : Value()},
          {"state", arrived ? name_of(submission.state) : "missing"},
          {"complete", submission.extent == Extent::complete},
          {"group", known(submission.group)},
          {"revision", known(submission.revision)},
          {"node", known(submission.node)},
          {"pull_request", known(submission.pull_request)},
          {"note", known(submission.note)},
          {"url", known(submission.url)},
          {"facets", named_facets},
          {"commits", listed}};
}

Record build_record(const MissingBuild& missing, const Facets& facets) {
  return build_record({.project = missing.project,
                       .site = missing.site,
                       .build = missing.build,
                       .group = missing.group,
                       .day = missing.day,
                       .extent = Extent::none},
                      facets, {});
}

Record risk_record(const Risk& risk) {
  const auto& site = risk.worst();
  return {{"build", risk.build},
          {"test", risk.test},
          {"level", name_of(risk.level())},
          {"limit", risk.limit.seconds},
          {"worst_seconds", site.worst_seconds},
          {"runs", site.runs},
          {"timeouts", site.timeouts},
          {"project", risk.project},
          {"site", site.series->site()},
          {"limit_source", name_of(risk.limit.source)},
          {"step", step_value(site.trend.step)},
          {"reaches_limit", risk.drift_reaches_limit()},
          {"part_of", part_of_value(risk)},
          {"timeout_chance", rounded(risk.timeout_chance)}};
}

Record advice_record(const Advice& advice) {
  const auto& risk = advice.risk;
  const auto& change = advice.change;
  std::vector<Record> alternatives;
  for (const auto* offer : advice.alternatives()) {
    const auto& other = offer->change;
    alternatives.push_back({{"action", name_of(other.action())},
                            {"summary", offer_text(*offer, advice)},
                            {"disable", other.cases().disable},
                            {"forecast", forecast_value(other.forecast)},
                            {"timeout_chance", rounded(advice.timeout_chance_after(other))},
                            {"families_lost", offer->losses.families},
                            {"types_lost", types_lost(advice, other)},
                            {"option", option_value(other)},
                            {"effects", effects_value(offer->option_effect.get())}});
  }
  const auto* split = change.as<Split>();
  const auto* raised = change.as<RaiseLimit>();
  const auto* framework = advice.invocation.framework;
  const auto* taken = advice.taken_offer();
  return {
      {"build", risk.build},
      {"test", risk.test},
      {"limit", risk.limit.seconds},
      {"cause", name_of(advice.cause)},
      {"action", name_of(change.action())},
      {"disable", change.cases().disable},
      {"enable", change.cases().enable},
      {"forecast", forecast_value(change.forecast)},
      {"reason", reason_text(advice)},
      {"project", risk.project},
      {"site", risk.worst().series->site()},
      {"level", name_of(risk.level())},
      {"limit_source", name_of(risk.limit.source)},
      {"timeout_chance", rounded(advice.timeout_chance_after(change))},
      {"forecast_unchanged", forecast_value(advice.unchanged)},
      {"timeout_chance_unchanged", rounded(risk.timeout_chance)},
      {"families_lost", advice.model ? lost_families(*advice.model, change.lost_cases()) : Names()},
      {"shards", split != nullptr ? Value(split->parts) : Value()},
      {"new_limit", raised != nullptr ? Value(raised->new_limit) : Value()},
      {"unverified", advice.is_unverified()},
      {"search_capped", advice.search_capped},
      {"truncated", advice.truncated},
      {"step", step_value(risk.worst().trend.step)},
      {"reaches_limit", risk.drift_reaches_limit()},
      {"times_out_with", advice.times_out_with},
      {"links", advice.links},
      {"alternatives", alternatives},
      {"parts", parts_value(change)},
      {"shrink", shrink_value(advice.shrink)},
      {"part_of", part_of_value(risk)},
      {"types_lost", types_lost(advice, change)},
      {"framework", framework != nullptr ? Value(framework->name()) : Value()},
      {"missing_times", advice.missing_times ? Value(name_of(*advice.missing_times)) : Value()},
      {"twin_test", advice.twin_test},
      {"mode", known(advice.mode)},
      {"option", option_value(change)},
      {"effects", effects_value(taken != nullptr ? taken->option_effect.get() : nullptr)},
      {"cases_from_folder", static_cast<std::int64_t>(advice.cases_from_folder)},
      {"forecast_before_measuring", forecast_value(advice.before_measuring)}};
}

std::vector<Record> coverage_records(const Advice& advice, const CoverageGrid& grid) {
  std::vector<Record> records;
  for (std::size_t family = 0; family < grid.families.size(); ++family) {
    for (std::size_t build = 0; build < grid.builds.size(); ++build) {
      const auto& cell = grid.cells[family][build];
      records.push_back({{"project", advice.risk.project},
                         {"test", advice.risk.test},
                         {"family", grid.families[family]},
                         {"build", grid.builds[build]},
                         {"before", cell.before},
                         {"after", cell.after},
                         {"inferred", cell.inferred}});
    }
  }
  return records;
}

Record type_record(const std::string& project, const std::string& build, const TypeCost& cost,
                   const std::vector<OptionEffect>& removable) {
  const auto effect = std::ranges::find(removable, cost.option, &OptionEffect::option);
  const bool is_removable = effect != removable.end();
  return {{"project", project},
          {"build", build},
          {"kind", name_of(cost.type.kind)},
          {"type", cost.type.name},
          {"tests", cost.tests},
          {"cases", cost.cases},
          {"seconds", rounded(cost.seconds)},
          {"share", rounded(cost.share)},
          {"option", known(cost.option)},
          {"removable", is_removable},
          {"effects", effects_value(is_removable ? &*effect : nullptr)}};
}

Record follow_up_record(const FollowUp& result) {
  const auto& change = result.change;
  return {{"project", change.project},
          {"build", change.build},
          {"test", change.test},
          {"action", name_of(change.action())},
          {"disable", change.cases().disable},
          {"enable", change.cases().enable},
          {"forecast", forecast_value(change.forecast)},
          {"after", change.newest_run},
          {"effect", name_of(result.effect)},
          {"runs", result.runs},
          {"timeouts", result.timeouts},
          {"seconds", result.seconds},
          {"forecast_held", result.forecast_held},
          {"note", follow_up_text(result)}};
}

Record stale_record(const StaleEntry& entry) {
  return {{"file", entry.file},
          {"line", entry.line},
          {"test", entry.test},
          {"pattern", known(entry.pattern)},
          {"certain", entry.certain}};
}

Record backtest_record(const Backtest& score) {
  return {{"project", score.project},
          {"nights", score.nights},
          {"forecasts", score.forecasts},
          {"interval_held", share(score.inside_interval, score.forecasts)},
          {"median_error",
           score.errors.empty() ? Value() : Value(rounded(stats::median(score.errors)))},
          {"timeouts", score.timeouts},
          {"timeouts_warned", score.timeouts_warned},
          {"warnings", score.warnings},
          {"warnings_borne_out", score.warnings_borne_out},
          {"warnings_timed_out", score.warnings_timed_out},
          {"first_timeouts", score.first_timeouts},
          {"first_timeouts_warned", score.first_timeouts_warned},
          {"baseline_warnings", score.baseline_warnings},
          {"baseline_timed_out", score.baseline_timed_out}};
}

Record pull_request_record(const PullRequestFinding& finding) {
  const auto& submission = finding.submission;
  return {{"project", submission.project},
          {"pull_request", submission.pull_request},
          {"build", submission.build},
          {"base", submission.base_build},
          {"started", submission.started},
          {"test", finding.test},
          {"verdict", name_of(finding.verdict)},
          {"seconds", finding.seconds},
          {"base_seconds", finding.base_seconds},
          {"url", known(submission.url)}};
}

Record source_record(const Source& source) {
  return {{"name", source.name},
          {"url", source.url},
          {"project", known(source.project)},
          {"build_name", known(source.build_template)},
          {"ca_file", known(source.ca_file)}};
}

}  // namespace overrun
