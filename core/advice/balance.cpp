#include "advice/balance.hpp"

#include "timing/parameters.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

namespace overrun {
namespace {

class Balancer {
 public:
  Balancer(const std::vector<double>& seconds, double first_part_seconds, std::size_t parts)
      : seconds_(seconds), part_of_(seconds.size()), loads_(parts) {
    loads_[0] = first_part_seconds;
  }

  std::vector<std::size_t> run() {
    std::vector<std::size_t> slowest_first(seconds_.size());
    std::iota(slowest_first.begin(), slowest_first.end(), 0);
    std::ranges::stable_sort(slowest_first, std::greater(),
                             [&](std::size_t i) { return seconds_[i]; });

    const double fair = std::accumulate(seconds_.begin(), seconds_.end(), loads_[0]) /
                        static_cast<double>(loads_.size());
    while (!slowest_first.empty() && loads_[0] + seconds_[slowest_first.back()] <=
                                         parameters::remedies::quick_cases_fraction * fair) {
      loads_[0] += seconds_[slowest_first.back()];
      slowest_first.pop_back();
    }
    for (const auto i : slowest_first) {
      part_of_[i] = static_cast<std::size_t>(std::ranges::min_element(loads_) - loads_.begin());
      loads_[part_of_[i]] += seconds_[i];
    }
    if (seconds_.size() > parameters::remedies::most_cases_to_exchange) return part_of_;
    for (std::size_t round = 0; round < seconds_.size(); ++round) {
      if (!relieve_slowest_part()) break;
    }
    return part_of_;
  }

 private:
  struct Exchange {
    std::size_t given = 0;  // a case of the slowest part
    std::size_t to_part = 0;
    std::optional<std::size_t> taken;  // a case that comes back for it
  };

  /// Makes the exchange that helps most. False if none is worth a longer list of cases.
  bool relieve_slowest_part() {
    const auto slowest =
        static_cast<std::size_t>(std::ranges::max_element(loads_) - loads_.begin());
    double best_load = loads_[slowest] * (1 - parameters::remedies::least_exchange_gain);
    std::optional<Exchange> best;
    const auto consider = [&](const Exchange& exchange) {
      const double shifted =
          seconds_[exchange.given] - (exchange.taken ? seconds_[*exchange.taken] : 0);
      const double load = std::max(loads_[slowest] - shifted, loads_[exchange.to_part] + shifted);
      if (exchange.to_part == slowest || load >= best_load) return;
      best_load = load;
      best = exchange;
    };
    for (std::size_t given = 0; given < seconds_.size(); ++given) {
      if (part_of_[given] != slowest) continue;
      for (std::size_t part = 0; part < loads_.size(); ++part) consider({given, part});
      for (std::size_t taken = 0; taken < seconds_.size(); ++taken)
        consider({given, part_of_[taken], taken});
    }
    if (!best) return false;
    move(best->given, best->to_part);
    if (best->taken) move(*best->taken, slowest);
    return true;
  }

  void move(std::size_t i, std::size_t part) {
    loads_[part_of_[i]] -= seconds_[i];
    loads_[part] += seconds_[i];
    part_of_[i] = part;
  }

  const std::vector<double>& seconds_;
  std::vector<std::size_t> part_of_;
  std::vector<double> loads_;
};

}  // namespace

std::vector<std::size_t> balance(const std::vector<double>& seconds, double first_part_seconds,
                                 std::size_t parts) {
  return Balancer(seconds, first_part_seconds, parts).run();
}

}  // namespace overrun
