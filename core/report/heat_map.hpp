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
  };

  DayRange days{};
  Names builds;
  std::vector<Row> rows;  // worst first
};

class HeatMapBuilder {
 public:
  /// `submissions` are all those whose runs will be added.
  HeatMapBuilder(DayRange days, const std::vector<SubmissionPtr>& submissions);

  /// The runs that are added next are this submission's.
  void start_submission(const StoredSubmission& submission);
  void add_run(TestId test, Status status, double seconds);
  HeatMap finish(const std::string& project,
                 const std::function<std::string(TestId)>& name_of_test) &&;

 private:
  HeatMap map_;
  std::unordered_map<TestId, HeatMap::Row> rows_;
  std::size_t night_ = 0;
  std::uint16_t build_ = 0;
};

}  // namespace overrun
