#include "failures/failure_grid.hpp"

#include "timing/runs.hpp"

#include <algorithm>
#include <map>

namespace overrun {
namespace {

/// `member` is null where the test does not have the group's failure in this build.
void count_run(const StoredRun& run, const Failure* member, FailureNights::Night& night) {
  const auto started = run.submission->started;
  if (!is_bad(run)) {
    ++night.passing;
    if (night.run == nullptr) night.run = &run;
  } else if (member != nullptr && member->first_bad->started <= started &&
             started <= member->last_bad->started) {
    ++night.failing;
    night.run = &run;
  } else {
    ++night.failing_otherwise;
    if (night.failing == 0) night.run = &run;
  }
}

}  // namespace

std::vector<FailureNights> failure_grid(const FailureGroup& group, const History& window) {
  std::map<std::pair<std::string_view, std::string_view>, const Failure*> members;
  for (const auto& failure : group.failures) {
    if (failure.pull_request.empty()) members[{failure.test, failure.build}] = &failure;
  }
  const auto length = static_cast<std::size_t>(window.days.length());
  const bool is_by_site = std::ranges::any_of(group.separated_by, [](const Separation& separation) {
    return std::ranges::any_of(separation,
                               [](const Facets& facets) { return facets.contains("site"); });
  });
  std::map<std::pair<std::string, std::string>, std::vector<FailureNights::Night>> by_place;
  for (const auto& build : group.without_result) by_place[{build, ""}].resize(length);
  for (const auto& test : window.tests) {
    if (!has(group.tests, test.test)) continue;
    for (const auto& series : test.series) {
      auto& nights = by_place[{series.build(), is_by_site ? series.site() : ""}];
      nights.resize(length);
      const auto* member = members[{test.test, series.build()}];
      for (const auto& run : series.runs) {
        if (run.status == Status::skipped || !window.days.contains(run.day())) continue;
        count_run(run, member, nights[window.days.index_of(run.day())]);
      }
    }
  }
  std::vector<FailureNights> rows;
  for (auto& [place, nights] : by_place)
    rows.push_back({place.first, place.second, std::move(nights)});
  std::ranges::stable_sort(rows, {}, [&](const FailureNights& row) {
    const bool fails = std::ranges::any_of(
        row.nights, [](const FailureNights::Night& night) { return night.failing > 0; });
    return std::pair(!fails, has(group.without_result, row.build));
  });
  return rows;
}

}  // namespace overrun
