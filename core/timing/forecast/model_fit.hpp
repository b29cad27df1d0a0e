#pragma once

#include "frameworks/framework.hpp"
#include "timing/forecast/cross_build.hpp"

namespace overrun {

/// What a forecast for one test at one site is made from.
struct FitInput {
  RunList runs;  // those that tell what the next night will be like
  std::string build;
  Facets facets;
  std::vector<const ReferenceTimes*> references;  // most similar first
  std::shared_ptr<const CaseFilter> filter;       // in force; never null
  double limit = 0;
};

/// Empty if nothing but lower bounds is known.
std::optional<ForecastModel> fit_model(const FitInput& input);

/// A model without cases, from total times alone. Empty if hardly any run passed.
std::optional<ForecastModel> fit_totals(RunSpan runs);

/// The model for a test that takes `factor` times as long.
void rescale(ForecastModel& model, double factor);

}  // namespace overrun
