#pragma once

#include "model/policy.hpp"
#include "timing/forecast/forecast.hpp"
#include "timing/runs.hpp"

// What the types of one build cost, over all its tests.
namespace overrun {

/// The cases of one test, as they run in one build.
struct TestCases {
  std::string test;
  ForecastModel model;
};

/// From the series' last runs, which need their details. Empty if they give no case times.
std::optional<TestCases> cases_of_test(const std::string& test, const Series& series,
                                       const Policy& policy);

/// The libraries whose options act on tests of this build.
std::vector<const Library*> libraries_in(const std::vector<TestCases>& tests, const Policy& policy);

struct TypeCost {
  CaseType type;
  std::string option;  // that builds these cases, if one is known
  int tests = 0;
  int cases = 0;
  double seconds = 0;
  double share = 0;  // of the time of all the tests that have case times
};

/// By kind, the dearest first. A case counts for each of its types.
std::vector<TypeCost> type_costs(const std::vector<TestCases>& tests, const Policy& policy);

/// What one test loses with an option.
struct TestEffect {
  std::string test;
  Names cases;
  Names families;  // with no case left
  Forecast before;
  Forecast after;
};

/// An option that may be switched off.
struct OptionEffect {
  std::string option;
  std::vector<CaseType> types;
  std::vector<TestEffect> tests;  // the largest saving first

  const TestEffect* on(const std::string& test) const;
  double seconds_saved() const;
};

/// Of each kind, a library keeps the type that the policy prefers, and so never loses its last. An
/// option that builds a protected case stays too.
std::vector<OptionEffect> removable_options(const std::string& build,
                                            const std::vector<TestCases>& tests,
                                            const Policy& policy);

}  // namespace overrun
