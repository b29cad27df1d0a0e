#pragma once

#include <functional>
#include <unordered_map>
#include "model/history.hpp"

namespace overrun {

/// All tests of a project at a glance.
struct HeatMap {
  /// The worst of the runs that fall into a cell.
  struct Tile {
    float seconds = -1;  // negative if there is no result
    Status status = Status::skipped;
    std::uint16_t build = 0;  // that run's place in `builds`
  };

  struct Row {
    std::string project;
    std::string test;
    std::vector<Tile> by_night;
    std::vector<Tile> by_build;
    Tile worst;
    Status latest = Status::skipped;  // the worst of all builds, each on its own last night
    std::string package;
    Names labels;
    double nightly_seconds = 0;  // in all builds together, on a night when it runs
  };
  /// The runs of one build on one night.
  struct Tally {
    int passed = 0;
    int failed = 0;
    int timed_out = 0;
    double seconds = 0;
  };

  DayRange days{};
  Names builds;
  std::vector<Row> rows;                    // worst first
  std::vector<std::vector<Tally>> tallies;  // by build, then night
};

/// The first word of a test's name, which in most projects says where it belongs.
std::string package_of(std::string_view test);

class HeatMapBuilder {
 public:
  /// `submissions` are all those whose runs will be added.
  HeatMapBuilder(DayRange days, const std::vector<SubmissionPtr>& submissions);

  /// The runs that are added next are this submission's.
  void start_submission(const StoredSubmission& submission);
  void add_run(TestId test, Status status, double seconds);
  /// For a test whose runs have been added. `labels` are joined by commas.
  void add_labels(TestId test, std::string_view labels);
  HeatMap finish(const std::string& project,
                 const std::function<std::string(TestId)>& name_of_test) &&;

 private:
  struct LastNight {
    std::int32_t night = -1;
    Status status = Status::skipped;
  };

  HeatMap map_;
  std::unordered_map<TestId, HeatMap::Row> rows_;
  std::unordered_map<TestId, std::vector<LastNight>> last_nights_;  // by build
  std::size_t night_ = 0;
  std::uint16_t build_ = 0;
};

}  // namespace overrun
