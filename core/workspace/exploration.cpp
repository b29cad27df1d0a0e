#include "workspace/exploration.hpp"
#include <algorithm>
#include <unordered_map>
#include "cache/scans.hpp"
#include "compare/comparison.hpp"
#include "timing/risk.hpp"

namespace overrun {
namespace {

auto badness(const HeatMap::Tile& tile) {
  return std::pair(tile.status >= Status::failed ? tile.status : Status::passed, tile.seconds);
}

}  // namespace

HeatMap heat_map(Workspace& workspace, const Filter& filter, const std::string& project,
                 const Observer& observer) {
  HeatMap map{workspace.window(workspace.projects({.project = project}).at(0), filter)};
  const auto submissions = workspace.selected_nights(filter, project, map.days);
  std::set<std::string> builds;
  for (const auto& submission : submissions) builds.insert(submission->build);
  map.builds.assign(builds.begin(), builds.end());
  std::unordered_map<TestId, HeatMap::Row> rows;
  for (const auto& submission : submissions) {
    observer.throw_if_cancelled();
    const auto night = static_cast<std::size_t>((submission->day - map.days.first).count());
    const auto build = static_cast<std::uint16_t>(
        std::ranges::lower_bound(map.builds, submission->build) - map.builds.begin());
    scan_runs(workspace.cache(), submission->id, [&](TestId test, Status status, double seconds) {
      if (status == Status::skipped) return;
      auto& row = rows[test];
      row.by_night.resize(static_cast<std::size_t>(map.days.length()));
      row.by_build.resize(map.builds.size());
      const HeatMap::Tile tile{static_cast<float>(seconds), status, build};
      for (auto* shown : {&row.by_night[night], &row.by_build[build], &row.worst}) {
        if (badness(tile) > badness(*shown)) *shown = tile;
      }
    });
  }
  for (auto& [test, row] : rows) {
    row.project = project;
    row.test = test_name(workspace.cache(), test);
    map.rows.push_back(std::move(row));
  }
  std::ranges::sort(map.rows, [](const auto& a, const auto& b) {
    return std::pair(badness(b.worst), std::string_view(a.test)) <
           std::pair(badness(a.worst), std::string_view(b.test));
  });
  return map;
}

std::vector<StepMark> step_marks(Workspace& workspace, const TestHistory& test,
                                 const std::string& build) {
  constexpr std::size_t most_marks = 6;
  constexpr std::size_t most_commits = 12;
  constexpr std::size_t stretch = 40;  // runs searched at a time
  std::vector<StepMark> marks;
  for (const auto& series : test.series) {
    if (series.build() != build) continue;
    RunList runs;
    for (const auto& run : series.runs) {
      if (run.timed()) runs.push_back(&run);
    }
    while (runs.size() > 2 && marks.size() < most_marks) {
      const auto step = find_trend(RunSpan(runs).last(std::min(runs.size(), stretch)),
                                   workspace.policy().baseline_nights)
                            .step;
      runs.erase(step
                     ? std::ranges::find(runs, step->first)
                     : runs.end() - static_cast<std::ptrdiff_t>(std::min(runs.size(), stretch / 2)),
                 runs.end());
      if (!step || runs.empty()) continue;
      const auto& night = *step->first->submission;
      auto& mark = marks.emplace_back(StepMark{night.day, fmt::format("×{:.2f}", step->ratio)});
      mark.details =
          fmt::format("{} on {}: {:.2f} times as long{}", day_text(night.day), night.site,
                      step->ratio, step->is_the_machine() ? ", like the other tests there" : "");
      const auto commits = runs.back()->submission->revision == night.revision
                               ? std::vector<Commit>()
                               : list_commits(workspace.cache(), night.project, night.revision);
      for (const auto& commit : std::span(commits).first(std::min(commits.size(), most_commits)))
        mark.details +=
            "\n" + commit.id.substr(0, 7) + " " + shortened(one_line(commit.message), 80);
      if (commits.size() > most_commits)
        mark.details += fmt::format("\nand {} more", commits.size() - most_commits);
    }
  }
  return marks;
}

History whole_history(Workspace& workspace, const Filter& filter, const std::string& project,
                      const std::string& test, const History* other) {
  History history{project,
                  {},
                  other != nullptr ? other->submissions
                                   : workspace.selected_nights(filter, project, filter.days())};
  if (history.submissions.empty()) return history;
  history.days = {history.submissions.front()->day, history.submissions.back()->day};
  history.tests = workspace.load_tests(history.submissions, Names{test});
  return history;
}

std::vector<TestHistory> cases_in_build(Workspace& workspace, const TestHistory& test,
                                        const std::string& build) {
  TestHistory own{test.test};
  std::ranges::copy_if(test.series, std::back_inserter(own.series),
                       [&](const Series& series) { return series.build() == build; });
  workspace.load_details(own);
  return case_histories(own);
}

}  // namespace overrun
