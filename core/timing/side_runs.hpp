#pragma once

#include "model/history.hpp"

#include <map>

// Runs beside the nightly ones: a developer's trial, a rerun of a few tests, a run under another
// filter. Their passes say little of the next night, and must not hide its timeouts.
namespace overrun {

/// CTest's name for a run that nobody scheduled. A pull request is such a run too.
inline bool is_experimental(const StoredSubmission& submission) {
  return submission.group == "Experimental" || !submission.reported_build.empty();
}

/// Tells the side submissions among those of a project.
class SideSubmissions {
 public:
  SideSubmissions(const std::vector<SubmissionPtr>& submissions, std::optional<Day> gap_ends,
                  int baseline_nights);

  /// Empty for a regular submission.
  std::optional<SideReason> reason_for(const StoredSubmission& submission) const;
  bool is_regular(const StoredSubmission& submission) const { return !reason_for(submission); }

  /// Moves side runs to `test.set_aside`, in the builds where the test has regular runs too. Those
  /// that warn of the limit stay, if they are sound.
  void set_aside(TestHistory& test) const;
  /// Likewise, but moves all their passes and nothing else.
  void set_passes_aside(TestHistory& test) const;
  /// Drops the side runs from a series' past, if it has regular ones.
  void clean_past(Series& series) const;

 private:
  /// How many tests a build runs.
  struct Size {
    double usual = 0;
    std::optional<Day> smaller_since;  // for so long that it is the rule
  };

  bool is_partial(const StoredSubmission& submission) const;

  std::set<std::string> builds_with_trials_;
  std::map<std::string, Size> sizes_;  // by build
  std::optional<Day> gap_ends_;
  int baseline_nights_;
  bool has_any_ = false;
};

/// Sets aside the passes of a few nights under another filter: one that was taken back, or one that
/// selects cases where the former did not. Needs the runs' details.
void set_other_filters_aside(TestHistory& test, int baseline_nights);

}  // namespace overrun
