#pragma once

#include "timing/forecast/forecast.hpp"
#include "timing/forecast/next_run.hpp"
#include "timing/forecast/timeout_chance.hpp"
#include "timing/profile.hpp"
#include "timing/trend.hpp"

namespace overrun {

/// The runs that tell at which level a test now stands, and how far it strays.
struct RunRecord {
  RunList runs;  // timed, oldest first
  /// If set, the runs before this one tell only how far it strays.
  const StoredRun* level_since = nullptr;
  std::optional<Drift> drift;
  Noise noise;
};

struct Fit {
  ForecastModel model;
  NeededSeconds needed;
};

/// Brings a model of a typical night to the level of the last nights, and gives it their noise.
/// `paces` tells how long timeouts would have taken, and may be null.
Fit fit_to_record(ForecastModel typical, const RunRecord& record, const Profile* paces,
                  double case_variance);

}  // namespace overrun
