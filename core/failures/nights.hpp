#pragma once

#include "model/history.hpp"
#include "model/tracking.hpp"

namespace overrun {

/// What a build delivered on a night, from best to worst.
enum class NightState {
  ok,
  partial,  // only some of its results are known
  no_tests,
  broken,
  silent,   // nothing, from a build that reports on other nights
  missing,  // nothing, although the server or the user's list expects it
  not_begun,
};
std::string_view name_of(NightState state);

struct BuildNights {
  struct Night {
    NightState state = NightState::not_begun;
    std::string note;
  };

  std::string project;
  std::string build;
  DayRange days{};
  std::vector<Night> nights;

  int delivered() const;
  /// Whether the last night brought no results, or broken ones.
  bool is_down() const;
};

/// By build name. `submissions` are nightly ones, and may begin before `days`.
std::vector<BuildNights> build_nights(const std::string& project, DayRange days,
                                      const std::vector<SubmissionPtr>& submissions,
                                      const std::vector<MissingBuild>& missing,
                                      const std::vector<ExpectedBuild>& expected);

}  // namespace overrun
