#pragma once

#include "model/history.hpp"
#include "model/tracking.hpp"

namespace overrun {

/// What a build delivered on a night.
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
    std::string site;  // empty if nothing arrived and nothing was expected
    BuildState build_state = BuildState::ok;
    std::string note;  // why the job broke, in the source's words
  };

  std::string project;
  std::string build;
  DayRange days{};
  std::vector<Night> nights;

  /// How many nights brought results.
  int delivered() const;
  /// Whether the last night brought no results, or broken ones.
  bool is_down() const;
};

/// A Jenkins job whose stages are builds has its own name only on nights without them. It is not a
/// build that has gone silent once they are back.
void drop_jobs_that_report_by_stage(std::vector<SubmissionPtr>& submissions);

/// By build name. `submissions` are nightly ones, and may begin before `days`.
std::vector<BuildNights> build_nights(const std::string& project, DayRange days,
                                      const std::vector<SubmissionPtr>& submissions,
                                      const std::vector<MissingBuild>& missing,
                                      const std::vector<ExpectedBuild>& expected);

}  // namespace overrun
