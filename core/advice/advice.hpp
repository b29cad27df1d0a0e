#pragma once

#include "advice/build_table.hpp"
#include "advice/cause.hpp"

#include <functional>

namespace overrun {

/// One thing that could be done, and what it would bring.
struct Remedy {
  Change change;
  std::string summary;
};

/// What a build does with a case, as far as its outputs tell.
enum class Cover {
  none,
  runs,      // it starts or would start, but only in runs that time out
  inferred,  // a passing run with truncated output did not exclude it
  passes,
};

/// The advice for one test in one build. It points into the History that it was made from.
struct Advice {
  Risk risk;
  Cause cause = Cause::unknown;
  Change change;
  std::string reason;
  std::vector<Remedy> alternatives;
  std::optional<ForecastModel> model;
  std::optional<Forecast> unchanged;  // if nothing is done
  bool unverified = false;            // part of the forecast rests on a lower bound alone
  bool search_capped = false;
  RunList cited;         // the runs behind it, newest first
  Names links;           // to those
  Names times_out_with;  // tests of this build that time out on just the same nights

  Framework framework = Framework::none;
  std::string filter;     // in force
  std::string command;    // empty if no output shows it
  std::string only_case;  // set where the test is one case, as gtest_discover_tests makes
  bool truncated = false;
  Names protected_cases;
  std::map<std::string, Cover> cover;  // by case
  /// For each case that passes anywhere, the builds in which it does. Shared by a test's builds.
  std::shared_ptr<const std::map<std::string, Names>> passes_in;

  /// Whether `advise` shows it.
  bool is_listed() const { return risk.level() != Level::ok || change.is_edit(); }
  std::optional<double> timeout_chance_of(const std::optional<Forecast>& forecast) const;
  /// Against the limit that holds once the change is made.
  std::optional<double> timeout_chance_after(const Change& made) const;
  /// The change that drops and restores just these cases, with its forecast.
  Change change_with(Names disable, Names enable) const;
  /// This advice with the user's own change in place of the advised one.
  Advice what_if(const Change& chosen) const;
  /// The remedy of one kind, if it is on offer.
  const Change* remedy(Action action) const;
};

/// For a test that is one case: another test of the build that is its twin and passes in time.
using TwinFinder = std::function<std::optional<std::string>(const Advice&)>;

/// Advises one test in all its builds at once, as one build's advice can rest on another's cover.
std::vector<Advice> advise(const std::vector<Risk>& builds, const BuildTable& table,
                           const Policy& policy, const TwinFinder& find_twin);

}  // namespace overrun
