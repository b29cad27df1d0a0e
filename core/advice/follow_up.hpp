#pragma once

#include "advice/change.hpp"
#include "timing/runs.hpp"

namespace overrun {

enum class Effect { waiting, unknown, not_in_effect, in_effect };

std::string_view name_of(Effect effect);

/// What became of a saved change.
struct FollowUp {
  Change change;
  Effect effect = Effect::waiting;
  Day since{};                  // if it is in effect
  bool test_is_absent = false;  // on that day, which shows a disabled test
  Names lagging_sites;          // where it is not in effect
  int runs = 0;                 // since it came into effect
  int timeouts = 0;
  std::optional<double> seconds;  // their median
  std::optional<bool> forecast_held;

  /// Whether it is worth telling unasked: the patch did nothing, or has just come into effect.
  bool is_news() const;
};

/// The tests whose results show what became of a change.
Names tests_to_follow(const Change& change);

/// `later` are the build's submissions after the change's newest run, and `tests` hold the runs of
/// `tests_to_follow` in them, with details.
FollowUp follow_up(const Change& change, const std::vector<SubmissionPtr>& later,
                   std::vector<TestHistory> tests);

}  // namespace overrun
