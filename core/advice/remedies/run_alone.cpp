#include "advice/remedies/run_alone.hpp"

#include "advice/assessment.hpp"
#include "timing/parameters.hpp"

namespace overrun {

std::optional<Proposal<RunAlone>> RunAlone::propose(const Assessment& assessment) {
  using namespace parameters::remedies;
  auto runs = timed(assessment.advice.risk.worst().current);
  const auto quiet_nights = std::max<std::size_t>(runs.size() / quiet_nights_one_in, 1);
  std::erase_if(runs, [](const StoredRun* run) { return run->timed_out(); });
  std::ranges::sort(runs, {}, &StoredRun::seconds);
  runs.resize(std::min(quiet_nights, runs.size()));
  const auto forecast = forecast_from_totals(runs);
  if (!forecast) return std::nullopt;
  const bool is_erratic = assessment.advice.cause == Cause::erratic;
  if (!is_erratic && forecast->seconds > quiet_night_share * assessment.limit())
    return std::nullopt;
  return Proposal<RunAlone>{{}, *forecast};
}

std::optional<RunAlone> RunAlone::restore(const SavedChange& saved) {
  if (saved.action != Action::run_serial) return std::nullopt;
  return RunAlone{};
}

}  // namespace overrun
