#include "failures/nights.hpp"
#include <algorithm>
#include <map>
#include <set>

namespace overrun {
namespace {

using Night = BuildNights::Night;

Night night_of(const StoredSubmission& submission) {
  if (submission.state != BuildState::ok)
    return {NightState::broken, submission.site, submission.state, submission.note};
  if (submission.extent == Extent::complete) return {NightState::ok, submission.site};
  if (submission.extent == Extent::none) return {NightState::no_tests, submission.site};
  return {NightState::partial, submission.site};
}

/// Of a night's several submissions the worst one shows. But one without tests, beside one with
/// them, is only a step of that build.
bool takes_precedence(NightState later, NightState earlier) {
  if (earlier == NightState::no_tests) return true;
  if (later == NightState::broken) return earlier != NightState::broken;
  return later == NightState::partial && earlier == NightState::ok;
}

bool has_results(const Night& night) {
  return night.state == NightState::ok || night.state == NightState::partial;
}

Night night_on(Day day, const std::map<Day, Night>& known) {
  if (const auto found = known.find(day); found != known.end()) return found->second;
  const auto first_known_day = known.begin()->first;
  if (day > first_known_day) return {NightState::silent};
  return {NightState::not_begun};
}

}  // namespace

std::string_view name_of(NightState state) {
  switch (state) {
    case NightState::ok: return "ok";
    case NightState::partial: return "partial";
    case NightState::no_tests: return "no_tests";
    case NightState::broken: return "broken";
    case NightState::silent: return "silent";
    case NightState::missing: return "missing";
    case NightState::not_begun: return "not_begun";
  }
  return "";
}

int BuildNights::delivered() const {
  return static_cast<int>(std::ranges::count_if(nights, has_results));
}

bool BuildNights::is_down() const {
  return !nights.empty() && !has_results(nights.back()) &&
         nights.back().state != NightState::not_begun;
}

void drop_jobs_that_report_by_stage(std::vector<SubmissionPtr>& submissions) {
  std::map<std::string, Instant> latest;
  for (const auto& submission : submissions) {
    if (submission->origin == Origin::ci_job) latest[submission->build] = submission->started;
  }
  std::erase_if(submissions, [&](const SubmissionPtr& job) {
    if (job->origin != Origin::ci_job) return false;
    const auto prefix = job->build + "/";
    for (auto stage = latest.lower_bound(prefix);
         stage != latest.end() && stage->first.starts_with(prefix); ++stage) {
      if (stage->second > latest.at(job->build)) return true;
    }
    return false;
  });
}

std::vector<BuildNights> build_nights(const std::string& project, DayRange days,
                                      const std::vector<SubmissionPtr>& submissions,
                                      const std::vector<MissingBuild>& missing,
                                      const std::vector<ExpectedBuild>& expected) {
  if (days.length() < 1) return {};
  std::map<std::string, std::map<Day, Night>> known;  // by build
  std::set<std::tuple<std::string_view, std::string_view, Day>> arrived;
  std::set<Day> days_with_data;
  for (const auto& submission : submissions) {
    const auto night = night_of(*submission);
    auto& shown = known[submission->build].try_emplace(submission->day, night).first->second;
    if (takes_precedence(night.state, shown.state)) shown = night;
    arrived.emplace(submission->build, submission->site, submission->day);
    days_with_data.insert(submission->day);
  }

  const auto expect = [&](const std::string& build, const std::string& site, Day day) {
    if (!arrived.contains({build, site, day})) known[build][day] = {NightState::missing, site};
  };
  for (const auto& build : missing) expect(build.build, build.site, build.day);
  // Nights before the cache's first were never pulled; they are not missing.
  auto first_pulled = days.last;
  if (!days_with_data.empty()) first_pulled = std::max(days.first, *days_with_data.begin());
  for (const auto& build : expected) {
    for (auto day = first_pulled; day <= days.last; day += Days(1))
      expect(build.build, build.site, day);
  }

  std::vector<BuildNights> rows;
  for (const auto& [build, nights] : known) {
    auto& row = rows.emplace_back(BuildNights{project, build, days});
    for (auto day = days.first; day <= days.last; day += Days(1))
      row.nights.push_back(night_on(day, nights));
  }
  return rows;
}

}  // namespace overrun
