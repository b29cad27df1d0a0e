#include "workspace/evidence.hpp"

#include "cache/older_limits.hpp"
#include "timing/parameters.hpp"
#include "timing/side_runs.hpp"
#include "timing/statistics.hpp"

namespace overrun {
namespace {

namespace windows = parameters::windows;

/// Whether a gap parts the first `count` of the nights, which are newest first, from the rest.
bool follow_a_gap(const std::vector<Day>& nights, std::size_t count, const Policy& policy) {
  if (std::ssize(nights) - static_cast<std::ptrdiff_t>(count) < policy.baseline_nights)
    return false;
  stats::Values spacings;
  for (auto i = count + 1; i < nights.size(); ++i)
    spacings.push_back(static_cast<double>((nights[i - 1] - nights[i]).count()));
  const auto gap = static_cast<double>((nights[count - 1] - nights[count]).count());
  return gap > windows::gap_fraction * policy.window_days &&
         gap >= windows::gap_spacings * stats::median(spacings);
}

using NightsByBuild = std::map<std::string, std::set<Day>>;

NightsByBuild nights_by_build(const std::vector<SubmissionPtr>& submissions) {
  NightsByBuild builds;
  for (const auto& submission : submissions) {
    if (submission->run_count > 0) builds[submission->build].insert(submission->day);
  }
  return builds;
}

std::optional<Day> last_scheduled_day(const std::vector<SubmissionPtr>& submissions) {
  std::optional<Day> last;
  for (const auto& submission : submissions) {
    if (submission->run_count > 0 && !is_experimental(*submission)) last = submission->day;
  }
  return last;
}

/// Whether a build with these nights may well report again, as it has not missed two of its turns.
bool is_still_due(const std::set<Day>& nights, Day today) {
  stats::Values pauses;
  for (auto night = std::next(nights.begin()); night != nights.end(); ++night)
    pauses.push_back(static_cast<double>((*night - *std::prev(night)).count()));
  const auto waited = static_cast<double>((today - *nights.rbegin()).count());
  return waited <= windows::silent_pauses * stats::median(pauses);
}

void add_older_nights_of_sparse_builds(Workspace& workspace, History& history, Day first) {
  const auto window_days = workspace.policy().window_days;
  const auto wanted = static_cast<std::size_t>(std::min(windows::least_nights, window_days));
  const auto days = DayRange::ending(first - Days(1), windows::most_older_windows * window_days);
  auto older = workspace.timed_submissions({}, history.project, days);

  auto sparse = nights_by_build(history.submissions);
  if (const auto today =
          std::max(last_scheduled_day(older), last_scheduled_day(history.submissions));
      today && !sparse.empty()) {
    for (const auto& [build, nights] : nights_by_build(older)) {
      if (is_still_due(nights, *today)) sparse.try_emplace(build);
    }
  }
  std::erase_if(sparse, [&](const auto& build) { return build.second.size() >= wanted; });

  std::ranges::reverse(older);
  std::vector<SubmissionPtr> added;
  for (const auto& submission : older) {
    const auto build = sparse.find(submission->build);
    if (build == sparse.end() || submission->run_count == 0) continue;
    auto& nights = build->second;
    if (nights.size() < wanted) nights.insert(submission->day);
    if (nights.contains(submission->day)) added.push_back(submission);
  }
  history.submissions.insert(history.submissions.begin(), added.rbegin(), added.rend());
}

}  // namespace

EvidenceDays evidence_days(Workspace& workspace, const Project& project, const Filter& filter) {
  const auto& policy = workspace.policy();
  const auto window = workspace.window(project, filter);
  if (filter.from) return {window};
  const auto nights = list_nights(workspace.cache(), project.name, window.last,
                                  policy.window_days + policy.baseline_nights);
  if (nights.empty() || nights.front() < window.first) return {window};
  for (auto count = static_cast<std::size_t>(std::max(policy.baseline_nights - 1, 0)); count > 0;
       --count) {
    if (!follow_a_gap(nights, count, policy)) continue;
    const auto first = DayRange::ending(nights[count], policy.window_days).first;
    return {{first, window.last}, nights[count - 1]};
  }
  return {window};
}

History load_evidence(Workspace& workspace, const Project& project, const Filter& filter) {
  const auto evidence = evidence_days(workspace, project, filter);
  History history{.project = project.name,
                  .days = workspace.window(project, filter),
                  .submissions = workspace.timed_submissions({}, project.name, evidence.days),
                  .gap_ends = evidence.gap_ends};
  if (!filter.from) add_older_nights_of_sparse_builds(workspace, history, evidence.days.first);
  load_older_limits(workspace.cache(), history);
  return history;
}

std::vector<SubmissionPtr> future_submissions(Workspace& workspace, const Project& project) {
  return workspace.timed_submissions({}, project.name,
                                     {project.last_credible_day() + Days(1), DayRange::all().last});
}

}  // namespace overrun
