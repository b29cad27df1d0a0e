#pragma once

#include "timing/forecast/forecast.hpp"

#include <limits>
#include <map>

namespace overrun {

/// What may be dropped from one test in one build. The flags follow the model's cases.
struct ChoiceProblem {
  const ForecastModel* model = nullptr;
  std::vector<bool> droppable;
  std::vector<bool> forced;
  std::vector<bool> preferred;  // the twins to keep
  double ceiling = 0;           // the forecast's upper end must fall below this
  double target = 0;            // and should fall below this
  int most_cases = std::numeric_limits<int>::max();  // that may be off, the forced ones included
};

/// Minimised in this order.
struct ChoiceCost {
  int unsolved = 0;  // builds for which no set will do
  int families = 0;
  int preferred = 0;
  std::int64_t excess_milliseconds = 0;  // of the upper end over the target
  int cases = 0;

  auto operator<=>(const ChoiceCost&) const = default;
  ChoiceCost& operator+=(const ChoiceCost& other);
};

struct Choice {
  ChoiceCost cost;
  std::vector<Names> dropped;  // for each problem, sorted; this breaks ties
  std::vector<bool> solved;
  bool capped = false;  // the search was cut short, so a better choice may exist
};

/// The cost of running just `selection`. Unsolved if its upper end is not under the ceiling, or too
/// many cases are off.
ChoiceCost cost_of(const ChoiceProblem& problem, const Selection& selection);

/// For a case, the problems of which at least one must keep it.
using CoverageConstraints = std::map<std::string, std::vector<std::size_t>>;

/// The exact optimum over all builds, by branch and bound with at most about `cap` steps.
Choice choose(const std::vector<ChoiceProblem>& problems, const CoverageConstraints& constraints,
              std::int64_t cap);

}  // namespace overrun
