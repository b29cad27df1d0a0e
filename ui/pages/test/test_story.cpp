#include "pages/test/test_story.hpp"

#include "timing/runs.hpp"
#include "widgets/run_cells.hpp"

namespace overrun::ui {

History history_for_page(const Session& session, const std::string& test, bool all_nights,
                         const History* other) {
  Workspace workspace(session.options);
  auto filter = session.filter;
  filter.from.reset();
  if (all_nights) filter.to.reset();
  if (!all_nights) {
    // A build that runs seldom has older nights among its evidence.
    auto recent = filter;
    const auto* known = session.test_named(test);
    recent.from =
        (known != nullptr ? session.history().days_with(*known) : session.history().days).first;
    auto history = whole_history(workspace, recent, filter.project, test);
    if (!history.tests.empty()) return history;
  }
  return whole_history(workspace, filter, filter.project, test, all_nights ? other : nullptr);
}

std::vector<const StoredRun*> latest_runs(const TestHistory& test) {
  std::vector<const StoredRun*> latest;
  for (const auto& series : test.series) {
    const auto* run = &series.runs.back();
    if (latest.empty() || latest.back()->submission->build != series.build()) latest.push_back(run);
    if (latest.back()->submission->started < run->submission->started) latest.back() = run;
  }
  std::ranges::stable_sort(latest, std::greater(), [](const StoredRun* run) {
    return std::pair(mark_of(run->status), run->seconds);
  });
  return latest;
}

const StoredRun* run_to_show(const TestHistory& test, const std::string& build,
                             std::optional<Day> night, Day recent) {
  const auto rank = [&](const StoredRun& run) {
    return std::tuple(run.day() == night,
                      is_bad(run) && (run.day() >= recent || run.day() == night),
                      run.submission->started);
  };
  const StoredRun* best = nullptr;
  for (const auto* series : series_in(&test, build)) {
    for (const auto& run : series->runs) {
      if (best == nullptr || rank(run) > rank(*best)) best = &run;
    }
  }
  return best;
}

}  // namespace overrun::ui
