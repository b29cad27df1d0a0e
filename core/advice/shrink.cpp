#include "advice/shrink.hpp"

#include "timing/parameters.hpp"

#include <algorithm>

namespace overrun {

std::optional<Shrink> find_shrink(ForecastModel model, double target) {
  const auto running = model.as_it_runs();
  const auto running_seconds = [](const CaseEstimate& estimate) {
    return estimate.hidden ? 0 : estimate.time.seconds;
  };
  const auto dominant = std::ranges::max_element(model.cases, {}, running_seconds);
  if (dominant == model.cases.end() || model.forecast(running).high <= target) return std::nullopt;
  const auto time = dominant->time;
  if (running_seconds(*dominant) < parameters::remedies::dominant_fraction * model.total(running))
    return std::nullopt;
  // Whole percents are as exact as the forecast.
  for (int percent = 99; percent >= 100 * parameters::remedies::least_shrunk_fraction; --percent) {
    const double kept = percent / 100.0;
    dominant->time = {time.seconds * kept, time.low * kept, time.high * kept};
    if (model.forecast(running).high <= target)
      return Shrink{dominant->name, time.seconds, dominant->time.seconds};
  }
  return std::nullopt;
}

}  // namespace overrun
