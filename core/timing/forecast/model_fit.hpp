#pragma once

#include "frameworks/framework.hpp"
#include "timing/forecast/cross_build.hpp"
#include "timing/forecast/record_fit.hpp"

namespace overrun {

/// What a forecast for one test at one site is made from.
struct FitInput {
  RunList runs;  // those that tell how long its cases take
  RunRecord record;
  std::string build;
  Facets facets;
  std::vector<const ReferenceTimes*> references;  // most similar first
  std::shared_ptr<const CaseFilter> filter;       // in force; never null
  const CaseCatalog* catalog = nullptr;           // never null either
  const TestFramework* framework = nullptr;
  double limit = 0;
  const std::set<std::string>* retired_cases = nullptr;  // that some build is seen to have lost
};

/// Empty if nothing but lower bounds is known, or if the cases do not account for the timeouts.
std::optional<Fit> fit_model(const FitInput& input);

/// A model without cases, from total times alone. Empty if hardly any run passed.
std::optional<Fit> fit_totals(RunSpan runs, const RunRecord& record);
/// The next of these runs, going by their times alone. Empty likewise.
std::optional<Forecast> forecast_from_totals(RunSpan runs);

}  // namespace overrun
