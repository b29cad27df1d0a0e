#include "report/heat_map.hpp"
#include <algorithm>
#include <set>
#include <tuple>

namespace overrun {
namespace {

/// A timeout is worse than a failure, and that is worse than the slowest pass.
auto badness(const HeatMap::Tile& tile) {
  return std::tuple(tile.status == Status::timeout, tile.status == Status::failed,
                    tile.status == Status::passed, tile.seconds);
}

bool is_worse(Status status, Status other) {
  return badness({.status = status}) > badness({.status = other});
}

}  // namespace

std::string package_of(std::string_view test) {
  for (const auto& word : split(test, "_./-: ")) {
    if (!has({"test", "tests"}, lower(word))) return word;
  }
  return std::string(test);
}

HeatMapBuilder::HeatMapBuilder(DayRange days, const std::vector<SubmissionPtr>& submissions)
    : map_{days} {
  std::set<std::string> builds;
  for (const auto& submission : submissions) builds.insert(submission->build);
  map_.builds.assign(builds.begin(), builds.end());
  map_.tallies.assign(builds.size(),
                      std::vector<HeatMap::Tally>(static_cast<std::size_t>(days.length())));
}

void HeatMapBuilder::start_submission(const StoredSubmission& submission) {
  night_ = map_.days.index_of(submission.day);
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
  auto& last = last_nights_.try_emplace(test, map_.builds.size()).first->second[build_];
  const auto night = static_cast<std::int32_t>(night_);
  if (night > last.night || (night == last.night && is_worse(status, last.status)))
    last = {night, status};
  row.nightly_seconds += std::max(seconds, 0.0);
  auto& tally = map_.tallies[build_][night_];
  tally.seconds += std::max(seconds, 0.0);
  tally.passed += static_cast<int>(status == Status::passed);
  tally.failed += static_cast<int>(status == Status::failed);
  tally.timed_out += static_cast<int>(status == Status::timeout);
}

void HeatMapBuilder::add_labels(TestId test, std::string_view labels) {
  const auto row = rows_.find(test);
  if (row == rows_.end()) return;
  for (const auto& label : split(labels, ",;")) {
    if (!has(row->second.labels, trim(label))) row->second.labels.emplace_back(trim(label));
  }
}

HeatMap HeatMapBuilder::finish(const std::string& project,
                               const std::function<std::string(TestId)>& name_of_test) && {
  for (auto& [test, row] : rows_) {
    row.project = project;
    for (const auto& last : last_nights_[test]) {
      if (is_worse(last.status, row.latest)) row.latest = last.status;
    }
    row.test = name_of_test(test);
    row.package = package_of(row.test);
    const auto nights = std::ranges::count_if(
        row.by_night, [](const HeatMap::Tile& tile) { return tile.seconds >= 0; });
    row.nightly_seconds /= static_cast<double>(std::max<std::ptrdiff_t>(nights, 1));
    map_.rows.push_back(std::move(row));
  }
  std::ranges::sort(map_.rows, [](const HeatMap::Row& a, const HeatMap::Row& b) {
    if (badness(a.worst) != badness(b.worst)) return badness(a.worst) > badness(b.worst);
    return a.test < b.test;
  });
  return std::move(map_);
}

}  // namespace overrun
