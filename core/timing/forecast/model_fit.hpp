#pragma once

#include "frameworks/gtest/gtest_filter.hpp"
#include "timing/forecast/cross_build.hpp"

namespace overrun {

/// What a forecast for one test at one site is made from.
struct FitInput {
  RunList runs;  // those that tell what the next night will be like
  std::string build;
  Facets facets;
  std::vector<const Donor*> donors;  // most similar first
  GtestFilter filter;
  double limit = 0;
};

/// Empty if nothing but lower bounds is known.
std::optional<ForecastModel> fit_model(const FitInput& input);

/// A model without cases, from total times alone. Empty if hardly any run passed.
std::optional<ForecastModel> fit_totals(RunSpan runs);

/// The model for a test that takes `factor` times as long.
void rescale(ForecastModel& model, double factor);

}  // namespace overrun
