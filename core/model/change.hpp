#pragma once

#include "base/time.hpp"
#include "model/run.hpp"

namespace overrun {

/// The cache stores these values.
enum class Action : std::uint8_t {
  watch = 0,
  investigate = 1,
  disable = 2,
  split = 3,
  run_serial = 4,
  raise_limit = 5,
  disable_test = 6,
  disable_type = 7,
};

std::string_view name_of(Action action);
std::optional<Action> action_named(std::string_view name);

/// The next run's time: its median and 90% interval.
struct Forecast {
  double seconds = 0;
  double low = 0;
  double high = 0;
};

/// A change as the cache keeps it, to follow up on it later.
struct SavedChange {
  std::string project;
  std::string build;
  std::string test;
  Action action = Action::watch;
  Names disable;
  Names enable;
  int shards = 0;
  int other_parts = 0;   // of an earlier split, which this one leaves alone
  double old_limit = 0;  // these two only where the limit is raised
  double new_limit = 0;
  std::optional<Forecast> forecast;
  Instant newest_run{};      // the last run that the advice knew of
  std::string build_option;  // that is switched off
};

}  // namespace overrun
