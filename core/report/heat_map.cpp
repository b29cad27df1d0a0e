#include "report/heat_map.hpp"
#include <algorithm>
#include <set>
#include <tuple>

namespace overrun {
namespace {

/// A timeout is worse than a failure, and that is worse than the slowest pass.
auto badness(const HeatMap::Tile& tile) {
  return std::tuple(tile.status == Status::timeout, tile.status == Status::failed, tile.seconds);
}

}  // namespace

HeatMapBuilder::HeatMapBuilder(DayRange days, const std::vector<SubmissionPtr>& submissions)
    : map_{days} {
  std::set<std::string> builds;
  for (const auto& submission : submissions) builds.insert(submission->build);
  map_.builds.assign(builds.begin(), builds.end());
}

void HeatMapBuilder::start_submission(const StoredSubmission& submission) {
  night_ = static_cast<std::size_t>((submission.day - map_.days.first).count());
  build_ = static_cast<std::uint16_t>(std::ranges::lower_bound(map_.builds, submission.build) -
                                      map_.builds.begin());
}

void HeatMapBuilder::add_run(TestId test, Status status, double seconds) {
  if (status == Status::skipped) return;
  auto& row = rows_[test];
  row.by_night.resize(static_cast<std::size_t>(map_.days.length()));
  row.by_build.resize(map_.builds.size());
  const HeatMap::Tile tile{static_cast<float>(seconds), status, build_};
  for (auto* shown : {&row.by_night[night_], &row.by_build[build_], &row.worst}) {
    if (badness(tile) > badness(*shown)) *shown = tile;
  }
}

HeatMap HeatMapBuilder::finish(const std::string& project,
                               const std::function<std::string(TestId)>& name_of_test) && {
  for (auto& [test, row] : rows_) {
    row.project = project;
    row.test = name_of_test(test);
    map_.rows.push_back(std::move(row));
  }
  std::ranges::sort(map_.rows, [](const HeatMap::Row& a, const HeatMap::Row& b) {
    if (badness(a.worst) != badness(b.worst)) return badness(a.worst) > badness(b.worst);
    return a.test < b.test;
  });
  return std::move(map_);
}

}  // namespace overrun
