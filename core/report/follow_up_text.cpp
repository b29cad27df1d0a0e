#include "report/follow_up_text.hpp"

#include <fmt/core.h>

namespace overrun {
namespace {

std::string effect_text(const FollowUp& result) {
  switch (result.effect) {
    case Effect::waiting: return "No run has arrived since.";
    case Effect::unknown: return "No output since shows whether it is in force.";
    case Effect::not_in_effect:
      return fmt::format(
          "On {} the test still runs as before. Check that the patch is merged, that this build "
          "reads the file, and that it was configured from scratch.",
          join(result.lagging_sites, " and "));
    case Effect::in_effect: break;
  }
  if (result.test_is_absent)
    return fmt::format("The test is absent on {}.", day_text(result.since));
  return fmt::format("In effect since {}.", day_text(result.since));
}

}  // namespace

std::string follow_up_text(const FollowUp& result) {
  if (!result.forecast_held) return effect_text(result);
  const auto& forecast = *result.change.forecast;
  return fmt::format(
      "{} {} took {} in the median, with {}; the forecast of {} to {} {}.", effect_text(result),
      counted(static_cast<std::size_t>(result.runs), "run"), seconds_text(*result.seconds),
      counted(static_cast<std::size_t>(result.timeouts), "timeout"), seconds_text(forecast.low),
      seconds_text(forecast.high), *result.forecast_held ? "held" : "did not hold");
}

std::string follow_up_headline(const FollowUp& result) {
  return fmt::format("Patch for {} in {}: {}", result.change.test, result.change.build,
                     follow_up_text(result));
}

}  // namespace overrun
