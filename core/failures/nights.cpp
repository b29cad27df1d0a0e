#include "failures/nights.hpp"
#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace overrun {
namespace {

BuildNights::Night night_of(const StoredSubmission& submission) {
  if (submission.state != BuildState::ok) {
    return {NightState::broken, replace_all(name_of(submission.state), "_", " ") + " on " +
                                    submission.site +
                                    (submission.note.empty() ? "" : ": " + submission.note)};
  }
  return {submission.extent == Extent::complete ? NightState::ok
          : submission.extent == Extent::none   ? NightState::no_tests
                                                : NightState::partial,
          "on " + submission.site};
}

}  // namespace

std::string_view name_of(NightState state) {
  constexpr std::array names{"ok",     "partial", "no_tests", "broken",
                             "silent", "missing", "not_begun"};
  return names.at(static_cast<std::size_t>(state));
}

int BuildNights::delivered() const {
  return static_cast<int>(std::ranges::count_if(
      nights, [](const Night& night) { return night.state <= NightState::partial; }));
}

bool BuildNights::is_down() const {
  return !nights.empty() && nights.back().state >= NightState::no_tests &&
         nights.back().state != NightState::not_begun;
}

std::vector<BuildNights> build_nights(const std::string& project, DayRange days,
                                      const std::vector<SubmissionPtr>& submissions,
                                      const std::vector<MissingBuild>& missing,
                                      const std::vector<ExpectedBuild>& expected) {
  if (days.length() < 1) return {};
  std::map<std::string, std::map<Day, BuildNights::Night>> known;
  std::set<std::tuple<std::string_view, std::string_view, Day>> arrived;
  std::set<Day> days_with_data;
  for (const auto& submission : submissions) {
    const auto night = night_of(*submission);
    auto& stored = known[submission->build].try_emplace(submission->day, night).first->second;
    // A submission without tests beside one with them is only a step of that build.
    if (stored.state == NightState::no_tests ||
        (night.state > stored.state && night.state != NightState::no_tests))
      stored = night;
    arrived.emplace(submission->build, submission->site, submission->day);
    days_with_data.insert(submission->day);
  }
  const auto expect = [&](const std::string& build, const std::string& site, Day day) {
    if (!arrived.contains({build, site, day}))
      known[build][day] = {NightState::missing, "expected on " + site};
  };
  for (const auto& build : missing) expect(build.build, build.site, build.day);
  // Nights before the cache's first were never pulled; they are not missing.
  const auto first =
      days_with_data.empty() ? days.last : std::max(days.first, *days_with_data.begin());
  for (const auto& build : expected) {
    for (auto day = first; day <= days.last; day += Days(1)) expect(build.build, build.site, day);
  }
  std::vector<BuildNights> rows;
  for (const auto& [build, nights] : known) {
    auto& row = rows.emplace_back(BuildNights{project, build, days});
    for (auto day = days.first; day <= days.last; day += Days(1)) {
      const auto found = nights.find(day);
      row.nights.push_back(found != nights.end() ? found->second
                                                 : BuildNights::Night{day > nights.begin()->first
                                                                          ? NightState::silent
                                                                          : NightState::not_begun});
    }
  }
  return rows;
}

}  // namespace overrun
