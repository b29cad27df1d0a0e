#include "advice/remedies/split.hpp"

#include "advice/assessment.hpp"
#include "timing/parameters.hpp"

namespace overrun {
namespace {

/// The framework deals the cases that its filter lets through to the shards in turn.
Forecast slowest_shard(const ForecastModel& model, int shards) {
  Forecast slowest;
  for (int shard = 0; shard < shards; ++shard) {
    Selection selection;
    int position = 0;
    for (const auto& estimate : model.cases) {
      selection.push_back(!estimate.hidden && position % shards == shard);
      if (!estimate.hidden) ++position;
    }
    const double unnamed_share = std::min(1.0, parameters::remedies::shard_imbalance / shards);
    const auto forecast = model.forecast(selection, unnamed_share);
    if (forecast.high > slowest.high) slowest = forecast;
  }
  return slowest;
}

}  // namespace

std::optional<Proposal<Split>> Split::propose(const Assessment& assessment, const Policy& policy) {
  const auto& advice = assessment.advice;
  const auto* framework = advice.invocation.framework;
  if (framework == nullptr || !framework->can_split() || !advice.model ||
      !advice.invocation.only_case.empty())
    return std::nullopt;
  for (int shards = 2; shards <= parameters::remedies::most_parts; ++shards) {
    const auto forecast = slowest_shard(*advice.model, shards);
    if (forecast.high < policy.ceiling_share * assessment.limit())
      return Proposal<Split>{{shards}, forecast};
  }
  return std::nullopt;
}

std::optional<Split> Split::restore(const SavedChange& saved) {
  if (saved.action != Action::split) return std::nullopt;
  return Split{saved.shards};
}

}  // namespace overrun
