#pragma once

#include "advice/advice.hpp"

namespace overrun {

/// For each case of the model, whether it is the twin to keep among those that run.
std::vector<bool> preferred_cases(const ForecastModel& model, const Policy& policy);
/// The families that would have no running case left.
Names lost_families(const ForecastModel& model, const Names& disable);

/// The types that would have no running case left.
std::vector<CaseType> lost_types(const ForecastModel& model, const Names& disable);

/// How many cases of each family run in each build, before and after some changes.
struct CoverageGrid {
  struct Cell {
    int before = 0;
    int after = 0;
    bool inferred = false;  // from truncated output
  };
  Names families;
  Names builds;                          // those with any output
  std::vector<std::vector<Cell>> cells;  // by family, then build
};

/// `builds` is the advice for one test and its parts. A build without an entry in `changes` stays
/// as it is.
CoverageGrid coverage_grid(const std::vector<const Advice*>& builds,
                           const std::vector<Change>& changes);

}  // namespace overrun
