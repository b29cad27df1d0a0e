#include "advice/balance.hpp"

#include "timing/parameters.hpp"

#include <algorithm>
#include <numeric>

namespace overrun {
namespace {

class Balancer {
 public:
  Balancer(const std::vector<double>& seconds, double first_part_seconds, std::size_t parts)
      : seconds_(seconds), slowest_first_(seconds.size()), part_of_(seconds.size()), loads_(parts) {
    loads_[0] = first_part_seconds;
    std::iota(slowest_first_.begin(), slowest_first_.end(), 0);
    std::ranges::stable_sort(slowest_first_, std::greater(),
                             [&](std::size_t i) { return seconds[i]; });
  }

  std::vector<std::size_t> run() {
    start_greedily();
    if (seconds_.size() <= parameters::remedies::most_cases_to_search) search(0);
    return best_;
  }

 private:
  double fair_load() const {
    return std::accumulate(seconds_.begin(), seconds_.end(), loads_[0]) /
           static_cast<double>(loads_.size());
  }

  /// Leaves the quickest cases in part 0, and gives each other one to the part with the least work.
  void start_greedily() {
    auto loads = loads_;
    auto open = slowest_first_;
    const double room_for_quick = parameters::remedies::quick_cases_fraction * fair_load();
    while (!open.empty() && loads[0] + seconds_[open.back()] <= room_for_quick) {
      loads[0] += seconds_[open.back()];
      open.pop_back();
    }
    for (const auto i : open) {
      part_of_[i] = static_cast<std::size_t>(std::ranges::min_element(loads) - loads.begin());
      loads[part_of_[i]] += seconds_[i];
    }
    keep(std::ranges::max(loads));
  }

  void keep(double slowest_load) {
    best_ = part_of_;
    load_to_beat_ = slowest_load * (1 - parameters::remedies::least_balance_gain);
  }

  /// Tries the ways to place the cases from `depth` on, part 0 first.
  void search(std::size_t depth) {
    if (--steps_left_ < 0 || std::ranges::max(loads_) >= load_to_beat_) return;
    if (depth == slowest_first_.size()) return keep(std::ranges::max(loads_));
    const auto i = slowest_first_[depth];
    for (std::size_t part = 0; part < loads_.size(); ++part) {
      const double load = loads_[part];
      part_of_[i] = part;
      loads_[part] += seconds_[i];
      search(depth + 1);
      loads_[part] = load;
      if (load == 0) break;  // the later parts are empty too
    }
  }

  const std::vector<double>& seconds_;
  std::vector<std::size_t> slowest_first_;
  std::vector<std::size_t> part_of_;
  std::vector<double> loads_;
  std::vector<std::size_t> best_;
  double load_to_beat_ = 0;
  int steps_left_ = parameters::remedies::balance_steps;
};

}  // namespace

std::vector<std::size_t> balance(const std::vector<double>& seconds, double first_part_seconds,
                                 std::size_t parts) {
  return Balancer(seconds, first_part_seconds, parts).run();
}

}  // namespace overrun
