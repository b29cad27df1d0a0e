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

/// The days between two runs, at the median; 0 if it ran on one day only.
double usual_pause(const Series& series, RunSpan runs) {
  stats::Values pauses;
  std::optional<Day> last;
  const auto add = [&](Day day) {
    if (last && day > *last) pauses.push_back(static_cast<double>((day - *last).count()));
    last = day;
  };
  for (const auto& run : series.past) add(run.day());
  for (const auto* run : runs) add(run->day());
  return stats::median(pauses);
}

bool lacks_many_tests(std::size_t tests, std::size_t before) {
  using namespace parameters::windows;
  return tests + least_lacking_tests <= before &&
         static_cast<double>(tests) < short_night_fraction * static_cast<double>(before);
}

/// The day of the site's last run that was set aside for its filter.
std::optional<Day> last_under_other_filter(const Series& series,
                                           const std::vector<SideRun>& set_aside) {
  std::optional<Day> last;
  for (const auto& [run, reason] : set_aside) {
    const bool is_here = run.submission->build == series.build() &&
                         (series.pooled || run.submission->site == series.site());
    if (is_here && reason == SideReason::other_filter)
      last = std::max(last, std::optional(run.day()));
  }
  return last;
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
      if (is_full) {
        auto& tests = place.tests_by_full_night[submission->day];
        tests = std::max(tests, submission->run_count);
      }
      if (submission->extent == Extent::by_outcome) place.picked.push_back(submission->id);
      if (site.empty()) break;
    }
  }
}

Absence Attendance::absence_of(const Series& series, RunSpan runs,
                               const std::vector<SideRun>& set_aside) const {
  const auto site = series.pooled ? std::string_view() : std::string_view(series.site());
  const auto& place = places_.at({series.build(), site});
  const auto& last = *runs.back();
  const auto filtered_day = last_under_other_filter(series, set_aside);
  Absence absence{.has_other_filter = filtered_day > last.day(),
                  .is_silent = has_gone_silent(series, runs)};
  const auto last_seen = std::max(last.day(), filtered_day.value_or(last.day()));
  const auto& nights = place.tests_by_full_night;
  if (nights.upper_bound(last_seen) != nights.end()) {
    const auto due = last_seen + Days(std::max(static_cast<int>(usual_pause(series, runs)), 1));
    for (auto night = nights.lower_bound(due); night != nights.end(); ++night) {
      const bool is_short = lacks_many_tests(night->second, last.submission->run_count);
      ++(is_short ? absence.short_nights : absence.dropped_nights);
    }
  }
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

bool Attendance::has_gone_silent(const Series& series, RunSpan runs) const {
  const auto last = runs.back()->day();
  if (count_after(nights_, last) <= parameters::windows::silent_nights) return false;
  return static_cast<double>((nights_.back() - last).count()) >
         parameters::windows::silent_pauses * usual_pause(series, runs);
}

}  // namespace overrun
