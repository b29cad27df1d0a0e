#include "advice/followup_outputs.hpp"

#include "timing/parameters.hpp"

#include <algorithm>

namespace overrun {

bool is_still_followed(const SavedChange& change, Day last, const Policy& policy) {
  using parameters::follow_ups::windows_followed;
  return day_of(change.newest_run) >= last - Days(windows_followed * policy.window_days);
}

void add_followup_outputs(const SavedChange& change, const History& history,
                          std::vector<RunKey>& wanted) {
  for (const auto& test : history.tests) {
    for (const auto& series : test.series) {
      const auto& key = series.runs.back().key;
      if (series.build() == change.build && std::ranges::count(wanted, key) == 0)
        wanted.push_back(key);
    }
  }
}

}  // namespace overrun
