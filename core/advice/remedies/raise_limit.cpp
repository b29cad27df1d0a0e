#include "advice/remedies/raise_limit.hpp"

#include "advice/assessment.hpp"
#include "timing/parameters.hpp"

#include <cmath>

namespace overrun {
namespace {

double rounded_up_limit(double seconds) {
  for (const auto& [above, unit] : parameters::remedies::limit_roundings) {
    if (seconds > above) return std::ceil(seconds / unit) * unit;
  }
  return seconds;
}

}  // namespace

std::optional<Proposal<RaiseLimit>> RaiseLimit::propose(const Assessment& assessment,
                                                        const Policy& policy) {
  const auto& forecast = assessment.advice.unchanged;
  if (!forecast) return std::nullopt;
  const double known =
      std::max(forecast->seconds, assessment.advice.risk.worst().worst_seconds.value_or(0));
  const double longest =
      std::clamp(forecast->high, known, parameters::remedies::most_limit_margin * known);
  return Proposal<RaiseLimit>{{assessment.limit(), rounded_up_limit(longest / policy.target_share)},
                              *forecast};
}

std::optional<bool> RaiseLimit::shows_in(const StoredRun& run) const {
  using namespace parameters::follow_ups;
  if (run.stated_limit) return *run.stated_limit >= stated_limit_fraction * new_limit;
  if (run.seconds > outlasting_factor * old_limit + outlasting_seconds) return true;
  if (run.timed_out()) return false;
  return std::nullopt;
}

void RaiseLimit::save(SavedChange& saved) const {
  saved.old_limit = old_limit;
  saved.new_limit = new_limit;
}

std::optional<RaiseLimit> RaiseLimit::restore(const SavedChange& saved) {
  if (saved.action != Action::raise_limit) return std::nullopt;
  return RaiseLimit{saved.old_limit, saved.new_limit};
}

}  // namespace overrun
