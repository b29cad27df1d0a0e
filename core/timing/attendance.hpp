#pragma once

#include "timing/runs.hpp"
#include "timing/side_runs.hpp"

namespace overrun {

/// On which nights a test was missing at a site.
struct Absence {
  /// Nights since it was next due on which the build ran all its tests there, and not this one.
  int dropped_nights = 0;
  /// Such nights that lacked many other tests too, and so may have been cut short.
  int short_nights = 0;
  /// Its last runs were set aside for their filter.
  bool has_other_filter = false;
  /// Nights whose rows were picked by status or time and do not include it.
  int unseen_nights = 0;
  /// The project has gone on without it for longer than the site usually pauses.
  bool is_silent = false;
  /// It has only run in trials, so nothing says that it will again.
  bool is_trial = false;
};

/// When each build of a history reported. It keeps references to its arguments.
class Attendance {
 public:
  Attendance(const History& history, const SideSubmissions& sides);

  /// `runs` are those of the series that were not skipped, and there is one.
  Absence absence_of(const Series& series, RunSpan runs,
                     const std::vector<SideRun>& set_aside) const;

 private:
  struct Place {
    std::map<Day, std::size_t> tests_by_full_night;
    std::vector<SubmissionId> picked;
  };

  /// Whether so many of the project's nights have passed that the runs would have gone on.
  bool has_gone_silent(const Series& series, RunSpan runs) const;

  const SideSubmissions& sides_;
  /// By build and site. An empty site stands for all.
  std::map<std::pair<std::string_view, std::string_view>, Place> places_;
  std::vector<Day> nights_;
};

}  // namespace overrun
