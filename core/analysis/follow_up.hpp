#pragma once

#include "analysis/forecast.hpp"
#include "analysis/trend.hpp"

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
};

/// `later` are the build's submissions after the change's newest run, and `runs` the test's runs
/// in them, oldest first, with details.
FollowUp follow_up(const Change& change, const std::vector<SubmissionPtr>& later, SampleSpan runs);

}  // namespace overrun
