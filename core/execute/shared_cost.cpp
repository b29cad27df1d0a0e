#include "execute/shared_cost.hpp"

#include <algorithm>

namespace overrun {
namespace {

constexpr double least_floor_seconds = 0.02;
constexpr std::size_t cases_on_a_floor = 3;
constexpr double floor_height = 1.3;  // of the slowest of those over the quickest
/// Of the time of all cases. A smaller cost is not worth running them again for.
constexpr double least_shared_share = 0.05;

using MeasuredCases = std::vector<const MeasuredCase*>;

double seconds_of_all(const MeasuredCases& cases) {
  double sum = 0;
  for (const auto* measured : cases) sum += *measured->seconds;
  return sum;
}

/// The first few, of cases that are sorted by time, that take about the same. None if there are
/// none.
MeasuredCases lowest_floor(const MeasuredCases& sorted) {
  const double total = seconds_of_all(sorted);
  for (auto first = sorted.begin(); sorted.end() - first >= std::ptrdiff_t{cases_on_a_floor};
       ++first) {
    const double floor = *(*first)->seconds;
    const double at_stake = floor * static_cast<double>(sorted.end() - first - 1);
    MeasuredCases few(first, first + cases_on_a_floor);
    if (floor >= least_floor_seconds && at_stake >= least_shared_share * total &&
        few.back()->seconds <= floor_height * floor)
      return few;
  }
  return {};
}

}  // namespace

std::optional<double> remove_shared_cost(std::vector<MeasuredCase>& cases, const CaseTimer& timer,
                                         const Observer& observer) {
  MeasuredCases passed;
  for (const auto& measured : cases) {
    if (measured.status == LocalStatus::passed && measured.seconds) passed.push_back(&measured);
  }
  std::ranges::stable_sort(passed, {}, &MeasuredCase::seconds);
  const auto floor = lowest_floor(passed);
  if (floor.empty()) return std::nullopt;
  observer.progress({"Looking for set-up that the cases share"});
  const auto few = timer.time_together(floor);
  if (few.empty()) return std::nullopt;
  double saved = seconds_of_all(floor);
  for (const auto& [name, seconds] : few) saved -= seconds;
  const double cost = saved / (cases_on_a_floor - 1);
  if (2 * cost < floor.front()->seconds) return std::nullopt;

  observer.progress({.phase = "Timing the cases together", .seconds_left = seconds_of_all(passed)});
  const auto all = timer.time_together(passed);
  for (auto& measured : cases) {
    if (const auto found = all.find(measured.name); found != all.end()) {
      measured.seconds = found->second;
    } else if (measured.status == LocalStatus::passed && measured.seconds >= cost) {
      *measured.seconds -= cost;
    }
  }
  return cost;
}

}  // namespace overrun
