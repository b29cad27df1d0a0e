#include "timing/attendance.hpp"

#include "timing/parameters.hpp"
#include "timing/statistics.hpp"

namespace overrun {
namespace {

/// The days come in order.
void add_once(std::vector<Day>& days, Day day) {
  if (days.empty() || days.back() != day) days.push_back(day);
}

int count_after(const std::vector<Day>& days, Day day) {
  return static_cast<int>(days.end() - std::ranges::upper_bound(days, day));
}

}  // namespace

Attendance::Attendance(const History& history, const SideSubmissions& sides) : sides_(sides) {
  for (const auto& submission : history.submissions) {
    const bool is_regular = sides.is_regular(*submission);
    if (is_regular && submission->run_count > 0) add_once(nights_, submission->day);
    const bool is_full = is_regular && submission->extent == Extent::complete &&
                         submission->state == BuildState::ok &&
                         submission->origin != Origin::undated_file;
    for (const auto site : {std::string_view(submission->site), std::string_view()}) {
      auto& place = places_[{submission->build, site}];
      if (is_full) add_once(place.full_nights, submission->day);
      if (submission->extent == Extent::by_outcome) place.picked.push_back(submission->id);
      if (site.empty()) break;
    }
  }
}

Absence Attendance::absence_of(const Series& series, RunSpan runs) const {
  const auto site = series.pooled ? std::string_view() : std::string_view(series.site());
  const auto& place = places_.at({series.build(), site});
  Absence absence{.dropped_nights = count_after(place.full_nights, runs.back()->day()),
                  .is_silent = has_gone_silent(runs)};
  absence.is_trial = std::ranges::all_of(runs, [&](const StoredRun* run) {
    return sides_.reason_for(*run->submission) == SideReason::experimental;
  });
  if (place.picked.empty()) return absence;
  std::set<SubmissionId> with_test;
  for (const auto* run : runs) with_test.insert(run->key.submission);
  for (const auto id : place.picked)
    absence.unseen_nights += static_cast<int>(!with_test.contains(id));
  return absence;
}

bool Attendance::has_gone_silent(RunSpan runs) const {
  const auto last = runs.back()->day();
  if (count_after(nights_, last) <= parameters::windows::silent_nights) return false;
  stats::Values pauses;
  for (std::size_t i = 1; i < runs.size(); ++i) {
    const auto pause = runs[i]->day() - runs[i - 1]->day();
    if (pause > Days(0)) pauses.push_back(static_cast<double>(pause.count()));
  }
  return static_cast<double>((nights_.back() - last).count()) >
         parameters::windows::silent_pauses * stats::median(pauses);
}

}  // namespace overrun
