#pragma once

#include "timing/forecast/forecast.hpp"
#include "timing/trend.hpp"

namespace overrun {

enum class Effect { waiting, unknown, not_in_effect, in_effect };
std::string_view name_of(Effect effect);

/// What became of a saved change.
struct FollowUp {
  Change change;
  Effect effect = Effect::waiting;
  int runs = 0;  // since it came into effect
  int timeouts = 0;
  std::optional<double> seconds;  // their median
  std::optional<bool> forecast_held;
  std::string note;

  /// Whether it is worth telling unasked: the patch did nothing, or has just come into effect.
  bool is_news() const {
    return effect == Effect::not_in_effect ||
           (effect == Effect::in_effect && runs > 0 && runs <= 3);
  }
  std::string headline() const {
    return "Patch for " + change.test + " in " + change.build + ": " + note;
  }
};

/// `later` are the build's submissions after the change's newest run, and `runs` the test's runs
/// in them, oldest first, with details.
FollowUp follow_up(const Change& change, const std::vector<SubmissionPtr>& later, RunSpan runs);

}  // namespace overrun
