#include "timing/side_runs.hpp"

#include "frameworks/frameworks.hpp"
#include "timing/parameters.hpp"
#include "timing/runs.hpp"
#include "timing/statistics.hpp"

namespace overrun {
namespace {

/// The builds whose experimental submissions are trials. Where there are no others, or where they
/// come night after night in a build of their own, they are the nightly runs.
std::set<std::string> builds_with_trials(const std::vector<SubmissionPtr>& submissions,
                                         int least_nights) {
  std::set<std::string> builds;
  std::map<std::string, std::set<Day>> experimental_nights;
  for (const auto& submission : submissions) {
    if (submission->run_count == 0) continue;
    if (is_experimental(*submission)) {
      experimental_nights[submission->build].insert(submission->day);
    } else {
      builds.insert(submission->build);
    }
  }
  if (builds.empty()) return builds;
  for (const auto& [build, nights] : experimental_nights) {
    if (std::ssize(nights) < least_nights) builds.insert(build);
  }
  return builds;
}

/// The submission with the most runs on each day.
using FullestByDay = std::map<Day, const StoredSubmission*>;

bool is_small(const StoredSubmission& submission, double usual_runs) {
  return static_cast<double>(submission.run_count) <
         parameters::windows::partial_fraction * usual_runs;
}

/// The first of the last nights, if enough of them are small and in the group of the full ones.
std::optional<Day> day_build_shrank(const FullestByDay& days, double usual_runs, int least_nights) {
  const auto last_full = std::find_if(days.rbegin(), days.rend(), [&](const auto& day) {
    return !is_small(*day.second, usual_runs);
  });
  const auto in_its_group = std::count_if(days.rbegin(), last_full, [&](const auto& day) {
    return day.second->group == last_full->second->group;
  });
  if (in_its_group < least_nights) return std::nullopt;
  return last_full->first + Days(1);
}

/// Moves the runs for which `reason_for` gives one, and drops the series that this leaves empty.
void move_aside(TestHistory& test, const auto& reason_for) {
  for (auto& series : test.series) {
    std::erase_if(series.runs, [&](const StoredRun& run) {
      const std::optional<SideReason> reason = reason_for(run);
      if (reason) test.set_aside.push_back({run, *reason});
      return reason.has_value();
    });
  }
  std::erase_if(test.series, [](const Series& series) { return series.runs.empty(); });
}

/// What a test's runs in one build show, with the side runs apart.
struct RunsInBuild {
  bool has_regular = false;
  bool timed_out = false;
  double longest = 0;
  std::set<Day> experimental_timeouts;
};
using RunsByBuild = std::map<std::string_view, RunsInBuild>;

/// Empty if no run is a side run.
RunsByBuild runs_by_build(const TestHistory& test, const SideSubmissions& sides) {
  const auto has_side_run = [&](const Series& series) {
    return std::ranges::any_of(
        series.runs, [&](const StoredRun& run) { return !sides.is_regular(*run.submission); });
  };
  RunsByBuild builds;
  if (std::ranges::none_of(test.series, has_side_run)) return builds;
  for (const auto& series : test.series) {
    auto& own = builds[series.build()];
    for (const auto& run : series.runs) {
      const auto reason = sides.reason_for(*run.submission);
      if (reason == SideReason::experimental && run.timed_out())
        own.experimental_timeouts.insert(run.day());
      if (reason || run.status == Status::skipped) continue;
      own.has_regular = true;
      own.timed_out |= run.timed_out();
      own.longest = std::max(own.longest, run.seconds.value_or(0));
    }
  }
  return builds;
}

/// Runs in a row under one filter. Those whose filter is not known belong to none.
struct FilterSpell {
  std::string filter;
  RunList runs;
};

std::vector<FilterSpell> filter_spells(const Series& series) {
  std::vector<FilterSpell> spells;
  for (const auto& run : series.runs) {
    const auto filter = filter_of(run);
    if (!filter) continue;
    if (spells.empty() || spells.back().filter != *filter) spells.push_back({*filter});
    spells.back().runs.push_back(&run);
  }
  return spells;
}

/// Patches only exclude cases, or split. So a new selection is somebody trying a few cases.
bool selects_anew(const FilterSpell& spell, const FilterSpell& before) {
  const auto selection_of = [](const FilterSpell& of) {
    const auto& run = *of.runs.back();
    return read_filter(run.log()->framework, run.details->command, of.filter)->selected();
  };
  const auto selection = selection_of(spell);
  return spell.runs.back()->parts == 1 && !selection.empty() && selection != selection_of(before);
}

}  // namespace

SideSubmissions::SideSubmissions(const std::vector<SubmissionPtr>& submissions,
                                 std::optional<Day> gap_ends, int baseline_nights)
    : builds_with_trials_(builds_with_trials(submissions, baseline_nights)),
      gap_ends_(gap_ends),
      baseline_nights_(baseline_nights) {
  std::map<std::string, FullestByDay> builds;
  for (const auto& submission : submissions) {
    if (submission->extent != Extent::complete || submission->run_count == 0 ||
        reason_for(*submission))
      continue;
    auto& fullest = builds[submission->build][submission->day];
    if (fullest == nullptr || submission->run_count > fullest->run_count)
      fullest = submission.get();
  }
  for (const auto& [build, days] : builds) {
    stats::Values counts;
    for (const auto& [day, fullest] : days)
      counts.push_back(static_cast<double>(fullest->run_count));
    const double usual = stats::quantile(counts, parameters::windows::usual_size_quantile);
    sizes_[build] = {usual, day_build_shrank(days, usual, baseline_nights)};
  }
  has_any_ = std::ranges::any_of(submissions,
                                 [&](const SubmissionPtr& each) { return !is_regular(*each); });
}

bool SideSubmissions::is_partial(const StoredSubmission& submission) const {
  if (submission.extent != Extent::complete) return false;
  const auto size = sizes_.find(submission.build);
  if (size == sizes_.end()) return false;
  const auto& [usual, smaller_since] = size->second;
  return is_small(submission, usual) && !(smaller_since && submission.day >= *smaller_since);
}

std::optional<SideReason> SideSubmissions::reason_for(const StoredSubmission& submission) const {
  if (gap_ends_ && submission.day >= *gap_ends_) return SideReason::after_gap;
  if (submission.extent == Extent::by_outcome) return SideReason::picked;
  if (is_experimental(submission) && builds_with_trials_.contains(submission.build))
    return SideReason::experimental;
  if (is_partial(submission)) return SideReason::partial;
  return std::nullopt;
}

void SideSubmissions::set_aside(TestHistory& test) const {
  if (!has_any_) return;
  const auto builds = runs_by_build(test, *this);
  if (builds.empty()) return;
  move_aside(test, [&](const StoredRun& run) -> std::optional<SideReason> {
    const auto& own = builds.at(run.submission->build);
    const auto reason = reason_for(*run.submission);
    if (!reason || !own.has_regular) return std::nullopt;
    // A trial may run any code, so its timeouts count only once they keep coming.
    bool warns = run.timed_out() || (!own.timed_out && run.seconds > own.longest);
    if (reason == SideReason::experimental)
      warns = run.timed_out() && std::ssize(own.experimental_timeouts) >= baseline_nights_;
    if (warns) return std::nullopt;
    return reason;
  });
}

void SideSubmissions::set_passes_aside(TestHistory& test) const {
  if (!has_any_) return;
  const auto builds = runs_by_build(test, *this);
  if (builds.empty()) return;
  move_aside(test, [&](const StoredRun& run) -> std::optional<SideReason> {
    if (run.status != Status::passed || !builds.at(run.submission->build).has_regular)
      return std::nullopt;
    return reason_for(*run.submission);
  });
}

void SideSubmissions::clean_past(Series& series) const {
  const auto is_side_run = [&](const StoredRun& run) { return !is_regular(*run.submission); };
  if (!std::ranges::all_of(series.runs, is_side_run)) std::erase_if(series.past, is_side_run);
}

void set_other_filters_aside(TestHistory& test, int baseline_nights) {
  std::set<RunKey> odd;
  for (const auto& series : test.series) {
    const auto spells = filter_spells(series);
    std::size_t usual = 0;
    for (std::size_t i = 1; i < spells.size(); ++i) {
      const auto& former = spells[usual];
      const bool is_taken_back = i + 1 < spells.size() && spells[i + 1].filter == former.filter;
      const bool is_odd = spells[i].filter != former.filter &&
                          count_nights(spells[i].runs) < baseline_nights &&
                          (is_taken_back || selects_anew(spells[i], former));
      if (!is_odd) {
        usual = i;
        continue;
      }
      for (const auto* run : spells[i].runs) {
        if (!run->timed_out()) odd.insert(run->key);
      }
    }
  }
  if (odd.empty()) return;
  move_aside(test, [&](const StoredRun& run) -> std::optional<SideReason> {
    if (!odd.contains(run.key)) return std::nullopt;
    return SideReason::other_filter;
  });
}

}  // namespace overrun
