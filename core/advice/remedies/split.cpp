#include "advice/remedies/split.hpp"

#include "advice/assessment.hpp"
#include "advice/balance.hpp"
#include "timing/parameters.hpp"

namespace overrun {
namespace {

/// One part may have the highest median and another the widest interval.
Forecast slower_of(const Forecast& a, const Forecast& b) {
  return {std::max(a.seconds, b.seconds), std::max(a.low, b.low), std::max(a.high, b.high)};
}

/// The framework deals the cases that its filter lets through to the shards in turn.
Forecast slowest_shard(const ForecastModel& model, int shards) {
  const double unnamed_share = std::min(1.0, parameters::remedies::shard_imbalance / shards);
  Forecast slowest;
  for (int shard = 0; shard < shards; ++shard) {
    Selection selection;
    int position = 0;
    for (const auto& estimate : model.cases) {
      selection.push_back(!estimate.hidden && position % shards == shard);
      if (!estimate.hidden) ++position;
    }
    slowest = slower_of(slowest, model.forecast(selection, unnamed_share));
  }
  return slowest;
}

/// Empty if a part would have no case, or the lists of cases would be too long for a filter.
std::optional<Split> balanced_split(const ForecastModel& model, int parts) {
  Names names;
  std::vector<double> seconds;
  double staying_seconds = model.unnamed.seconds;
  for (const auto& estimate : model.cases) {
    if (estimate.hidden) continue;
    if (!estimate.can_be_filtered) {
      staying_seconds += estimate.time.seconds;
      continue;
    }
    names.push_back(estimate.name);
    seconds.push_back(estimate.time.seconds);
  }
  const auto part_of_case = balance(seconds, staying_seconds, static_cast<std::size_t>(parts));
  Split split{parts, std::vector<Names>(static_cast<std::size_t>(parts - 1))};
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (part_of_case[i] == 0) continue;
    split.moved[part_of_case[i] - 1].push_back(names[i]);
    bytes += names[i].size() + 1;
  }
  if (std::ranges::any_of(split.moved, &Names::empty) ||
      bytes > parameters::remedies::most_filter_bytes)
    return std::nullopt;
  return split;
}

/// The fewest parts whose upper ends are under `seconds`.
std::optional<Proposal<Split>> fewest_parts(const ForecastModel& model, double seconds) {
  for (int parts = 2; parts <= parameters::remedies::most_parts; ++parts) {
    const auto split = balanced_split(model, parts);
    if (!split) break;
    const auto forecast = split->forecast(model);
    if (forecast.high < seconds) return Proposal<Split>{*split, forecast};
  }
  return std::nullopt;
}

/// Where a case was cut and its time is unsure, no split fits for certain. This is the one that is
/// likely to, with the fewest parts that bring the upper end about as low as it can go.
std::optional<Proposal<Split>> likely_split(const ForecastModel& model, double ceiling) {
  std::optional<Proposal<Split>> best;
  for (int parts = 2; parts <= parameters::remedies::most_parts; ++parts) {
    const auto split = balanced_split(model, parts);
    if (!split) break;
    const auto forecast = split->forecast(model);
    if (forecast.seconds >= ceiling) continue;
    if (!best || forecast.high < best->forecast.high * (1 - parameters::remedies::least_part_gain))
      best = {*split, forecast};
  }
  return best;
}

/// 1 if the framework has no shards. A shard without a case fails in some frameworks.
int most_shards(const Advice& advice) {
  int most = parameters::remedies::most_parts;
  if (!advice.invocation.framework->shard_settings(most)) return 1;
  for (const auto* run : advice.risk.worst().current) {
    if (run->log() != nullptr) most = std::min(most, run->log()->announced.value_or(most));
  }
  return most;
}

/// The model of a whole program from those of its shards. Empty unless all are parts of one split
/// and have case times.
std::optional<ForecastModel> join_shards(const Assessment& own,
                                         const std::vector<Assessment>& builds) {
  ForecastModel whole = *own.advice.model;
  whole.cases.clear();
  whole.unnamed = {};
  std::map<std::string, CaseEstimate> by_name;
  int shards = 0;
  for (const auto& other : builds) {
    const auto& advice = other.advice;
    if (advice.risk.build != own.advice.risk.build || advice.risk.worst().outdated) continue;
    if (!other.has_cases()) return std::nullopt;
    ++shards;
    // Of equal noise, each shard would take its own, and they would ask for different splits.
    whole.night_above = std::max(whole.night_above, advice.model->night_above);
    whole.night_below = std::max(whole.night_below, advice.model->night_below);
    whole.case_factor = std::max(whole.case_factor, advice.model->case_factor);
    whole.unnamed.seconds += advice.model->unnamed.seconds;
    whole.unnamed.low += advice.model->unnamed.low;
    whole.unnamed.high += advice.model->unnamed.high;
    for (const auto& estimate : advice.model->cases) {
      const auto [known, is_new] = by_name.try_emplace(estimate.name, estimate);
      if (!is_new && estimate.basis == TimeBasis::measured) known->second = estimate;
    }
  }
  if (shards != own.advice.invocation.shard->count) return std::nullopt;
  for (const auto& [name, estimate] : by_name) whole.cases.push_back(estimate);
  whole.number_families();
  return whole;
}

}  // namespace

std::optional<Proposal<Split>> Split::propose(const Assessment& own,
                                              const std::vector<Assessment>& builds,
                                              const Policy& policy) {
  const auto& advice = own.advice;
  const auto& invocation = advice.invocation;
  if (invocation.framework == nullptr || !invocation.framework->can_split() || !advice.model ||
      !invocation.only_case.empty())
    return std::nullopt;
  const auto model = invocation.shard ? join_shards(own, builds) : advice.model;
  if (!model) return std::nullopt;

  auto proposal = fewest_parts(*model, advice.ceiling);
  // One more part is worth it if that leaves the room which the policy aims for.
  const auto roomy = fewest_parts(*model, policy.target_share * own.limit());
  if (proposal && roomy && roomy->remedy.parts == proposal->remedy.parts + 1) proposal = roomy;
  if (!proposal && advice.risk.parts() == 1 && !invocation.shard) proposal = propose_shards(advice);
  if (!proposal) proposal = likely_split(*model, advice.ceiling);
  if (!proposal) return std::nullopt;
  proposal->remedy.replaces_shards = invocation.shard.has_value();
  if (!invocation.shard) proposal->remedy.other_parts = advice.risk.parts() - 1;
  return proposal;
}

std::optional<Split> Split::propose_without_times(const Advice& advice) {
  const int shards = std::min(parameters::remedies::shards_without_times, most_shards(advice));
  if (shards < 2 || advice.risk.parts() > 1 || advice.invocation.shard) return std::nullopt;
  return Split{shards};
}

std::optional<Proposal<Split>> Split::propose_shards(const Advice& advice) {
  if (!advice.model) return std::nullopt;
  const auto& model = *advice.model;
  // The forecast knows only dealing in turn. Cases without times spread alike in blocks.
  if (!advice.invocation.framework->deals_in_turn() && !model.cases.empty()) return std::nullopt;
  for (int shards = 2; shards <= most_shards(advice); ++shards) {
    const auto forecast = slowest_shard(model, shards);
    if (forecast.high < advice.ceiling) return Proposal<Split>{{shards}, forecast};
  }
  return std::nullopt;
}

Forecast Split::forecast(const ForecastModel& model) const {
  if (moved.empty()) return slowest_shard(model, parts);
  auto first = model.as_it_runs();
  Forecast slowest;
  for (const auto& names : moved) {
    const std::set<std::string_view> listed(names.begin(), names.end());
    Selection selection(model.cases.size());
    for (std::size_t i = 0; i < model.cases.size(); ++i) {
      if (!first[i] || !listed.contains(model.cases[i].name)) continue;
      selection[i] = true;
      first[i] = false;
    }
    slowest = slower_of(slowest, model.forecast(selection, 0));
  }
  return slower_of(slowest, model.forecast(first));
}

std::optional<bool> Split::shows_in(const StoredRun& run) const {
  if (run.parts >= parts + other_parts) return true;
  // A script that runs the shards of style `filter` may name them as it likes.
  if (run.log() != nullptr && run.log()->shard) return run.log()->shard->count >= parts;
  if (run.submission->extent != Extent::complete) return std::nullopt;
  return false;
}

std::optional<Split> Split::restore(const SavedChange& saved) {
  if (saved.action != Action::split) return std::nullopt;
  return Split{.parts = saved.shards, .other_parts = saved.other_parts};
}

}  // namespace overrun
