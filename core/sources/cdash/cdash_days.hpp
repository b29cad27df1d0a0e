#pragma once

#include "sources/cdash/cdash_api.hpp"

namespace overrun {

struct DayPullHooks {
  /// A project with more tests a day than this gets its failures and slow tests first.
  std::int64_t large_day = 20'000;
  /// Their outputs may use the budget divided by this.
  static constexpr std::size_t first_outputs_divisor = 10;
  /// Called once those are in, to fetch their outputs before the bulk.
  std::function<void(const std::string& project, DayRange days)> after_first_rows =
      [](const std::string&, DayRange) {};
};

struct PulledDays {
  std::string project;  // as in the cache
  DayRange days{};
};

/// Fetches and stores the builds and tests that `link` selects, newest day first. Days that are
/// settled in the cache are not asked for.
PulledDays pull_cdash_days(CdashApi& api, const CdashLink& link, const DayChoice& choice,
                           const DayPullHooks& hooks);

}  // namespace overrun
